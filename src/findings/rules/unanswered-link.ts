import type { RecordRule } from '../finding.js';
import { isBrokenLink, referrerCount } from '../links.js';

export const unansweredLink: RecordRule = {
  code: 'unanswered-link',
  severity: 'error',
  test: (record) => record.verdict === 'unanswered' && isBrokenLink(record),
  rank: referrerCount,
  message: ['URL gave no proper answer', 'URLs gave no proper answer'],
  remedy: 'The server failed or took too long. Look in its error log, then crawl again.',
};
