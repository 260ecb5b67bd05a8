import { FLAG } from '../parse/facts.js';
import { stemOf } from '../rules/variants.js';
import { linkId, type UrlId } from '../store/fetch-record.js';
import type { Facts } from './facts.js';
import type { Home } from './home.js';
import type { Reach } from './reach.js';
import type { VerdictTable } from './rulings.js';

/** Rules on the pages that say "not found" with status 200. */
export function judgeSoft404s(facts: Facts, reach: Reach, home: Home, verdictTable: VerdictTable): void {
  const { run, store, policy } = facts;
  if (!policy.obeys('soft-404') || !run.reading.hasMissingPage) return;
  const first = store.urlTable.find(run.entrance.at(-1) ?? '/');
  const start = first === undefined ? undefined : reach.landing(first).id;
  const pages = reach.where((id) => reach.kind(id) === 'page');
  // Missing paths may be sent to a real page, such as a search form. It is real if the site links to it.
  const landing = store.urlTable.find(run.missingLanding ?? '');
  const names = new Set(
    landing === undefined
      ? []
      : reach.where((id) => reach.landing(id).id === landing && stemOf(facts.key(id)) === stemOf(facts.key(landing))),
  );
  const landingIsLinked =
    names.size > 0 && pages.some((id) => id !== landing && facts.links(id).some((link) => names.has(linkId(link))));
  const isStartVariant = (id: UrlId): boolean =>
    start !== undefined &&
    facts.fingerprint[id] === facts.fingerprint[start] &&
    stemOf(facts.key(id)) === stemOf(facts.key(start));
  const others = pages.filter((id) => !isStartVariant(id) && !home.has(id) && !(id === landing && landingIsLinked));
  const linked = others.filter((id) => !reach.orphan[id]);
  const allMatch = linked.length > 0 && linked.every((id) => facts.has(id, FLAG.likeMissing));
  for (const id of others) {
    if (facts.has(id, FLAG.likeMissing) && !allMatch) {
      verdictTable.rule(
        id,
        'soft-404',
        'it answers 200, but with the page that the site sends for a path that cannot exist',
      );
    } else if (facts.has(id, FLAG.likeMissing | FLAG.nearlyLikeMissing)) {
      verdictTable.warn(id, 'it resembles the page that the site sends for a path that cannot exist');
    }
  }
}
