import { isReadable, linkId, NONE, type UrlId } from '../store/fetch-record.js';
import type { JoinedRow, VerdictRow } from '../store/verdicts.js';
import type { SiteUrls, UrlKey } from '../url/key.js';
import type { Analysis } from './analyse.js';
import { isScriptOnly, reachedBy } from './guessed.js';
import type { Change, LastmodSource, ReachedBy, UrlRecord, Verdict } from './record.js';
import { isDead } from './verdict-table.js';

/** An analysis as rows for the store, and those rows as records. */

export const isoTime = (seconds: number): string => `${new Date(seconds * 1000).toISOString().slice(0, 19)}Z`;

export function* verdictRows({ crawled, graph, verdictTable, timeline }: Analysis): Generator<VerdictRow> {
  const vanished = new Set(timeline.vanished);
  for (let id = 0 as UrlId; id < graph.urlTable.size; id++) {
    const verdict = verdictTable.verdict(id);
    if (vanished.has(id)) {
      yield [
        id,
        'orphan',
        'the last run listed it, but no link led to it this time',
        null,
        null,
        0,
        null,
        null,
        null,
        1,
        'removed',
        null,
        null,
        null,
        0,
      ];
    }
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

/** Every link to a dead URL, or to a redirect that ends at one. */
export function* deadLinks({ graph, verdictTable }: Analysis): Generator<[id: UrlId, referrer: UrlId]> {
  const dead = new Uint8Array(graph.urlTable.size);
  for (const id of graph.seen) {
    if (isDead(verdictTable.verdict(verdictTable.verdict(id) === 'redirect' ? graph.landing(id).id : id))) dead[id] = 1;
  }
  for (const id of dead.includes(1) ? graph.seen : ([] as UrlId[])) {
    const kind = graph.kind(id);
    if ((kind !== 'redirect' && !isReadable(kind)) || verdictTable.verdict(id) === 'wrong-guess') continue;
    const targets = new Set<UrlId>();
    for (const link of graph.links(id)) if (dead[linkId(link)]) targets.add(linkId(link));
    if (dead[graph.target(id)]) targets.add(graph.target(id));
    for (const target of targets) if (target !== id) yield [target, id];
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
  };
}
