import { NONE, type UrlId } from '../store/fetch-record.js';
import type { JoinedRow, VerdictRow } from '../store/verdicts.js';
import type { SiteUrls, UrlKey } from '../url/key.js';
import type { Analysis } from './analyse.js';
import { isScriptOnly, reachedBy } from './guessed.js';
import type { Change, LastmodSource, ReachedBy, UrlRecord, Verdict } from './record.js';

/** An analysis as rows for the store, and those rows as records. */

export const isoTime = (seconds: number): string => `${new Date(seconds * 1000).toISOString().slice(0, 19)}Z`;

const VANISHED = 'the last run listed it, but no link led to it this time, so it was not requested';

/** The row of a URL that the walk did not come to. `page` is one that loads it. */
export function unwalkedRow(
  id: UrlId,
  verdict: Verdict,
  detail: string,
  facts: { status?: number | null; page?: UrlId; depth?: number | null; inlinks?: number; change?: Change },
): VerdictRow {
  const { status = null, page = null, depth = null, inlinks = 0, change = null } = facts;
  const via = page === null ? null : 'embed';
  return [id, verdict, detail, depth, page, inlinks, null, null, null, 0, change, null, status, via, 0];
}

export function* verdictRows(
  { crawled, graph, verdictTable, timeline }: Analysis,
  otherRows: VerdictRow[],
): Generator<VerdictRow> {
  yield* otherRows;
  for (const id of timeline.vanished)
    yield unwalkedRow(id, 'unchecked', VANISHED, { change: timeline.changes.get(id) });
  for (let id = 0 as UrlId; id < graph.urlTable.size; id++) {
    const verdict = verdictTable.verdict(id);
    if (!verdict) continue;
    const warnings = verdictTable.warnings(id);
    yield [
      id,
      verdict,
      verdictTable.detail(id),
      graph.isOrphan(id) ? null : graph.depth(id),
      graph.referrer(id) === NONE ? null : graph.referrer(id),
      graph.inlinks.at(id),
      timeline.lastmod[id] || null,
      timeline.source(id),
      verdictTable.originals.get(id) ?? null,
      graph.isOrphan(id) ? 1 : 0,
      timeline.changes.get(id) ?? null,
      warnings ? JSON.stringify(warnings) : null,
      graph.kind(id) ? graph.status(id) : null,
      reachedBy(crawled, id),
      isScriptOnly(crawled, id) ? 1 : 0,
    ];
  }
}

export function recordOf(row: JoinedRow, siteUrls: SiteUrls): UrlRecord {
  const [
    key,
    verdict,
    detail,
    status,
    depth,
    from,
    inlinks,
    title,
    lastmod,
    source,
    redirect,
    canonical,
    orphan,
    change,
    warnings,
    linkedFrom,
    via,
    scriptOnly,
    additions,
  ] = row;
  const url = (other: UrlKey | null): string | null => other && siteUrls.url(other);
  return {
    url: siteUrls.url(key),
    verdict: verdict as Verdict,
    detail,
    status,
    depth,
    from: url(from),
    inlinks,
    title,
    lastmod: lastmod ? isoTime(lastmod) : null,
    lastmodSource: source as LastmodSource | null,
    redirect: url(redirect),
    canonical: url(canonical),
    orphan: orphan === 1,
    change: change as Change | null,
    warnings: warnings ?? [],
    linkedFrom: linkedFrom.sort().map((referrer) => siteUrls.url(referrer)),
    reachedBy: via as ReachedBy | null,
    scriptOnly: scriptOnly === 1,
    knownFrom: [],
    findings: [],
    suggestion: null,
    faultyLinks: [],
    ...additions,
  };
}
