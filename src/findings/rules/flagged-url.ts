import type { UrlRule } from '../rule.js';

export const flaggedUrl: UrlRule = {
  code: 'flagged-url',
  severity: 'info',
  urls: ({ summary, analysis: { graph, verdictTable } }) =>
    summary.flagged > 0 ? graph.where((id) => verdictTable.warnings(id) !== undefined) : [],
  message: ['URL has a warning', 'URLs have a warning'],
  remedy: 'Check that each is as you meant it.',
};
