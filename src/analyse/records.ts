import { isReadable, linkId, type UrlId } from '../store/fetch-record.js';
import type { JoinedRow, VerdictRow } from '../store/verdicts.js';
import type { SiteUrls, UrlKey } from '../url/key.js';
import { NONE } from './facts.js';
import type { Analysis } from './judgement.js';
import type { Change, LastmodSource, UrlRecord, Verdict } from './record.js';
import { isDead } from './rulings.js';

/** A judgement as rows for the store, and those rows as records. */

export const isoTime = (seconds: number): string => `${new Date(seconds * 1000).toISOString().slice(0, 19)}Z`;

export function* verdictRows({ facts, reach, verdictTable, timeline }: Analysis): Generator<VerdictRow> {
  const vanished = new Set(timeline.vanished);
  for (let id = 0; id < facts.size; id++) {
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
      ];
    }
    if (!verdict) continue;
    const warnings = verdictTable.warnings(id);
    yield [
      id,
      verdict,
      verdictTable.detail(id),
      reach.orphan[id] ? null : (reach.depth[id] as number),
      reach.referrer[id] === NONE ? null : (reach.referrer[id] as UrlId),
      reach.inlinks[id] as number,
      timeline.lastmod[id] || null,
      timeline.source(id),
      verdictTable.standIns.get(id) ?? null,
      reach.orphan[id] ? 1 : 0,
      timeline.changes.get(id) ?? null,
      warnings ? JSON.stringify(warnings) : null,
    ];
  }
}

/** Every link to a dead URL, or to a redirect that ends at one. */
export function* deadLinks({ facts, reach, verdictTable }: Analysis): Generator<[id: UrlId, referrer: UrlId]> {
  const dead = new Uint8Array(facts.size);
  for (const id of reach.order) {
    if (isDead(verdictTable.verdict(verdictTable.verdict(id) === 'redirect' ? reach.landing(id).id : id))) dead[id] = 1;
  }
  for (const id of dead.includes(1) ? reach.order : []) {
    const kind = reach.kind(id);
    if (kind !== 'redirect' && !isReadable(kind)) continue;
    const targets = new Set<UrlId>();
    for (const link of facts.links(id)) if (dead[linkId(link)]) targets.add(linkId(link));
    if (dead[facts.target[id] as UrlId]) targets.add(facts.target[id] as UrlId);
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
  };
}
