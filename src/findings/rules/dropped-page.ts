import type { UrlRule } from '../rule.js';

export const droppedPage: UrlRule = {
  code: 'dropped-page',
  severity: 'warning',
  urls: ({ analysis }) => [...analysis.timeline.changes].flatMap(([id, change]) => (change === 'removed' ? id : [])),
  hasVerdictAsCause: true,
  message: ['page that the last run listed is now left out', 'pages that the last run listed are now left out'],
  remedy: 'Check that this was meant. One change to a template can hide a whole section.',
};
