import type { LinkRecord, UrlRecord } from '../analyse/record.js';

type Value = string | string[] | number | boolean | null;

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
export const csvHeader = (columns: readonly string[]): string => `\ufeff${columns.join(',')}\r\n`;
export const csvRow = (values: Value[]): string => `${values.map(cell).join(',')}\r\n`;

const MAX_CELL_CHARACTERS = 32_767;
// Leaves room for the apostrophes that defuse formulas, so that no referrer is ever clipped.
const MAX_LIST_CHARACTERS = 20_000;

const CONTROLS = /\p{Cc}/gu;
// Where the list separator is a semicolon, Excel starts a new cell at each one, quoted or not.
const FORMULA_START = /(^|;)(?=[\s"]{0,64}[=+\-@＝＋－＠]|[\s"]{65})/g;
const NEEDS_ESCAPING = /^[\s=+\-@＝＋－＠]|[",;\p{Cc}]/u;

function cell(value: Value): string {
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
  yield csvHeader([...PLAIN_COLUMNS, 'warnings', 'linkedFrom', ...LATER_COLUMNS]);
  for (const record of records) {
    const [referrers = '', ...overflow] = referrerLists(record.linkedFrom);
    const plain = PLAIN_COLUMNS.map((column) => record[column]);
    const later = LATER_COLUMNS.map((column) => record[column]);
    yield csvRow([...plain, record.warnings.join(' | '), referrers, ...later]);
    // These rows have no verdict, so counting by verdict stays right.
    for (const more of overflow) yield csvRow([record.url, ...plain.fill(null), more, ...later.fill(null)]);
  }
}

export function* csvLinkLines(links: Iterable<LinkRecord>): Generator<string> {
  yield csvHeader(LINK_COLUMNS);
  for (const link of links) yield csvRow(LINK_COLUMNS.map((column) => link[column]));
}
