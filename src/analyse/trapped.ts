import { LINK } from '../parse/link-kind.js';
import { type Cut, covers, isUnlistable, type Step, shows, type Trail, Trails } from '../rules/traps.js';
import { isReadable, linkId, linkKind, type UrlId } from '../store/fetch-record.js';
import { type Facts, NONE } from './facts.js';
import { type Reach, WAY } from './reach.js';

/**
 * The cut that each trapped URL belongs to. Signs are read again here, nearest page first, and a page that was
 * fetched before the cut fell fares as one that was not. So the result does not depend on timing.
 */
export function findTrapped(facts: Facts, reach: Reach, doubtful: ReadonlySet<UrlId>): Map<UrlId, Cut> {
  const trapped = new Map<UrlId, Cut>();
  const cuts = facts.policy.obeys('traps') ? facts.run.cuts : [];
  if (cuts.length === 0) return trapped;
  const trails = new Trails();
  const trailOf: (Trail | undefined)[] = new Array(facts.size).fill(undefined);
  for (const id of reach.order) {
    if (reach.way[id] !== WAY.followed || reach.refusals[id]) continue;
    const before = trailOf[reach.referrer[id] as UrlId];
    const trail = isReadable(reach.kind(id))
      ? trails.follow(before, stepOf(facts, reach, id, doubtful.has(id)))
      : undefined;
    trailOf[id] = trail ?? before;
    const cut = cuts.find((cut) => (trail ? shows(cut, trail) : !reach.kind(id) && covers(cut, facts.key(id))));
    if (cut && before) trapped.set(id, cut);
  }
  for (const id of reach.order) if (reach.follows(id) && !reach.orphan[id]) freeLinkedFromOutside(facts, id, trapped);
  return trapped;
}

function stepOf(facts: Facts, reach: Reach, id: UrlId, doubtful: boolean): Step {
  const { policy } = facts;
  const links = reach.follows(id) ? Array.from(facts.links(id)) : [];
  const isUnseen = (link: number): boolean =>
    reach.referrer[linkId(link)] === id &&
    !reach.refusals[linkId(link)] &&
    policy.kindOf(linkKind(link)) === LINK.plain;
  const target = facts.target[id];
  return {
    key: facts.key(id),
    fingerprint: facts.fingerprint[id] as number,
    shapes: facts.store.shapes(id),
    unlistable: doubtful || isUnlistable(policy, facts.flags[id] as number, target !== NONE && target !== id),
    doubtful,
    links: () => links.map((link) => facts.key(linkId(link))),
    unseen: links.filter(isUnseen).map((link) => facts.key(linkId(link))),
  };
}

/** A fetched page that something outside its cut links to is a page of the site. */
function freeLinkedFromOutside(facts: Facts, id: UrlId, trapped: Map<UrlId, Cut>): void {
  for (const link of facts.links(id)) {
    const cut = trapped.get(linkId(link));
    if (cut && cut.sign !== 'views' && facts.kind(linkId(link)) && !covers(cut, facts.key(id)))
      trapped.delete(linkId(link));
  }
}
