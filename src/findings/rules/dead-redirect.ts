import type { RecordRule } from '../finding.js';
import { isBrokenLink, referrerCount } from '../links.js';

export const deadRedirect: RecordRule = {
  code: 'dead-redirect',
  severity: 'error',
  test: (record) => record.verdict === 'redirect' && isBrokenLink(record),
  rank: referrerCount,
  message: ['redirect leads to a dead end', 'redirects lead to a dead end'],
  remedy: 'Point each redirect at a page that works.',
};
