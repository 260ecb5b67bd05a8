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
