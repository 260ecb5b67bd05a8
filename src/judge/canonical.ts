import { MAX_REDIRECTS } from '../fetch/reply.js';
import { type Id, isReadable } from '../store/answer.js';
import { type Facts, NONE } from './facts.js';
import type { Home } from './home.js';
import type { Reach } from './reach.js';
import { isDead, type Rulings } from './rulings.js';

/** The page that a canonical comes to, or why it is ignored. */
export type Canonical = { standIn: Id } | { ignored: string };

/** Weighs a page's canonical. Undefined when it names none but itself. Dead URLs must have their verdicts already. */
export function weighCanonical(
  facts: Facts,
  reach: Reach,
  home: Home,
  rulings: Rulings,
  page: Id,
): Canonical | undefined {
  const named = facts.target[page] as Id;
  if (named === NONE || named === page || !facts.policy.obeys('canonical')) return undefined;
  const ignored = (why: string): Canonical => ({ ignored: `its canonical, ${facts.url(named)}, is ignored: ${why}` });
  const sendsHome = (from: Id, to: Id): boolean =>
    home.has(to) && !home.has(from) && facts.fingerprint[from] !== facts.fingerprint[to];
  const isUsable = (id: Id): boolean => !isDead(rulings.verdict(id)) && rulings.verdict(id) !== 'not-a-page';

  const first = reach.landing(named).id;
  if (!isUsable(named) || !isUsable(first)) return ignored('it leads to no live page');
  if (sendsHome(page, first)) return ignored('it sends different content to the home page');
  const passed = [page];
  for (let id = first; !passed.includes(id) && passed.length <= MAX_REDIRECTS; ) {
    passed.push(id);
    const onward = isReadable(reach.kind(id)) ? (facts.target[id] as Id) : NONE;
    const next = onward === NONE ? id : reach.landing(onward).id;
    if (next === id || !isUsable(next) || sendsHome(id, next)) return { standIn: id };
    id = next;
  }
  return ignored('it leads round in a loop');
}
