import { writeSitemap } from 'sitewalk';
import { entries } from './entries.js';

const [count, output] = process.argv.slice(2);
await writeSitemap(entries(Number(count)), { output });
