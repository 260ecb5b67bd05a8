import { type Change, orphanState, type UrlRecord } from '../../analyse/record.js';
import { counted, grouped } from '../../words.js';
import { link, type Section, steps } from './components.js';
import { CHANGES } from './details.js';
import { type Child, element } from './dom.js';
import { linksColumn } from './faulty-links.js';
import { urlsLink } from './filters.js';
import { copies, traps } from './learnt.js';
import type { Site } from './site.js';
import { type Column, EVIDENCE, numberColumn, RecordTable, STATUS, textColumn, VERDICT } from './table.js';

const ROWS_PER_PAGE = 8;
const INCONCLUSIVE = 'This is inconclusive, as the crawl was cut short.';

function tableOf(site: Site, section: string, records: UrlRecord[], columns: Column[]): HTMLElement[] {
  if (records.length === 0) return [];
  const table = new RecordTable(site, { section, prefix: `${section}.`, pageSize: ROWS_PER_PAGE });
  table.show(records, columns);
  return [table.follow().node];
}

function brokenLinks(site: Site): Section | null {
  // The link to a dead redirect is shown with the URL at which it ends, and a page that lacks a fragment works.
  const records = site.records.filter(
    ({ linkedFrom, verdict, findings }) =>
      linkedFrom.length > 0 && verdict !== 'redirect' && !findings.includes('broken-fragment'),
  );
  if (records.length === 0) return null;
  const causes = site.summary.findings.flatMap(({ code, causes }) =>
    causes.flatMap(({ page, count }) => (page ? { code, page, count } : [])),
  );
  const causeOf = (record: UrlRecord): number =>
    causes.findIndex(({ code, page }) => site.isOnlyFrom(record, page) && record.findings.includes(code));
  // What one page causes comes last, or it would bury the rest.
  records.sort((a, b) => causeOf(a) - causeOf(b) || b.linkedFrom.length - a.linkedFrom.length);
  const notes = causes.map(({ code, page, count }): Child => {
    const these = urlsLink({ finding: code, page }, `The ${counted(count, 'URL')}`);
    return element('p', { class: 'caption' }, these, ' that only ', link(site, page), ' leads to come last.');
  });
  return {
    id: 'broken',
    title: 'Broken links',
    intro: 'Addresses that are linked but do not work, the most linked first. Open a row for every link to correct.',
    body: [...notes, ...tableOf(site, 'broken', records, [VERDICT, EVIDENCE, linksColumn(site)])],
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
    body: tableOf(site, 'redirects', longestFirst, [route, STATUS, numberColumn('Hops', hops)]),
  };
}

function orphans(site: Site): Section | null {
  const { orphans: counts, unfollowed } = site.summary;
  if (!counts) return null;
  const records = site.records.filter(({ orphan, verdict }) => orphan && orphanState(verdict));
  const tally = `${grouped(counts.live)} live, ${grouped(counts.dead)} dead`;
  const mayBeReached = unfollowed.length > 0 ? ' They are possibly reachable by controls that were not followed.' : '';
  const intro = `Addresses that a sitemap or a list leads to, and no click path does: ${tally}.${mayBeReached}`;
  return {
    id: 'orphans',
    title: counts.conclusive ? 'Orphans' : 'Orphans (inconclusive)',
    intro: counts.conclusive ? intro : `${intro} ${INCONCLUSIVE}`,
    body: tableOf(site, 'orphans', records, [VERDICT, EVIDENCE, STATUS]),
  };
}

function changes(site: Site): Section | null {
  const { changes: counts, cutShort } = site.summary;
  if (!counts) return null;
  const kinds = Object.keys(CHANGES) as Change[];
  const records = kinds.flatMap((kind) => site.records.filter((record) => record.change === kind));
  const tally = kinds.map((kind) => `${grouped(counts[kind])} ${CHANGES[kind]}`).join(', ');
  const whole = records.length > 0 ? `Since the last run: ${tally}.` : 'Nothing changed since the last run.';
  const name = ({ change }: UrlRecord) => change && CHANGES[change];
  return {
    id: 'changes',
    title: cutShort ? 'Changes (inconclusive)' : 'Changes',
    intro: cutShort ? `Of what was checked: ${tally}. ${INCONCLUSIVE}` : whole,
    body: tableOf(site, 'changes', records, [
      { name: 'Change', kind: 'label', key: name, cell: name },
      VERDICT,
      EVIDENCE,
    ]),
  };
}

function warnings(site: Site): Section | null {
  const flagged = site.records.filter((record) => record.warnings.length > 0);
  if (flagged.length === 0) return null;
  const warning = textColumn('Warning', (record) => record.warnings.join(' · '));
  return {
    id: 'warnings',
    title: 'Warnings',
    intro: 'Doubts that did not change a verdict.',
    body: tableOf(site, 'warnings', flagged, [VERDICT, { ...warning, kind: 'wide' }]),
  };
}

/** Each of these sections lists one kind of URL, and is left out when it is empty. */
export const listSections = (site: Site): Section[] =>
  [brokenLinks, redirects, traps, copies, orphans, changes, warnings].flatMap((section) => section(site) ?? []);
