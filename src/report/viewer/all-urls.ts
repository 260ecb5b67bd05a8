import { VERDICTS } from '../../analyse/record.js';
import { counted, grouped } from '../../words.js';
import { csvLines } from '../csv.js';
import { batched } from '../lines.js';
import { type Choices, choose, chosen, onChoice } from './address.js';
import type { Section } from './components.js';
import { box, button, element, isolated } from './dom.js';
import { linksColumn } from './faulty-links.js';
import { chosenFilters, FILTER_NAMES, type FilterName } from './filters.js';
import type { Site } from './site.js';
import { EVIDENCE, numberColumn, RecordTable, STATUS, VERDICT } from './table.js';

const ID = 'urls';
const ROWS_PER_PAGE = 25;
const TYPING_PAUSE_MS = 120;

const COLUMNS = [
  VERDICT,
  EVIDENCE,
  STATUS,
  numberColumn('Depth', (record) => record.depth),
  numberColumn('Links in', (record) => record.inlinks),
];

const narrow = (changes: Choices, replaces = false): void => choose(ID, { ...changes, start: null }, { replaces });

function saveCsv(site: Site, table: RecordTable): void {
  const href = URL.createObjectURL(new Blob([...batched(csvLines(table.rows))], { type: 'text/csv' }));
  element('a', { href, download: `${new URL(site.root).hostname}-urls.csv` }).click();
  URL.revokeObjectURL(href);
}

function verdictMenu({ summary: { verdicts } }: Site): HTMLSelectElement {
  const options = VERDICTS.filter((verdict) => verdicts[verdict] > 0).map(
    (verdict) => new Option(`${verdict} (${grouped(verdicts[verdict])})`, verdict),
  );
  const menu = element(
    'select',
    { class: 'control', 'aria-label': 'Verdict' },
    new Option('Every verdict', ''),
    ...options,
  );
  menu.addEventListener('change', () => narrow({ verdict: menu.value }));
  onChoice(['verdict'], () => {
    menu.value = chosen('verdict');
  });
  return menu;
}

function searchBox(): HTMLInputElement {
  const hint = 'Search URLs, titles, evidence and links';
  const input = element('input', { type: 'search', class: 'control', placeholder: hint, 'aria-label': hint });
  let timer: number | undefined;
  input.addEventListener('input', () => {
    clearTimeout(timer);
    timer = window.setTimeout(() => narrow({ q: input.value }, chosen('q') !== ''), TYPING_PAUSE_MS);
  });
  onChoice(['q'], () => {
    input.value = chosen('q');
  });
  return input;
}

export function allUrls(site: Site): Section {
  const table = new RecordTable(site, { section: ID, prefix: '', pageSize: ROWS_PER_PAGE });
  const search = searchBox();
  const chips = element('span', { class: 'row' });
  const caption = element('p', { class: 'caption' });
  const chip = (name: FilterName, label: string): HTMLElement => {
    const remove = (): void => {
      narrow({ [name]: null });
      search.focus();
    };
    return Object.assign(button('control chip', remove, isolated(label), ' ✕'), { title: 'Take this filter off' });
  };
  onChoice(FILTER_NAMES, () => {
    const filters = chosenFilters(site);
    const records = site.records.filter((record) => filters.every(([, { test }]) => test(record)));
    const withoutControl = filters.filter(([name]) => name !== 'q' && name !== 'verdict');
    chips.replaceChildren(...withoutControl.map(([name, { label }]) => chip(name, label)));
    const names = filters.flatMap(([, { label }]) => [' · ', isolated(label)]);
    caption.replaceChildren(`${grouped(records.length)} of ${counted(site.records.length, 'URL')}`, ...names);
    caption.hidden = filters.length === 0;
    const code = chosen('finding');
    const isAboutLinks = site.summary.findings.some((finding) => finding.code === code && finding.link);
    // That a page works says nothing about a place that it lacks.
    const about = code === 'broken-fragment' ? [] : [VERDICT, EVIDENCE];
    table.show(records, isAboutLinks ? [...about, linksColumn(site, code)] : COLUMNS);
  });
  table.follow();
  const save = button('control', () => saveCsv(site, table), 'Save as CSV');
  const intro = 'Every address that the crawl saw. Open a row for its evidence and the shortest click path to it.';
  const body = [box('filters row', chips, search, verdictMenu(site), save), caption, table.node];
  return { id: ID, title: 'All URLs', intro, body };
}
