import { groupBy } from '../group.js';
import { byPlainness, parameterSet, stemOf } from '../rules/variants.js';
import type { Id } from '../store/answer.js';
import type { Facts } from './facts.js';
import type { Reach } from './reach.js';
import type { Rulings } from './rulings.js';

/** Bounds the search among equal pages that share a parameter. Past it, a variant is listed and flagged. */
const MAX_COMPARED = 200;

/** Groups of listed pages with the same content. Sorting first spares a map entry for every unique page. */
function equalPages(facts: Facts, listed: Int32Array): Iterable<Id[]> {
  const fingerprintOf = (id: Id): number => facts.fingerprint[id] as number;
  const sorted = new Float64Array(listed.length).map((_, index) => fingerprintOf(listed[index] as Id)).sort();
  const shared = new Set(sorted.filter((fingerprint, index) => fingerprint !== 0 && fingerprint === sorted[index + 1]));
  return groupBy(
    listed.filter((id) => shared.has(fingerprintOf(id))),
    fingerprintOf,
  ).values();
}

/** Among equal pages with one stem, plainest first, merges each into one whose parameters it only adds to. */
function mergeVariants(facts: Facts, rulings: Rulings, ids: Id[]): void {
  const byAll = new Map<string, Id>();
  const byFirst = new Map<string, { id: Id; parameters: string[] }[]>();
  for (const id of ids) {
    const parameters = parameterSet(facts.address(id));
    const plainer =
      byAll.get('') ??
      byAll.get(parameters.join('&')) ??
      parameters
        .flatMap((one) => byFirst.get(one) ?? [])
        .find((kept) => kept.parameters.every((one) => parameters.includes(one)))?.id;
    if (plainer !== undefined) {
      rulings.rule(id, 'duplicate', `it has the same content as ${facts.url(plainer)}`);
      rulings.standIns.set(id, plainer);
      continue;
    }
    byAll.set(parameters.join('&'), id);
    const peers = byFirst.get(parameters[0] ?? '') ?? [];
    if (peers.length < MAX_COMPARED) byFirst.set(parameters[0] ?? '', [...peers, { id, parameters }]);
  }
}

/** Merges equal pages whose URLs are variants of each other, and flags the other equal ones. */
export function judgeDuplicates(facts: Facts, reach: Reach, rulings: Rulings): void {
  const listed = reach.where((id) => rulings.verdict(id) === 'listed');
  for (const group of equalPages(facts, listed)) {
    group.sort(
      (a, b) => Number(reach.orphan[a]) - Number(reach.orphan[b]) || byPlainness(facts.address(a), facts.address(b)),
    );
    for (const variants of groupBy(group, (id) => stemOf(facts.address(id))).values())
      if (variants.length > 1) mergeVariants(facts, rulings, variants);
    const [first, second, ...rest] = group.filter((id) => rulings.verdict(id) === 'listed');
    if (first === undefined || second === undefined) continue;
    rulings.warn(first, `it has the same content as ${facts.url(second)}`);
    const warning = `it has the same content as ${facts.url(first)}`;
    for (const id of [second, ...rest]) rulings.warn(id, warning);
  }
}
