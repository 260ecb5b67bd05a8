import { STAGE } from '../crawl/walk.js';
import type { UrlId } from '../store/fetch-record.js';
import type { Crawled } from './crawled.js';
import type { VerdictTable } from './verdict-table.js';

/** True for a URL that would have been requested had the crawl gone on. */
export const isUnreached = ({ walk }: Crawled, table: VerdictTable, id: UrlId): boolean =>
  table.verdict(id) === 'unchecked' || (table.verdict(id) === 'limit' && !walk.refusal(id));

/** Why the crawl did not see the whole site, or null if it did. */
export function cutShortOf(crawled: Crawled, table: VerdictTable): string | null {
  const { run, policy, graph, walk } = crawled;
  if (run.stopped) return `The crawl ended early: ${run.stopped.reason}.`;
  const { maxDepth, maxPages } = policy.settings;
  const left = graph.where((id) => isUnreached(crawled, table, id));
  if (left.length === 0) return null;
  if (left.every((id) => walk.stage(id) === STAGE.tooDeep)) return `The crawl stopped at --max-depth ${maxDepth}.`;
  return maxPages
    ? `The crawl stopped at --max-pages ${maxPages}.`
    : 'The stored crawl was made with narrower options.';
}
