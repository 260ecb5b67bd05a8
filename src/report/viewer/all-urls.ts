import { type UrlRecord, VERDICTS } from '../../analyse/record.js';
import { grouped } from '../../words.js';
import { csvLines } from '../csv.js';
import { batched } from '../lines.js';
import type { Section } from './components.js';
import { box, button, element, isolated } from './dom.js';
import { readable, type ShowRecords, type Site } from './site.js';
import { EVIDENCE, numberColumn, recordTable, STATUS, VERDICT } from './table.js';

const ROWS_PER_PAGE = 25;
const TYPING_PAUSE_MS = 120;

const COLUMNS = [
  VERDICT,
  EVIDENCE,
  STATUS,
  numberColumn('Depth', (record) => record.depth),
  numberColumn('Links in', (record) => record.inlinks),
];

/** Every word must be in the URL, the title, the evidence or a warning. */
function matching(records: UrlRecord[], query: string, verdict: string): UrlRecord[] {
  // Case-insensitive patterns avoid making a lower-case copy of every record.
  const words = (query.match(/\S+/g) ?? []).map((word) => new RegExp(word.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&'), 'i'));
  const holds = ({ url, title, detail, warnings }: UrlRecord, word: RegExp) =>
    word.test(url) ||
    word.test(title ?? '') ||
    word.test(detail) ||
    warnings.some((warning) => word.test(warning)) ||
    (url.includes('%') && word.test(readable(url)));
  return records.filter(
    (record) => (!verdict || record.verdict === verdict) && words.every((word) => holds(record, word)),
  );
}

function saveCsv(site: Site, records: UrlRecord[]): void {
  const href = URL.createObjectURL(new Blob([...batched(csvLines(records))], { type: 'text/csv' }));
  element('a', { href, download: `${new URL(site.root).hostname}-urls.csv` }).click();
  URL.revokeObjectURL(href);
}

function verdictMenu({ summary: { verdicts } }: Site): HTMLSelectElement {
  const options = VERDICTS.filter((verdict) => verdicts[verdict] > 0).map(
    (verdict) => new Option(`${verdict} (${grouped(verdicts[verdict])})`, verdict),
  );
  return element('select', { class: 'control', 'aria-label': 'Verdict' }, new Option('Every verdict', ''), ...options);
}

function searchBox(onSearch: () => void): HTMLInputElement {
  const hint = 'Search URLs, titles and evidence';
  const input = element('input', { type: 'search', class: 'control', placeholder: hint, 'aria-label': hint });
  let timer: number | undefined;
  input.addEventListener('input', () => {
    clearTimeout(timer);
    timer = setTimeout(onSearch, TYPING_PAUSE_MS);
  });
  return input;
}

/** The table of all URLs, and the function by which other sections narrow it. */
export function allUrlsSection(site: Site): { section: Section; showRecords: ShowRecords } {
  let scope = site.records;
  const table = recordTable(site, COLUMNS, ROWS_PER_PAGE);
  const matches = () => matching(scope, search.value, verdict.value);
  const refresh = () => table.show(matches());
  const search = searchBox(refresh);
  const verdict = verdictMenu(site);
  verdict.addEventListener('change', refresh);
  const chip = button('control', () => showRecords('', site.records));
  chip.title = 'Show all URLs again';
  chip.setAttribute('aria-pressed', 'true');
  chip.hidden = true;
  const showRecords: ShowRecords = (label, records) => {
    scope = records;
    search.value = verdict.value = '';
    chip.replaceChildren(isolated(label), ' ✕');
    chip.hidden = !label;
    refresh();
    location.hash = 'urls';
    (label ? chip : search).focus();
    chip.closest('section')?.scrollIntoView();
  };
  table.show(scope);
  const save = button('control', () => saveCsv(site, matches()), 'Save as CSV');
  const intro = 'Every address that the crawl saw. Open a row for its evidence and the shortest click path to it.';
  const body = [box('filters row', chip, search, verdict, save), table.node];
  return { section: { id: 'urls', title: 'All URLs', intro, body }, showRecords };
}
