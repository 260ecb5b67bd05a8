import type { RecordRule } from '../finding.js';
import { isBrokenLink, referrerCount } from '../links.js';

export const soft404: RecordRule = {
  code: 'soft-404',
  severity: 'error',
  test: (record) => record.verdict === 'soft-404' && isBrokenLink(record),
  rank: referrerCount,
  message: ['missing page claims to work', 'missing pages claim to work'],
  remedy: 'The server shows its “not found” page but reports success. Make it answer 404, and correct the links.',
};
