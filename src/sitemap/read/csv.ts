import { pipeline } from 'node:stream';
import { CsvError, type Options, parse } from 'csv-parse';
import { parse as parseSync } from 'csv-parse/sync';
import { SitewalkError } from '../../errors.js';
import { groupBy } from '../../group.js';
import { counted, grouped } from '../../words.js';
import { isListable } from '../loc.js';
import { quoted } from '../protocol.js';
import { lacksScheme, type OwnSite } from './own-site.js';

type Row = string[];

/** Says how to split a table and which column holds its URLs. */
interface Layout {
  delimiter: string;
  column: number;
  /** How many rows come before the first URL: titles, blanks and the header. */
  start: number;
  /** How many rows of the sample have a URL in that column. */
  urls: number;
  header?: Row;
  /** Whether most of those rows have several cells. */
  hasColumns: boolean;
  /** True when several columns hold URLs and no heading chooses between them. */
  isGuess: boolean;
}

const BATCH_ROWS = 2000;
/** A tab is never part of a URL, so a plain list reads as a table with tabs and one column. */
const DELIMITERS = ['\t', ';', ',', '|'];
const CSV_OPTIONS: Options = {
  record_delimiter: ['\r\n', '\n', '\r'],
  relax_column_count: true,
  relax_quotes: true,
  max_record_size: 1 << 20,
};
/** These are the headings that tools such as Search Console and Screaming Frog give the column of pages. */
const PAGE_HEADING =
  /^(?:(?:top|landing|full|page|target|destination) ){0,2}(?:urls?|destination|uri|address|pages?|path|loc|location|link|permalink)(?: (?:and|\+) .*)?$/i;
const HOST_HEADING = /^(?:page )?host ?(?:name)?$/i;

const isUrlCell = (cell = ''): boolean => isListable(cell.trim()) || lacksScheme(cell.trim());
const filledCells = (row: Row): number => row.filter((cell) => cell.trim() !== '').length;

/** The cells of a list's or table's column of URLs, from the first URL on, in batches. */
export async function* readTable(
  all: AsyncIterable<string>,
  sample: string,
  { location, site, report }: { location: string; site: OwnSite; report: (problem: string) => void },
): AsyncGenerator<string[]> {
  const layout = findLayout(sample, /\.csv(\.gz)?$/i.test(location), site);
  if (!layout || sample.includes('\0')) {
    // Leaving the loop closes the file.
    for await (const _ of all) break;
    if (sample.includes('\0')) report('This is a workbook or another binary file; save it as CSV in UTF-8');
    return;
  }
  if (layout.isGuess) {
    const name = layout.header ? quoted(layout.header[layout.column]) : layout.column + 1;
    report(`Several columns hold URLs, and column ${name} was read; to choose another, give it the heading URL`);
  }
  try {
    const rows = pipeline(all, parse({ ...CSV_OPTIONS, delimiter: layout.delimiter }), () => {});
    yield* readColumn(rows, layout, site, report);
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const problem = `Row ${grouped(Number(error.records) + 1)} never ends; close its quotation marks`;
    throw new SitewalkError('input', `${location}: ${problem}.`, { cause: error });
  }
}

async function* readColumn(rows: AsyncIterable<Row>, layout: Layout, site: OwnSite, report: (problem: string) => void) {
  const { header = [] } = layout;
  const width = header.length > 1 ? header.length : Number.POSITIVE_INFINITY;
  const hostColumn = header.findIndex((heading) => HOST_HEADING.test(heading.trim()));
  const tooWide = { count: 0, firstRow: 0 };
  let cells: string[] = [];
  let number = 0;
  for await (const row of rows) {
    if (++number <= layout.start) continue;
    const isTooWide = row.length > width && filledCells(row.slice(width)) > 0;
    if (isTooWide && row[layout.column]?.trim() && tooWide.count++ === 0) tooWide.firstRow = number;
    // A row that ends before the column is passed on whole, to be reported if it holds no URL.
    const cell = row[layout.column] ?? row.join(layout.delimiter).replace(/^[\s,;|]+$/, '');
    cells.push(site.join(row[hostColumn]?.trim(), cell.trim()));
    if (cells.length < BATCH_ROWS) continue;
    yield cells;
    cells = [];
  }
  yield cells;
  if (tooWide.count === 0) return;
  report(
    `Found ${counted(tooWide.count, 'row')} with more cells than the header, first row ${grouped(tooWide.firstRow)}, ` +
      `so a URL may be cut short; put quotation marks round values that hold ${quoted(layout.delimiter)}`,
  );
}

