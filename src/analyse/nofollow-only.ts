import { LINK } from '../parse/extract/link.js';
import { linkId, linkKind, NONE, type UrlId } from '../store/fetch-record.js';
import { nameAndValue, parametersOf, pathOf } from '../url/parameters.js';
import type { Crawled } from './crawled.js';

/** A URL's path and parameter names. */
function formOf(key: string): string {
  const names = parametersOf(key).map((parameter) => nameAndValue(parameter)[0]);
  return `${pathOf(key)}?${[...new Set(names)].sort().join('&')}`;
}

/**
 * The URLs with a query that only nofollow links lead to, directly or through others of their kind.
 * One that names itself as canonical, or has the path and parameter names of a URL reached normally, is not among them.
 */
export function findNofollowOnly({ graph, policy, walk }: Crawled): Set<UrlId> {
  if (!walk.hasNofollowLinks) return new Set();
  const fetched = [...graph.where((id) => graph.kind(id) !== undefined)];
  const isLinked = (id: UrlId): boolean => graph.referrer(id) !== NONE && !walk.guesses.via.has(id);
  const suspects = new Set(fetched.filter((id) => graph.key(id).includes('?') && isLinked(id)));
  const usualForms = new Set<string>();
  let trusted = fetched.filter((id) => !suspects.has(id));
  while (trusted.length > 0) {
    for (const id of trusted) {
      if (graph.key(id).includes('?') && graph.target(id) !== id) usualForms.add(formOf(graph.key(id)));
      const links = graph.hasFlag(id, policy.nofollow) ? [] : [...graph.links(id)];
      const targets = links.filter((link) => policy.kindOf(linkKind(link)) === LINK.plain).map(linkId);
      for (const target of [graph.target(id), ...targets]) {
        // Known URLs must not change what becomes of the pages that links lead to.
        if (!suspects.has(target) || graph.isOrphan(target) !== graph.isOrphan(id)) continue;
        suspects.delete(target);
        usualForms.add(formOf(graph.key(target)));
        trusted.push(target);
      }
    }
    trusted = [...suspects].filter((id) => graph.target(id) === id || usualForms.has(formOf(graph.key(id))));
    for (const id of trusted) suspects.delete(id);
  }
  return suspects;
}
