import { groupBy } from '../group.js';
import { byPlainness, parameterSet, stemOf } from '../rules/variants.js';
import type { UrlId } from '../store/fetch-record.js';
import type { Facts } from './facts.js';
import type { Reach } from './reach.js';
import type { VerdictTable } from './rulings.js';

/** Bounds the search among equal pages that share a parameter. Past it, a variant is listed and flagged. */
const MAX_COMPARED = 200;

/** Groups of listed pages with the same content. Sorting first spares a map entry for every unique page. */
function equalPages(facts: Facts, listed: Int32Array): Iterable<UrlId[]> {
  const fingerprintOf = (id: UrlId): number => facts.fingerprint[id] as number;
  const sorted = new Float64Array(listed.length).map((_, index) => fingerprintOf(listed[index] as UrlId)).sort();
  const shared = new Set(sorted.filter((fingerprint, index) => fingerprint !== 0 && fingerprint === sorted[index + 1]));
  return groupBy(
    listed.filter((id) => shared.has(fingerprintOf(id))),
    fingerprintOf,
  ).values();
}

/** Among equal pages with one stem, plainest first, merges each into one whose parameters it only adds to. */
function mergeVariants(facts: Facts, verdictTable: VerdictTable, ids: UrlId[]): void {
  const byAll = new Map<string, UrlId>();
  const byFirst = new Map<string, { id: UrlId; parameters: string[] }[]>();
  for (const id of ids) {
    const parameters = parameterSet(facts.key(id));
    const plainer =
      byAll.get('') ??
      byAll.get(parameters.join('&')) ??
      parameters
        .flatMap((one) => byFirst.get(one) ?? [])
        .find((kept) => kept.parameters.every((one) => parameters.includes(one)))?.id;
    if (plainer !== undefined) {
      verdictTable.rule(id, 'duplicate', `it has the same content as ${facts.url(plainer)}`);
      verdictTable.standIns.set(id, plainer);
      continue;
    }
    byAll.set(parameters.join('&'), id);
    const peers = byFirst.get(parameters[0] ?? '') ?? [];
    if (peers.length < MAX_COMPARED) byFirst.set(parameters[0] ?? '', [...peers, { id, parameters }]);
  }
}

/** Merges equal pages whose URLs are variants of each other, and flags the other equal ones. */
export function judgeDuplicates(facts: Facts, reach: Reach, verdictTable: VerdictTable): void {
  const listed = reach.where((id) => verdictTable.verdict(id) === 'listed');
  for (const group of equalPages(facts, listed)) {
    group.sort((a, b) => Number(reach.orphan[a]) - Number(reach.orphan[b]) || byPlainness(facts.key(a), facts.key(b)));
    for (const variants of groupBy(group, (id) => stemOf(facts.key(id))).values())
      if (variants.length > 1) mergeVariants(facts, verdictTable, variants);
    const [first, second, ...rest] = group.filter((id) => verdictTable.verdict(id) === 'listed');
    if (first === undefined || second === undefined) continue;
    verdictTable.warn(first, `it has the same content as ${facts.url(second)}`);
    const warning = `it has the same content as ${facts.url(first)}`;
    for (const id of [second, ...rest]) verdictTable.warn(id, warning);
  }
}