/** URLs may hold commas and semicolons, so these count as delimiters only given a header, an earlier column or a .csv name. */
function findLayout(sample: string, isNamedCsv: boolean, site: OwnSite): Layout | undefined {
  const layouts = DELIMITERS.map((delimiter) => layoutWith(delimiter, sample, site));
  const tables = layouts.filter((layout): layout is Layout => layout?.hasColumns === true);
  const mostUrls = Math.max(...layouts.map((layout) => layout?.urls ?? 0));
  const likely = tables.filter(({ urls }) => urls * 2 >= mostUrls);
  return (
    likely.find(({ header }) => header && header.length > 1) ??
    likely.find(({ delimiter, column }) => delimiter === '\t' || column > 0) ??
    likely.find(({ header }) => isNamedCsv && !PAGE_HEADING.test(header?.[0].trim() ?? '')) ??
    layouts[0] ??
    tables[0]
  );
}

/** The columns that may be the one, the likeliest first: those with the site's URLs, and with the most different ones. */
function columnsOfUrls(rows: Row[], site: OwnSite): number[] {
  const cells = rows.flatMap((row) => [...row.entries()].filter(([, cell]) => isUrlCell(cell)));
  const own = cells.filter(([, cell]) => site.has(cell.trim()));
  // A title row may name the site above a table about another of its names.
  const columns = [
    ...groupBy(own.length > 1 || (cells.length < 3 && own.length > 0) ? own : cells, ([column]) => column),
  ];
  const mostUrls = Math.max(...columns.map(([, { length }]) => length));
  const variety = (some: typeof cells): number => new Set(some.map(([, cell]) => cell)).size;
  return columns
    .filter(([, { length }]) => length * 2 > mostUrls)
    .sort(([a, inA], [b, inB]) => variety(inB) - variety(inA) || a - b)
    .map(([column]) => column);
}

function layoutWith(delimiter: string, sample: string, site: OwnSite): Layout | undefined {
  // The sample may end inside a quoted cell.
  const rows: Row[] = parseSync(sample, { ...CSV_OPTIONS, delimiter, skip_records_with_error: true });
  const candidates = columnsOfUrls(rows, site);
  const [fullest] = candidates;
  if (fullest === undefined) return undefined;

  // A title row may hold the site's URL, so a known heading marks the header better than the first URL does.
  const namesPages = (row: Row) => (column: number) => PAGE_HEADING.test(row[column]?.trim() ?? '');
  const named = rows.findIndex((row) => candidates.some(namesPages(row)) && !row.some((cell) => isUrlCell(cell)));
  const firstUrl = rows.findIndex((row) => isUrlCell(row[fullest]));
  const isNamed = named >= 0 && rows.slice(0, named).filter((row) => isUrlCell(row[fullest])).length <= 1;
  const column = isNamed ? Math.min(...candidates.filter(namesPages(rows[named]))) : fullest;
  const start = isNamed ? named + 1 : firstUrl;
  const header = rows.slice(0, start).findLast((row) => filledCells(row) > 0 && !row[0].startsWith('#'));
  const urlRows = rows.slice(start).filter((row) => isUrlCell(row[column]));
  const hasColumns = urlRows.filter((row) => row.length > 1).length * 2 > urlRows.length;
  return {
    delimiter,
    column,
    start,
    urls: urlRows.length,
    header,
    hasColumns,
    isGuess: !isNamed && candidates.length > 1,
  };
}
