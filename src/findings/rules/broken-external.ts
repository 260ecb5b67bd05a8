import { isAsset } from '../../parse/extract/assets.js';
import type { LinkRule } from '../rule.js';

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
