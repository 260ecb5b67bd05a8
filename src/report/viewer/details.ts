import type { Change, LastmodSource, ReachedBy, UrlRecord } from '../../analyse/record.js';
import { link, pager, steps } from './components.js';
import { box, type Child, element, isolated, list } from './dom.js';
import type { Site } from './site.js';
import { MEANINGS } from './verdicts.js';

const REFERRERS_PER_PAGE = 15;

const LASTMOD_SOURCES: Record<LastmodSource, string> = {
  header: 'from the Last-Modified header',
  page: 'from a date in the page',
  observed: 'when a crawl saw it change',
};

const WAYS: Record<ReachedBy, string> = {
  link: 'A link',
  redirect: 'A redirect',
  script: 'A script that opens it or writes a link to it',
  'script-text': 'Its address in a script, such as a menu’s data',
  'script-redirect': 'A script that sends the visitor on',
  'jump-menu': 'An option of a drop-down menu',
  'data-attribute': 'A data attribute',
  form: 'A form',
  embed: 'An embedded object, or its parameter',
};

export const CHANGES: Record<Change, string> = {
  broken: 'newly broken',
  removed: 'removed',
  added: 'added',
  changed: 'changed',
};

function referrers(site: Site, urls: string[]): HTMLElement {
  const items = element('ul');
  const pages = pager<string>(items, REFERRERS_PER_PAGE, (url) => element('li', {}, link(site, url)));
  pages.show(urls);
  return box('', items, urls.length > REFERRERS_PER_PAGE && pages.node);
}

function clickPath(site: Site, record: UrlRecord): Child {
  if (record.depth === null && record.from === null) return 'No link leads here.';
  return steps(site, site.clickPath(record), (step) => (step.redirect ? 'redirects to' : step.title));
}

/** All that is known about one URL, shown below its row. */
export function details(site: Site, record: UrlRecord): HTMLElement {
  const { lastmod, lastmodSource, warnings, linkedFrom } = record;
  const facts: Record<string, Child> = {
    Address: link(site, record.url, record.url),
    Verdict: MEANINGS[record.verdict][1],
    Evidence: record.detail && isolated(record.detail),
    'Redirects to': record.redirect && link(site, record.redirect),
    'Main address': record.canonical && link(site, record.canonical),
    'Last modified': lastmod && (lastmodSource ? `${lastmod}, ${LASTMOD_SOURCES[lastmodSource]}` : lastmod),
    'Since last run': record.change && CHANGES[record.change],
    Warnings: warnings.length > 0 && list('', warnings.map(isolated)),
    'Reached by': record.reachedBy && WAYS[record.reachedBy],
    'Click path': clickPath(site, record),
    'Linked from': linkedFrom.length > 0 && referrers(site, linkedFrom),
  };
  const known = Object.entries(facts).filter(([, value]) => value);
  return element('dl', {}, ...known.flatMap(([name, value]) => [element('dt', {}, name), element('dd', {}, value)]));
}
