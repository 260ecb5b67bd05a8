import { isScriptOnly } from '../../analyse/guessed.js';
import { linkId, type UrlId } from '../../store/fetch-record.js';
import type { UrlRule } from '../rule.js';

export const droppedPage: UrlRule = {
  code: 'dropped-page',
  severity: 'warning',
  urls: ({ analysis }) => [...analysis.timeline.changes].flatMap(([id, change]) => (change === 'removed' ? id : [])),
  hasVerdictAsCause: true,
  message: ['page that the last run listed is now left out', 'pages that the last run listed are now left out'],
  remedy: 'Check that this was meant. One change to a template can hide a whole section.',
};

export const scriptOnlyPage: UrlRule = {
  code: 'script-only-page',
  severity: 'warning',
  urls: (site) =>
    site.analysis.graph.where((id) => isScriptOnly(site.analysis.crawled, id) && site.verdict(id) === 'listed'),
  message: ['page is reached only through scripts or forms', 'pages are reached only through scripts or forms'],
  remedy: 'Search engines may not find them. Give each a plain link.',
};

export const deadEnd: UrlRule = {
  code: 'dead-end',
  severity: 'notice',
  urls(site) {
    const { crawled, graph } = site.analysis;
    // A selector hides most of a page's links.
    if (!crawled.run.audit || crawled.run.reading.linksIn !== undefined) return [];
    const leadsOn = (page: UrlId): boolean =>
      graph.links(page).some((link) => linkId(link) !== page && site.verdict(linkId(link)) !== 'external');
    return graph.where(
      (id) => site.verdict(id) === 'listed' && graph.kind(id) === 'page' && graph.depth(id) > 0 && !leadsOn(id),
    );
  },
  message: ['page has no link to the rest of the site', 'pages have no link to the rest of the site'],
  remedy: 'A visitor who arrives from a search cannot go on. Add a link to the start page or a menu.',
};

export const flaggedUrl: UrlRule = {
  code: 'flagged-url',
  severity: 'info',
  urls: ({ summary, analysis: { graph, verdictTable } }) =>
    summary.flagged > 0 ? graph.where((id) => verdictTable.warnings(id) !== undefined) : [],
  message: ['URL has a warning', 'URLs have a warning'],
  remedy: 'Check that each is as you meant it.',
};
