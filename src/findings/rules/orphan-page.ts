import type { RecordRule } from '../finding.js';

export const orphanPage: RecordRule = {
  code: 'orphan-page',
  severity: 'warning',
  // A crawl that was cut short may have missed the links to these pages.
  test: ({ orphan, verdict }, { orphans }) =>
    orphan && (verdict === 'orphan' || verdict === 'listed') && orphans?.conclusive === true,
  message: ['page cannot be reached by links', 'pages cannot be reached by links'],
  remedy: 'Link to the ones that matter, and retire the rest.',
};
