import type { UrlRecord } from '../../analyse/record.js';
import { keysMeantBy } from '../../url/typed.js';
import { counted, grouped } from '../../words.js';
import { addressWith, type Choices, chosen, goTo } from './address.js';
import { type Child, element } from './dom.js';
import { readable, type Site } from './site.js';
import { findBranch } from './tree.js';
import { WAYS } from './verdicts.js';

/** The ways to narrow the table of all URLs. Each is a choice in the address. */

interface Filter {
  label: string;
  test(record: UrlRecord): boolean;
}

const LAST_SINGLE_DEPTH = 9;
const NOT_LINKED = Number.MAX_SAFE_INTEGER;

/** Deep levels are grouped by powers of ten, so that a long pagination does not make a thousand bars. */
export function depthBand({ depth }: UrlRecord): number {
  if (depth === null) return NOT_LINKED;
  return depth <= LAST_SINGLE_DEPTH ? depth : 10 ** Math.floor(Math.log10(depth));
}

export function bandName(band: number): string {
  if (band === NOT_LINKED) return 'Not linked';
  if (band > LAST_SINGLE_DEPTH) return `${grouped(band)}–${grouped(band * 10 - 1)}`;
  return band === 0 ? 'Start page' : counted(band, 'click');
}

/** Finds the URL that `why` would, and the records that hold every word. */
function search(query: string, site: Site): Filter {
  const meant = keysMeantBy(query, site.siteUrls).map((key) => site.siteUrls.url(key));
  // Case-insensitive patterns avoid making a lower-case copy of every record.
  const words = (query.match(/\S+/g) ?? []).map((word) => new RegExp(word.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&'), 'i'));
  const holds = ({ url, title, detail, warnings, faultyLinks }: UrlRecord, word: RegExp): boolean =>
    word.test(url) ||
    word.test(title ?? '') ||
    word.test(detail) ||
    warnings.some((warning) => word.test(warning)) ||
    faultyLinks.some(({ href, text }) => word.test(href ?? '') || word.test(text ?? '')) ||
    (url.includes('%') && word.test(readable(url)));
  return {
    label: `Search: ${query}`,
    test: (record) => meant.includes(record.url) || words.every((word) => holds(record, word)),
  };
}

const FILTERS = {
  finding: (code, site) => ({
    label: site.summary.findings.find((finding) => finding.code === code)?.message ?? code,
    test: ({ findings }) => findings.includes(code),
  }),
  page: (page, site) => ({
    label: `Linked only from ${site.shorten(page)}`,
    test: (record) => site.isOnlyFrom(record, page),
  }),
  depth: (band) => ({
    label: `Depth: ${bandName(Number(band))}`,
    test: (record) => record.verdict !== 'external' && depthBand(record) === Number(band),
  }),
  via: (way) => ({
    label: `Reached by: ${Object.entries(WAYS).find(([name]) => name === way)?.[1] ?? way}`,
    test: ({ verdict, reachedBy }) => verdict === 'listed' && reachedBy === way,
  }),
  part(id, site) {
    const branch = findBranch(site, id).at(-1);
    const records = new Set(branch?.records);
    return { label: branch?.name ?? id, test: (record) => records.has(record) };
  },
  verdict: (name) => ({ label: `Verdict: ${name}`, test: ({ verdict }) => verdict === name }),
  q: search,
} satisfies Record<string, (value: string, site: Site) => Filter>;

export type FilterName = keyof typeof FILTERS;
export const FILTER_NAMES = Object.keys(FILTERS) as FilterName[];

export const chosenFilters = (site: Site): [FilterName, Filter][] =>
  FILTER_NAMES.filter((name) => chosen(name).trim()).map((name) => [name, FILTERS[name](chosen(name), site)]);

type Filters = Partial<Record<FilterName, string | null>>;

const only = (filters: Filters): Choices => ({
  ...Object.fromEntries([...FILTER_NAMES, 'start', 'open'].map((name) => [name, null])),
  ...filters,
});

/** Opens the table of all URLs with just these filters. */
export const showUrls = (filters: Filters): void => goTo('urls', only(filters));

/** A link that does the same, and can be copied or opened in a new tab. */
export function urlsLink(filters: Filters, ...children: Child[]): HTMLElement {
  const link = element('a', { class: 'link', href: addressWith(only(filters), 'urls') }, ...children);
  link.addEventListener('click', (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    showUrls(filters);
  });
  return link;
}
