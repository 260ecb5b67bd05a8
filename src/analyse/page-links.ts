import { isAsset } from '../parse/extract/assets.js';
import type { ReferenceKind } from '../parse/references.js';
import { storedReferences } from '../store/audit.js';
import { linkId, NONE, type UrlId } from '../store/fetch-record.js';
import type { UrlKey } from '../url/key.js';
import type { Crawled } from './crawled.js';

/** One link of a page, or one file that it loads. */
export interface PageLink {
  key: UrlKey;
  /** NONE for a file that has no row in the report. */
  id: UrlId;
  kind: ReferenceKind;
  /** These two are null where the markup was not kept, and for a link in a header. */
  href: string | null;
  text: string | null;
}

/** A page's links as the walk took them, each with its markup where that is stored. */
export function linksOn({ graph, store, walk }: Crawled, page: UrlId): PageLink[] {
  const taken = new Set(Array.from(graph.links(page), linkId));
  const canonical = graph.target(page);
  if (canonical !== NONE) taken.add(canonical);
  const unwritten = new Set(taken);
  const links: PageLink[] = [];
  for (const [kind, href, text, written] of storedReferences(store.db, page)?.references ?? []) {
    const writtenId = store.urlTable.find(written) ?? NONE;
    // Pages that were read before a token was found still link with it.
    const key = taken.has(writtenId) ? written : walk.learner.tokens.strip(written);
    const id = key === written ? writtenId : (store.urlTable.find(key) ?? NONE);
    if (!isAsset(kind) && !taken.has(id)) continue;
    if (!isAsset(kind)) unwritten.delete(id);
    links.push({ key, id, kind, href, text });
  }
  for (const id of unwritten)
    links.push({ key: graph.key(id), id, kind: id === canonical ? 'canonical' : 'link', href: null, text: null });
  return links;
}
