import type { UrlRecord } from '../../analyse/record.js';
import { grouped } from '../../words.js';
import { type Choices, choose, chosen, onChoice } from './address.js';
import { badge, pager } from './components.js';
import { details } from './details.js';
import { box, button, type Child, element, isolated } from './dom.js';
import { onPrint } from './print.js';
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

interface Place {
  section: string;
  /** Starts the names of the table's choices in the address: `sort`, `start` and `open`. */
  prefix: string;
  pageSize: number;
}

/** A paged table that sorts by any column, and in which a row opens to show its details. */
export class RecordTable {
  readonly node: HTMLElement;
  /** All of them, in the order shown. */
  rows: UrlRecord[] = [];
  readonly #site: Site;
  readonly #place: Place;
  readonly #head = element('tr');
  readonly #body = element('tbody');
  readonly #pages: ReturnType<typeof pager<UrlRecord>>;
  #records: UrlRecord[] = [];
  #columns: Column[] = [];

  constructor(site: Site, place: Place) {
    this.#site = site;
    this.#place = place;
    const onTurn = (start: number): void => this.#choose({ start: start ? String(start) : null });
    this.#pages = pager(this.#body, place.pageSize, (record) => this.#rowsOf(record), onTurn);
    this.node = box('card', element('table', {}, element('thead', {}, this.#head), this.#body), this.#pages.node);
  }

  show(records: UrlRecord[], columns: Column[]): void {
    const key = ({ url }: UrlRecord): string => this.#site.shorten(url);
    this.#columns = [{ name: 'URL', kind: 'wide', key, cell: (record) => this.#opener(record) }, ...columns];
    this.#records = records;
    this.#sort();
  }

  /** Redraws from now on when the address changes, and for printing. */
  follow(): this {
    const { prefix } = this.#place;
    onChoice([`${prefix}sort`], () => this.#sort());
    onChoice([`${prefix}start`, `${prefix}open`], () => this.#turn());
    onPrint(this.#pages.redraw);
    return this;
  }

  #chosen(name: string): string {
    return chosen(this.#place.prefix + name);
  }

  #choose(changes: Choices): void {
    const { section, prefix } = this.#place;
    choose(section, Object.fromEntries(Object.entries(changes).map(([name, value]) => [prefix + name, value])));
  }

  /** Redrawing replaces the button that was pressed, so its successor gets the focus. */
  #button(className: string, changes: Choices, ...children: Child[]): HTMLElement {
    const press = (): void => {
      const buttons = (): HTMLElement[] => [...this.node.querySelectorAll<HTMLElement>(`button.${className}`)];
      const index = buttons().indexOf(node);
      this.#choose(changes);
      buttons()[index]?.focus({ preventScroll: true });
    };
    const node = button(className, press, ...children);
    return node;
  }

  #sort(): void {
    const order = this.#chosen('sort');
    const direction = order.startsWith('-') ? -1 : 1;
    const by = this.#columns.find(({ name }) => name === order.replace(/^-/, ''));
    this.rows = by ? sorted(this.#records, by, direction) : this.#records;
    const headings = this.#columns.map((column) => {
      const sort = column === by && direction > 0 ? `-${column.name}` : column.name;
      const heading = element(
        'th',
        { scope: 'col', class: column.kind },
        this.#button('sorter', { sort, start: null }, column.name),
      );
      if (column === by) heading.setAttribute('aria-sort', direction > 0 ? 'ascending' : 'descending');
      return heading;
    });
    this.#head.replaceChildren(...headings);
    this.#turn();
  }

  #turn(): void {
    this.#pages.show(this.rows, Number(this.#chosen('start')));
  }

  #isOpen(record: UrlRecord): boolean {
    return this.#chosen('open') === this.#site.local(record.url);
  }

  #opener(record: UrlRecord): HTMLElement {
    const site = this.#site;
    const isOpen = this.#isOpen(record);
    const note = record.suggestion ? `Perhaps ${site.shorten(record.suggestion)}` : record.title;
    const opener = this.#button(
      'opener',
      { open: isOpen ? null : site.local(record.url) },
      element('bdi', { class: 'clamped' }, site.shorten(record.url)),
      note && element('small', { class: 'clamped' }, isolated(note)),
    );
    opener.setAttribute('aria-expanded', String(isOpen));
    return opener;
  }

  #rowsOf(record: UrlRecord): Child[] {
    const cells = this.#columns.map((column, index) =>
      element('td', index ? { class: column.kind, 'data-name': column.name } : {}, column.cell(record)),
    );
    const wide = { colspan: String(cells.length) };
    return [
      element('tr', {}, ...cells),
      this.#isOpen(record) && element('tr', { class: 'details' }, element('td', wide, details(this.#site, record))),
    ];
  }
}
