import { MAX_REDIRECTS } from '../http/message.js';
import { isReadable, type UrlId } from '../store/fetch-record.js';
import { type Facts, NONE } from './facts.js';
import type { Home } from './home.js';
import type { Reach } from './reach.js';
import { isDead, type VerdictTable } from './rulings.js';

/** The page that a canonical comes to, or why it is ignored. */
export type Canonical = { standIn: UrlId } | { ignored: string };

/** Weighs a page's canonical. Undefined when it names none but itself. Dead URLs must have their verdicts already. */
export function weighCanonical(
  facts: Facts,
  reach: Reach,
  home: Home,
  verdictTable: VerdictTable,
  page: UrlId,
): Canonical | undefined {
  const named = facts.target[page] as UrlId;
  if (named === NONE || named === page || !facts.policy.obeys('canonical')) return undefined;
  const ignored = (why: string): Canonical => ({ ignored: `its canonical, ${facts.url(named)}, is ignored: ${why}` });
  const sendsHome = (from: UrlId, to: UrlId): boolean =>
    home.has(to) && !home.has(from) && facts.fingerprint[from] !== facts.fingerprint[to];
  const isUsable = (id: UrlId): boolean =>
    !isDead(verdictTable.verdict(id)) && verdictTable.verdict(id) !== 'not-a-page';

  const first = reach.landing(named).id;
  if (!isUsable(named) || !isUsable(first)) return ignored('it leads to no live page');
  if (sendsHome(page, first)) return ignored('it sends different content to the home page');
  const passed = [page];
  for (let id = first; !passed.includes(id) && passed.length <= MAX_REDIRECTS; ) {
    passed.push(id);
    const onward = isReadable(reach.kind(id)) ? (facts.target[id] as UrlId) : NONE;
    const next = onward === NONE ? id : reach.landing(onward).id;
    if (next === id || !isUsable(next) || sendsHome(id, next)) return { standIn: id };
    id = next;
  }
  return ignored('it leads round in a loop');
}
