import type { LinkRecord, UrlRecord } from '../analyse/record.js';

const PLAIN_COLUMNS = [
  'url',
  'verdict',
  'detail',
  'status',
  'depth',
  'from',
  'inlinks',
  'title',
  'lastmod',
  'lastmodSource',
  'redirect',
  'canonical',
  'orphan',
  'change',
] as const satisfies (keyof UrlRecord)[];

const LATER_COLUMNS = ['reachedBy', 'scriptOnly', 'knownFrom', 'findings', 'suggestion'] as const;
const LINK_COLUMNS = ['page', 'url', 'href', 'text', 'kind', 'verdict', 'finalUrl'] as const;

// Without the byte order mark, Excel reads the file in the system's legacy encoding.
const header = (columns: readonly string[]): string => `\ufeff${columns.join(',')}\r\n`;
const BLANK_CELLS = ','.repeat(PLAIN_COLUMNS.length);

const MAX_CELL_CHARACTERS = 32_767;
// Leaves room for the apostrophes that defuse formulas, so that no referrer is ever clipped.
const MAX_LIST_CHARACTERS = 20_000;

const CONTROLS = /\p{Cc}/gu;
// Where the list separator is a semicolon, Excel starts a new cell at each one, quoted or not.
const FORMULA_START = /(^|;)(?=[\s"]{0,64}[=+\-@＝＋－＠]|[\s"]{65})/g;
const NEEDS_ESCAPING = /^[\s=+\-@＝＋－＠]|[",;\p{Cc}]/u;

export function cell(value: string | string[] | number | boolean | null): string {
  if (Array.isArray(value)) return cell(value.join(' '));
  if (typeof value !== 'string') return value === null ? '' : String(value);
  if (value.length <= MAX_CELL_CHARACTERS && !NEEDS_ESCAPING.test(value)) return value;
  const text = value.replace(CONTROLS, ' ').replace(FORMULA_START, "$1'");
  const fitted = text.length > MAX_CELL_CHARACTERS ? `${text.slice(0, MAX_CELL_CHARACTERS - 1)}…` : text;
  return `"${fitted.replaceAll('"', '""')}"`;
}

/** Joins URLs into as few cells as hold them. Spaces separate them, since Excel allows only 253 line breaks in a cell. */
function referrerLists(urls: string[]): string[] {
  const lists: string[] = [];
  for (const url of urls) {
    const last = lists.at(-1);
    if (last === undefined || last.length + url.length >= MAX_LIST_CHARACTERS) lists.push(url);
    else lists[lists.length - 1] = `${last} ${url}`;
  }
  return lists;
}

export function* csvLines(records: Iterable<UrlRecord>): Generator<string> {
  yield header([...PLAIN_COLUMNS, 'warnings', 'linkedFrom', ...LATER_COLUMNS]);
  for (const record of records) {
    const [referrers = '', ...overflow] = referrerLists(record.linkedFrom);
    let line = '';
    for (const column of PLAIN_COLUMNS) line += `${cell(record[column])},`;
    line += `${cell(record.warnings.join(' | '))},${cell(referrers)}`;
    for (const column of LATER_COLUMNS) line += `,${cell(record[column])}`;
    yield `${line}\r\n`;
    // These rows have no verdict, so counting by verdict stays right.
    for (const more of overflow)
      yield `${cell(record.url)},${BLANK_CELLS}${cell(more)}${','.repeat(LATER_COLUMNS.length)}\r\n`;
  }
}

export function* csvLinkLines(links: Iterable<LinkRecord>): Generator<string> {
  yield header(LINK_COLUMNS);
  for (const link of links) yield `${LINK_COLUMNS.map((column) => cell(link[column])).join(',')}\r\n`;
}
