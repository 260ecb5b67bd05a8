import { groupBy } from '../group.js';
import type { UrlId } from '../store/fetch-record.js';
import type { Crawled } from './crawled.js';
import type { VerdictTable } from './verdict-table.js';

/** A server that ignores case does so in paths and in the names of parameters. Their values are the program's. */
const folded = (key: string): string => key.replace(/^[^?]*|[?&][^=&]*/g, (part) => part.toLowerCase());

/**
 * Lists one spelling of each URL on a server that ignores letter case. Content shows that for most pages, but not for
 * a document, whose body is never read, nor for a page with a counter. The first to be linked stays.
 */
export function mergeSpellings(crawled: Crawled, table: VerdictTable): void {
  const { graph } = crawled;
  const { titles } = crawled.walk.learner.classifier;
  const foldedAt = (id: UrlId): string => folded(graph.key(id));
  const isRespelt = ([copy, original]: [UrlId, UrlId]): boolean => foldedAt(copy) === foldedAt(original);
  if (![...table.originals].some(isRespelt)) return;
  const listed = graph.where((id) => table.verdict(id) === 'listed');
  const groups = [...groupBy(listed, foldedAt).values()].filter((ids) => ids.length > 1);
  // Two titles under one folded URL show that case matters after all.
  if (groups.some((ids) => ids.some((id) => !titles.areSame(id, ids[0] as UrlId)))) return;
  for (const [first, ...others] of groups as [UrlId, ...UrlId[]][])
    for (const id of others)
      table.set(id, ['duplicate', `it is ${crawled.url(first)} in other letter case, which the server ignores`, first]);
}
