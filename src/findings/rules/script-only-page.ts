import { isScriptOnly } from '../../analyse/guessed.js';
import type { UrlRule } from '../rule.js';

export const scriptOnlyPage: UrlRule = {
  code: 'script-only-page',
  severity: 'warning',
  urls: (site) =>
    site.analysis.graph.where((id) => isScriptOnly(site.analysis.crawled, id) && site.verdict(id) === 'listed'),
  message: ['page is reached only through scripts or forms', 'pages are reached only through scripts or forms'],
  remedy: 'Search engines may not find them. Give each a plain link.',
};
