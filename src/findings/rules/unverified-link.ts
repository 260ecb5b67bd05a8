import type { LinkRule } from '../rule.js';

export const unverifiedLink: LinkRule = {
  code: 'unverified-link',
  severity: 'notice',
  needs: ['assets', 'external'],
  blames(link, site) {
    const check = site.checkOf(link);
    return check?.result === 'unknown' ? check.id : undefined;
  },
  message: ['file or outside URL could not be checked', 'files or outside URLs could not be checked'],
  remedy: 'They may well work: many servers turn robots away. Try them in a browser.',
};
