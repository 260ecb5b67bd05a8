import { orphanState } from '../../analyse/record.js';
import type { UrlId } from '../../store/fetch-record.js';
import type { FindingContext } from '../context.js';
import type { UrlRule } from '../rule.js';

/** There are none after a crawl that was cut short, since it may have missed the links to them. */
function orphans(site: FindingContext, state: 'live' | 'dead'): UrlId[] {
  const { graph } = site.analysis;
  if (!site.summary.orphans?.conclusive) return [];
  return [...graph.where((id) => graph.isOrphan(id) && orphanState(site.verdict(id)) === state)];
}

export const orphanPage: UrlRule = {
  code: 'orphan-page',
  severity: 'warning',
  urls: (site) => (site.summary.unfollowed.length === 0 ? orphans(site, 'live') : []),
  message: ['page cannot be reached by links', 'pages cannot be reached by links'],
  remedy: 'Link to the ones that matter, and retire the rest.',
};

export const possibleOrphan: UrlRule = {
  code: 'possible-orphan',
  severity: 'notice',
  urls: (site) => (site.summary.unfollowed.length > 0 ? orphans(site, 'live') : []),
  message: ['page has no link, but is possibly reachable', 'pages have no link, but are possibly reachable'],
  remedy: 'The controls that could not be followed may lead to them. Check by hand before you retire any.',
};

export const deadKnownUrl: UrlRule = {
  code: 'dead-known-url',
  severity: 'warning',
  urls: (site) => orphans(site, 'dead'),
  message: ['URL that only a list leads to is dead', 'URLs that only a list leads to are dead'],
  remedy: 'An old sitemap or list still leads here. Redirect those that have moved, and drop the others.',
};
