import { isAsset } from '../../parse/extract/assets.js';
import type { LinkRule } from '../rule.js';

export const brokenAsset: LinkRule = {
  code: 'broken-asset',
  severity: 'error',
  needs: ['assets'],
  blames: (link, site) => (isAsset(link.kind) && site.checkOf(link)?.result === 'broken' ? link.id : undefined),
  message: ['image, script or other file does not load', 'images, scripts or other files do not load'],
  remedy: 'Put each file back, or correct the pages that load it.',
};

export const brokenExternal: LinkRule = {
  code: 'broken-external',
  severity: 'error',
  needs: ['external'],
  blames(link, site) {
    const check = isAsset(link.kind) ? undefined : site.checkOf(link);
    return check?.result === 'broken' ? check.id : undefined;
  },
  message: ['linked URL on another site is gone', 'linked URLs on other sites are gone'],
  remedy: 'Find where each has moved, link to an archived copy, or take the link out.',
};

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
