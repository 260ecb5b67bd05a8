import type { RecordRule } from '../finding.js';
import { isLiveOrphan } from './orphan-page.js';

export const possibleOrphan: RecordRule = {
  code: 'possible-orphan',
  severity: 'notice',
  test: (record, summary) => isLiveOrphan(record, summary) && summary.unfollowed.length > 0,
  message: ['page has no link, but is possibly reachable', 'pages have no link, but are possibly reachable'],
  remedy: 'The controls that could not be followed may lead to them. Check by hand before you retire any.',
};
