import type { RecordRule } from '../finding.js';

export const flaggedUrl: RecordRule = {
  code: 'flagged-url',
  severity: 'info',
  test: ({ warnings }) => warnings.length > 0,
  message: ['URL has a warning', 'URLs have a warning'],
  remedy: 'Check that each is as you meant it.',
};
