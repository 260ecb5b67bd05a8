import type { FaultyLink, UrlRecord } from '../../analyse/record.js';
import { grouped } from '../../words.js';
import { link } from './components.js';
import { box, element, isolated, list, muted } from './dom.js';
import { isPrinting } from './print.js';
import type { Site } from './site.js';

const LINKS_IN_ROW = { screen: 2, paper: 100 };

/** One link may be part of two findings. Without a code, it is given once. */
export function faultyLinksOf({ faultyLinks }: UrlRecord, code?: string): FaultyLink[] {
  if (code) return faultyLinks.filter((one) => one.code === code);
  return [...new Map(faultyLinks.map((one) => [JSON.stringify({ ...one, code: '' }), one])).values()];
}

/** The page to mend, and how to find the place on it. */
export function faultyLink(site: Site, { page, kind, href, text }: FaultyLink): HTMLElement {
  const written = href !== null && element('code', {}, isolated(href));
  const shown = text ? element('q', {}, isolated(text)) : null;
  return box('faulty-link', link(site, page), element('small', {}, `${kind} `, shown, ' ', written));
}

/** A table's column of the links to mend. */
export function linksColumn(site: Site, code?: string) {
  const cell = (record: UrlRecord): HTMLElement => {
    const links = faultyLinksOf(record, code);
    const shown = links.slice(0, isPrinting() ? LINKS_IN_ROW.paper : LINKS_IN_ROW.screen);
    const more = links.length > shown.length && muted(`and ${grouped(links.length - shown.length)} more`);
    return list('', [...shown.map((one) => faultyLink(site, one)), more]);
  };
  return { name: 'Linked from', kind: 'wide', key: (record: UrlRecord) => record.faultyLinks.length, cell } as const;
}
