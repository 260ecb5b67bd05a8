import type { Change, UrlRecord } from '../../analyse/record.js';
import { counted, grouped } from '../../words.js';
import { link, type Section, steps } from './components.js';
import { CHANGES } from './details.js';
import { box, element, isolated, list, muted } from './dom.js';
import type { Site } from './site.js';
import { type Column, EVIDENCE, numberColumn, recordTable, STATUS, textColumn, VERDICT } from './table.js';

const ROWS_PER_PAGE = 8;
const REFERRERS_IN_ROW = 2;

function tableOf(site: Site, records: UrlRecord[], columns: Column[]): HTMLElement[] {
  if (records.length === 0) return [];
  const table = recordTable(site, columns, ROWS_PER_PAGE);
  table.show(records);
  return [table.node];
}

function brokenLinks(site: Site): Section | null {
  if (site.brokenLinks.length === 0) return null;
  const cell = ({ linkedFrom, from }: UrlRecord) => {
    const referrers = linkedFrom.length === 0 && from ? [from] : linkedFrom;
    const unshown = referrers.length - REFERRERS_IN_ROW;
    const links = referrers.slice(0, REFERRERS_IN_ROW).map((url) => link(site, url));
    return list('', [...links, unshown > 0 && muted(`and ${grouped(unshown)} more`)]);
  };
  const referrers: Column = { name: 'Linked from', kind: 'wide', key: (record) => record.linkedFrom.length, cell };
  return {
    id: 'broken',
    title: 'Broken links',
    intro: 'Addresses that are linked but do not work, the most linked first. Open a row for every page to correct.',
    body: tableOf(site, site.brokenLinks, [VERDICT, EVIDENCE, referrers]),
  };
}

function redirects(site: Site): Section | null {
  if (site.chains.size === 0) return null;
  const chainOf = (first: UrlRecord) => site.chains.get(first) ?? [];
  const hops = (first: UrlRecord) => chainOf(first).length - 1;
  const outcome = ({ status, verdict }: UrlRecord) => `${status ?? ''} ${verdict}`.trim();
  const route: Column = {
    name: 'Leads to',
    kind: 'wide',
    key: (first) => chainOf(first).at(-1)?.url ?? null,
    cell: (first) => steps(site, chainOf(first).slice(1), outcome),
  };
  const longestFirst = [...site.chains.keys()].sort((a, b) => hops(b) - hops(a) || b.inlinks - a.inlinks);
  return {
    id: 'redirects',
    title: 'Redirects',
    intro: 'Addresses that send visitors elsewhere, the longest chains first.',
    body: tableOf(site, longestFirst, [route, STATUS, numberColumn('Hops', hops)]),
  };
}

function traps(site: Site): Section | null {
  if (site.summary.traps.length === 0) return null;
  const items = site.summary.traps.map(({ pattern, evidence, example, urls }) =>
    element(
      'li',
      { class: 'doubtful' },
      box('', element('h3', {}, isolated(site.shorten(pattern))), muted(isolated(evidence))),
      box('examples', list('', [`${counted(urls, 'URL')} left out, such as`, link(site, example)])),
    ),
  );
  return {
    id: 'traps',
    title: 'Traps',
    intro: 'Places where the site makes up new addresses without end. The crawl stopped following them.',
    body: [element('ol', { class: 'card findings' }, ...items)],
  };
}

function orphans(site: Site): Section | null {
  const { orphans: counts, cutShort, unfollowed } = site.summary;
  const records = site.records.filter((record) => record.orphan);
  if (!counts && records.length === 0) return null;
  const conclusive = counts ? counts.conclusive : cutShort === null;
  const tally = counts ? `: ${grouped(counts.live)} live, ${grouped(counts.dead)} dead` : '';
  const doubt = 'This is inconclusive: the crawl was cut short, so it may have missed links to them.';
  const mayBeReached = unfollowed.length > 0 ? ' They are possibly reachable by controls that were not followed.' : '';
  const intro = `Addresses known from a sitemap, a list or an earlier run that no link leads to${tally}.${mayBeReached}`;
  return {
    id: 'orphans',
    title: conclusive ? 'Orphans' : 'Orphans (inconclusive)',
    intro: conclusive ? intro : `${intro} ${doubt}`,
    body: tableOf(site, records, [VERDICT, EVIDENCE, STATUS]),
  };
}

function changes(site: Site): Section | null {
  const counts = site.summary.changes;
  if (!counts) return null;
  const kinds = Object.keys(CHANGES) as Change[];
  const records = kinds.flatMap((kind) => site.records.filter((record) => record.change === kind));
  const tally = kinds.map((kind) => `${grouped(counts[kind])} ${CHANGES[kind]}`).join(', ');
  const name = ({ change }: UrlRecord) => change && CHANGES[change];
  return {
    id: 'changes',
    title: 'Changes',
    intro: kinds.some((kind) => counts[kind]) ? `Since the last run: ${tally}.` : 'Nothing changed since the last run.',
    body: tableOf(site, records, [{ name: 'Change', kind: 'label', key: name, cell: name }, VERDICT, EVIDENCE]),
  };
}

function warnings(site: Site): Section | null {
  if (site.flagged.length === 0) return null;
  const warning = textColumn('Warning', (record) => record.warnings.join(' · '));
  return {
    id: 'warnings',
    title: 'Warnings',
    intro: 'Doubts that did not change a verdict.',
    body: tableOf(site, site.flagged, [VERDICT, { ...warning, kind: 'wide' }]),
  };
}

/** Each of these sections lists one kind of URL, and is left out when it is empty. */
export const listSections = (site: Site): Section[] =>
  [brokenLinks, redirects, traps, orphans, changes, warnings].flatMap((section) => section(site) ?? []);
