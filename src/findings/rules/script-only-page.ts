import type { RecordRule } from '../finding.js';

export const scriptOnlyPage: RecordRule = {
  code: 'script-only-page',
  severity: 'warning',
  test: ({ scriptOnly, verdict }) => scriptOnly && verdict === 'listed',
  rank: ({ reachedBy }) => Number(reachedBy !== 'link'),
  message: ['page is reached only through scripts or forms', 'pages are reached only through scripts or forms'],
  remedy: 'Search engines may not find them. Give each a plain link.',
};
