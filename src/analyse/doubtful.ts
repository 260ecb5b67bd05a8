import { LINK } from '../parse/link-kind.js';
import { formOf } from '../rules/variants.js';
import { linkId, linkKind, type UrlId } from '../store/fetch-record.js';
import { type Facts, NONE } from './facts.js';
import { type Reach, WAY } from './reach.js';

/**
 * The URLs with a query that only nofollow links lead to, directly or through others of their kind.
 * One that names itself as canonical, or has the form of a URL reached normally, is not among them.
 */
export function findDoubtful(facts: Facts, reach: Reach): Set<UrlId> {
  if (!reach.hasNofollowLinks) return new Set();
  const followed = [...reach.order].filter((id) => reach.way[id] === WAY.followed && !reach.refusals[id]);
  const doubtful = new Set(followed.filter((id) => facts.key(id).includes('?') && reach.referrer[id] !== NONE));
  const usualForms = new Set<string>();
  const trust = (id: UrlId, trusted: UrlId[]): void => {
    if (!doubtful.delete(id)) return;
    usualForms.add(formOf(facts.key(id)));
    trusted.push(id);
  };
  let trusted = followed.filter((id) => !doubtful.has(id));
  for (const id of trusted) if (facts.key(id).includes('?')) usualForms.add(formOf(facts.key(id)));
  while (trusted.length > 0) {
    for (const id of trusted) {
      // Known URLs must not change what becomes of the pages that links lead to.
      const vouches = (link: UrlId): boolean => link !== id && reach.orphan[link] === reach.orphan[id];
      if (vouches(facts.target[id] as UrlId)) trust(facts.target[id] as UrlId, trusted);
      if (!reach.follows(id)) continue;
      for (const link of facts.links(id)) {
        if (facts.policy.kindOf(linkKind(link)) === LINK.plain && vouches(linkId(link))) trust(linkId(link), trusted);
      }
    }
    trusted = [...doubtful].filter((id) => facts.target[id] === id || usualForms.has(formOf(facts.key(id))));
    for (const id of trusted) doubtful.delete(id);
  }
  return doubtful;
}
