import type { Change, FaultyLink, LastmodSource, UrlRecord } from '../../analyse/record.js';
import { link, pager, steps } from './components.js';
import { box, type Child, element, factList, isolated, list } from './dom.js';
import { faultyLink, faultyLinksOf } from './faulty-links.js';
import type { Site } from './site.js';
import { MEANINGS, WAYS } from './verdicts.js';

const REFERRERS_PER_PAGE = 15;

const LASTMOD_SOURCES: Record<LastmodSource, string> = {
  header: 'from the Last-Modified header',
  page: 'from a date in the page',
  observed: 'when a crawl saw it change',
};

const SOURCES = { list: 'A list of known URLs', sitemap: 'The site’s own sitemap' };

export const CHANGES: Record<Change, string> = {
  broken: 'newly broken',
  removed: 'removed',
  added: 'added',
  changed: 'changed',
};

function referrers(site: Site, links: FaultyLink[]): HTMLElement {
  const items = element('ul');
  const pages = pager<FaultyLink>(items, REFERRERS_PER_PAGE, (one) => element('li', {}, faultyLink(site, one)));
  pages.show(links);
  return box('', items, links.length > REFERRERS_PER_PAGE && pages.node);
}

function clickPath(site: Site, record: UrlRecord): Child {
  if (record.depth === null && record.from === null) return 'No link leads here.';
  return steps(site, site.clickPath(record), (step) => (step.redirect ? 'redirects to' : step.title));
}

/** All that is known about one URL, shown below its row. */
export function details(site: Site, record: UrlRecord): HTMLElement {
  const { lastmod, lastmodSource, warnings, knownFrom } = record;
  const links = faultyLinksOf(record);
  return factList({
    Address: link(site, record.url, record.url),
    Verdict: MEANINGS[record.verdict][1],
    Evidence: record.detail && isolated(record.detail),
    'Perhaps meant': record.suggestion && link(site, record.suggestion),
    'Redirects to': record.redirect && link(site, record.redirect),
    'Main address': record.canonical && link(site, record.canonical),
    'Last modified': lastmod && (lastmodSource ? `${lastmod}, ${LASTMOD_SOURCES[lastmodSource]}` : lastmod),
    'Since last run': record.change && CHANGES[record.change],
    Warnings: warnings.length > 0 && list('', warnings.map(isolated)),
    'Named in': knownFrom.map((source) => SOURCES[source]).join('; ') || null,
    'Reached by': record.reachedBy && WAYS[record.reachedBy],
    'Click path': clickPath(site, record),
    'Linked from': links.length > 0 && referrers(site, links),
  });
}
