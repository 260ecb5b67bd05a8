import type { LinkRule } from '../rule.js';
import { detour } from './link-to-redirect.js';

export const redirectChain: LinkRule = {
  code: 'redirect-chain',
  severity: 'notice',
  blames: (link, site) => (detour(link, site) === 'chain' ? link.id : undefined),
  message: ['redirect takes more than one hop', 'redirects take more than one hop'],
  remedy: 'Each hop slows the visit. Link and redirect straight to the final address.',
};
