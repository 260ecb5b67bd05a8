import type { RecordRule } from '../finding.js';
import { isBrokenLink, referrerCount } from '../links.js';

export const brokenLink: RecordRule = {
  code: 'broken-link',
  severity: 'error',
  test: (record) => record.verdict === 'broken' && isBrokenLink(record),
  rank: referrerCount,
  message: ['linked URL is broken', 'linked URLs are broken'],
  remedy:
    'Visitors who follow these links meet an error. Correct each link, or redirect the address to the right page.',
};
