import type { UrlRecord, Verdict } from '../../analyse/record.js';
import { grouped } from '../../words.js';
import { box, button, type Child, element, isolated, muted, withoutBlanks } from './dom.js';
import { isPrinting, MAX_PRINTED_ROWS } from './print.js';
import type { Site } from './site.js';
import { MEANINGS, TONES, type Tone, toneOf } from './verdicts.js';

export interface Section {
  id: string;
  title: string;
  intro: string;
  body: Child[];
}

/** Only web addresses become links: a site's `javascript:` or `data:` stays text. */
export function link(site: Site, url: string, text = site.shorten(url)): HTMLElement {
  if (!/^https?:\/\//i.test(url)) return isolated(text);
  return element('a', { href: url, target: '_blank', rel: 'noreferrer' }, isolated(text));
}

export const badge = (verdict: Verdict): HTMLElement =>
  element('span', { class: `badge ${toneOf(verdict)}`, title: MEANINGS[verdict][1] }, verdict);

export function toneBar(counts: Record<Tone, number>): HTMLElement {
  const bar = element('span', { class: 'bar', 'aria-hidden': 'true' });
  for (const [tone, count] of Object.entries(counts)) {
    if (count > 0) bar.appendChild(element('span', { class: tone })).style.flexGrow = String(count);
  }
  return bar;
}

export const legend = (): HTMLElement =>
  element(
    'ul',
    { class: 'legend row' },
    ...Object.entries(TONES).map(([tone, name]) => element('li', { class: tone }, name)),
  );

const STEPS_AT_EACH_END = 6;

/** Shows a path of URLs, each leading to the next. The middle of a long path is folded until it is clicked. */
export function steps(site: Site, records: UrlRecord[], note: (record: UrlRecord) => string | null): HTMLElement {
  const step = (record: UrlRecord) =>
    element('li', { class: toneOf(record.verdict) }, link(site, record.url), ' ', muted(isolated(note(record) ?? '')));
  const line = element('ol', { class: 'steps', tabindex: '-1' });
  const middle = records.slice(STEPS_AT_EACH_END, -STEPS_AT_EACH_END);
  if (middle.length < 2) {
    line.append(...records.map(step));
    return line;
  }
  const unfold = () => {
    for (const record of middle) fold.before(step(record));
    fold.remove();
    line.focus({ preventScroll: true });
  };
  const fold = element('li', {}, button('link', unfold, `${grouped(middle.length)} more steps`));
  line.append(...records.slice(0, STEPS_AT_EACH_END).map(step), fold, ...records.slice(-STEPS_AT_EACH_END).map(step));
  return line;
}

interface Pager<Item> {
  node: HTMLElement;
  show(items: Item[], start?: number): void;
  redraw(): void;
}

/**
 * Keeps one page of items in `target`, so that the document stays small however many there are. With `onTurn`, the
 * caller keeps the place and calls `show`.
 */
export function pager<Item>(
  target: HTMLElement,
  pageSize: number,
  render: (item: Item) => Child | Child[],
  onTurn?: (start: number) => void,
): Pager<Item> {
  let items: Item[] = [];
  let start = 0;
  const redraw = (): void => {
    const first = isPrinting() ? 0 : start;
    const end = Math.min(first + (isPrinting() ? MAX_PRINTED_ROWS : pageSize), items.length);
    target.replaceChildren(...withoutBlanks(items.slice(first, end).flatMap(render)));
    const rest = isPrinting() && end < items.length ? '. The rest is too much to print.' : '';
    status.textContent = end
      ? `${grouped(first + 1)}–${grouped(end)} of ${grouped(items.length)}${rest}`
      : 'Nothing matches.';
    // The `disabled` attribute would make the button lose the keyboard focus.
    previous.setAttribute('aria-disabled', String(first === 0));
    next.setAttribute('aria-disabled', String(end === items.length));
    buttons.hidden = items.length <= pageSize;
  };
  const show = (all: Item[], from = 0): void => {
    items = all;
    start = from > 0 && from < all.length ? from - (from % pageSize) : 0;
    redraw();
  };
  const turnBy = (step: number) => (): void => {
    if (start + step < 0 || start + step >= items.length) return;
    if (onTurn) onTurn(start + step);
    else show(items, start + step);
    buttons.scrollIntoView({ block: 'nearest' });
  };
  const status = element('span', { class: 'muted', role: 'status' });
  const previous = button('control', turnBy(-pageSize), 'Previous');
  const next = button('control', turnBy(pageSize), 'Next');
  const buttons = box('row', previous, next);
  return { node: box('pager row spread', status, buttons), show, redraw };
}
