import { isHreflang } from '../sitemap/entry.js';
import type { UrlId } from '../store/fetch-record.js';
import { NONE } from '../store/fetch-record.js';
import { isOnSite } from '../url/key.js';
import type { Crawled } from './crawled.js';
import type { VerdictTable } from './verdict-table.js';

export type Alternates = Map<UrlId, { hreflang: string; id: UrlId }[]>;

/**
 * Each listed page's language versions, itself included. Those that are not listed or not mutual are flagged instead.
 * One on another host is never requested, so it is taken as the page states it.
 */
export function findAlternates(crawled: Crawled, listed: Iterable<UrlId>, verdictTable: VerdictTable): Alternates {
  const { store, siteUrls, graph } = crawled;
  const isElsewhere = (id: UrlId): boolean => id !== NONE && !isOnSite(graph.key(id));
  const stated: Alternates = new Map();
  for (const page of listed) {
    const usable = (store.extras(page).alternates ?? []).flatMap(({ hreflang, key }) => {
      const id = store.urlTable.find(key) ?? NONE;
      if (isHreflang(hreflang) && (verdictTable.verdict(id) === 'listed' || isElsewhere(id))) return [{ hreflang, id }];
      const why = isHreflang(hreflang) ? 'that page is not listed' : 'that is no language code';
      verdictTable.warn(page, `its "${hreflang}" alternate ${siteUrls.url(key)} is left out: ${why}`);
      return [];
    });
    if (usable.length) stated.set(page, usable);
  }

  const mutual: Alternates = new Map();
  for (const [page, alternates] of stated) {
    const namesForPage = (other: UrlId) => stated.get(other)?.filter(({ id }) => id === page) ?? [];
    const kept = alternates.filter(({ hreflang, id }) => {
      if (namesForPage(id).length || isElsewhere(id)) return true;
      verdictTable.warn(
        page,
        `its "${hreflang}" alternate ${crawled.url(id)} is left out: that page does not link back`,
      );
      return false;
    });
    if (kept.every(({ id }) => id === page)) continue;
    const all = kept.some(({ id }) => id === page) ? kept : [...kept.flatMap(({ id }) => namesForPage(id)), ...kept];
    if (!all.some(({ id }) => id === page)) {
      verdictTable.warn(page, 'its alternates are left out: it does not name its own language among them');
      continue;
    }
    const codes = all.map(({ hreflang }) => hreflang.toLowerCase());
    mutual.set(
      page,
      all.filter((_, index) => codes.indexOf(codes[index] as string) === index),
    );
  }
  return mutual;
}
