// Built as a file of its own, which holds only what these two need.
export { Pool, ProxyAgent } from 'undici';
