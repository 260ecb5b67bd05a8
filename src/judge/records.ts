import { type Id, isReadable, linkId } from '../store/answer.js';
import type { JoinedRow, VerdictRow } from '../store/verdicts.js';
import type { Address, Addresses } from '../url/address.js';
import { NONE } from './facts.js';
import type { Judgement } from './judgement.js';
import type { Change, LastmodSource, UrlRecord, Verdict } from './record.js';
import { isDead } from './rulings.js';

/** A judgement as rows for the store, and those rows as records. */

export const isoTime = (seconds: number): string => `${new Date(seconds * 1000).toISOString().slice(0, 19)}Z`;

export function* verdictRows({ facts, reach, rulings, timeline }: Judgement): Generator<VerdictRow> {
  const vanished = new Set(timeline.vanished);
  for (let id = 0; id < facts.size; id++) {
    const verdict = rulings.verdict(id);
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
    const warnings = rulings.warnings(id);
    yield [
      id,
      verdict,
      rulings.detail(id),
      reach.orphan[id] ? null : (reach.depth[id] as number),
      reach.referrer[id] === NONE ? null : (reach.referrer[id] as Id),
      reach.inlinks[id] as number,
      timeline.lastmod[id] || null,
      timeline.source(id),
      rulings.standIns.get(id) ?? null,
      reach.orphan[id] ? 1 : 0,
      timeline.changes.get(id) ?? null,
      warnings ? JSON.stringify(warnings) : null,
    ];
  }
}

/** Every link to a dead URL, or to a redirect that ends at one. */
export function* deadLinks({ facts, reach, rulings }: Judgement): Generator<[id: Id, referrer: Id]> {
  const dead = new Uint8Array(facts.size);
  for (const id of reach.order) {
    if (isDead(rulings.verdict(rulings.verdict(id) === 'redirect' ? reach.landing(id).id : id))) dead[id] = 1;
  }
  for (const id of dead.includes(1) ? reach.order : []) {
    const kind = reach.kind(id);
    if (kind !== 'redirect' && !isReadable(kind)) continue;
    const targets = new Set<Id>();
    for (const link of facts.links(id)) if (dead[linkId(link)]) targets.add(linkId(link));
    if (dead[facts.target[id] as Id]) targets.add(facts.target[id] as Id);
    for (const target of targets) if (target !== id) yield [target, id];
  }
}

export function recordOf(row: JoinedRow, addresses: Addresses): UrlRecord {
  const [
    address,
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
  const url = (other: Address | null): string | null => other && addresses.url(other);
  return {
    url: addresses.url(address),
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
    linkedFrom: linkedFrom.sort().map((referrer) => addresses.url(referrer)),
  };
}
