import type { UrlRule } from '../rule.js';
import { orphans } from './orphan-page.js';

export const possibleOrphan: UrlRule = {
  code: 'possible-orphan',
  severity: 'notice',
  urls: (site) => (site.summary.unfollowed.length > 0 ? orphans(site, 'live') : []),
  message: ['page has no link, but is possibly reachable', 'pages have no link, but are possibly reachable'],
  remedy: 'The controls that could not be followed may lead to them. Check by hand before you retire any.',
};
