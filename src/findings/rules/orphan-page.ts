import type { RecordRule } from '../finding.js';

/** A crawl that was cut short may have missed the links to such pages. */
export const isLiveOrphan: RecordRule['test'] = ({ orphan, verdict }, { orphans }) =>
  orphan && (verdict === 'orphan' || verdict === 'listed') && orphans?.conclusive === true;

export const orphanPage: RecordRule = {
  code: 'orphan-page',
  severity: 'warning',
  test: (record, summary) => isLiveOrphan(record, summary) && summary.unfollowed.length === 0,
  message: ['page cannot be reached by links', 'pages cannot be reached by links'],
  remedy: 'Link to the ones that matter, and retire the rest.',
};
