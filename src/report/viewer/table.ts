import type { UrlRecord } from '../../analyse/record.js';
import { grouped } from '../../words.js';
import { badge, pager } from './components.js';
import { details } from './details.js';
import { box, button, type Child, element, isolated } from './dom.js';
import type { Site } from './site.js';

type SortKey = string | number | null;

export interface Column {
  name: string;
  /** The kind sets the column's width and alignment. */
  kind: 'figure' | 'label' | 'prose' | 'wide';
  key(record: UrlRecord): SortKey;
  cell(record: UrlRecord): Child;
}

export function numberColumn(name: string, key: (record: UrlRecord) => number | null): Column {
  const cell = (record: UrlRecord) => {
    const value = key(record);
    return value === null ? null : grouped(value);
  };
  return { name, kind: 'figure', key, cell };
}

export const textColumn = (name: string, key: (record: UrlRecord) => string): Column => ({
  name,
  kind: 'prose',
  key: (record) => key(record) || null,
  cell: (record) => (key(record) ? box('clamped muted', isolated(key(record))) : null),
});

export const VERDICT: Column = {
  name: 'Verdict',
  kind: 'label',
  key: (record) => record.verdict,
  cell: (record) => badge(record.verdict),
};
export const EVIDENCE = textColumn('Evidence', (record) => record.detail);
export const STATUS = numberColumn('Status', (record) => record.status);

/** Blanks come last in both directions. */
function sorted(records: UrlRecord[], column: Column, direction: number): UrlRecord[] {
  const keys = records.map(column.key);
  const compare = (a: SortKey, b: SortKey) => {
    if (a === b) return 0;
    if (a === null || b === null) return a === null ? 1 : -1;
    return a < b ? -direction : direction;
  };
  return records
    .map((_, index) => index)
    .sort((a, b) => compare(keys[a], keys[b]))
    .map((index) => records[index]);
}

/** The first column, whose cell opens the URL's details in a row below. */
function urlColumn(site: Site, columnCount: number): Column {
  const cell = (record: UrlRecord) => {
    let opened: HTMLElement | null = null;
    const toggle = () => {
      opened?.remove();
      opened = opened
        ? null
        : element('tr', { class: 'details' }, element('td', { colspan: String(columnCount) }, details(site, record)));
      if (opened) opener.closest('tr')?.after(opened);
      opener.setAttribute('aria-expanded', String(opened !== null));
    };
    const title = record.title && element('small', { class: 'clamped' }, isolated(record.title));
    const opener = button('opener', toggle, element('bdi', { class: 'clamped' }, site.shorten(record.url)), title);
    opener.setAttribute('aria-expanded', 'false');
    return opener;
  };
  return { name: 'URL', kind: 'wide', key: (record) => site.shorten(record.url), cell };
}

interface RecordTable {
  node: HTMLElement;
  show(records: UrlRecord[]): void;
}

/** A paged table that sorts by any column. */
export function recordTable(site: Site, otherColumns: Column[], pageSize: number): RecordTable {
  const columns = [urlColumn(site, otherColumns.length + 1), ...otherColumns];
  const cell = (record: UrlRecord, column: Column, index: number) =>
    element('td', index ? { class: column.kind, 'data-name': column.name } : {}, column.cell(record));
  const body = element('tbody');
  const pages = pager<UrlRecord>(body, pageSize, (record) =>
    element('tr', {}, ...columns.map((column, index) => cell(record, column, index))),
  );
  let records: UrlRecord[] = [];
  let order: { column: Column; direction: number } | undefined;
  const show = (next: UrlRecord[]) => {
    records = next;
    pages.show(order ? sorted(records, order.column, order.direction) : records);
  };
  const sortBy = (column: Column, index: number) => () => {
    order = { column, direction: order?.column === column ? -order.direction : 1 };
    for (const heading of headings) heading.removeAttribute('aria-sort');
    headings[index].setAttribute('aria-sort', order.direction > 0 ? 'ascending' : 'descending');
    show(records);
  };
  const headings = columns.map((column, index) =>
    element('th', { scope: 'col', class: column.kind }, button('', sortBy(column, index), column.name)),
  );
  const table = element('table', {}, element('thead', {}, element('tr', {}, ...headings)), body);
  return { node: box('card', table, pages.node), show };
}
