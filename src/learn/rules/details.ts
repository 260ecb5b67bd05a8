import { NONE } from '../../store/fetch-record.js';
import { areNeighbours, isPlain } from '../url-shape.js';
import type { RoleRule } from './rule.js';

/** With this many new runs of words, a page is more than the excerpt that another page has of it. */
const NEW_PHRASES = 4;

/** A page without prose is real if it has a few words, a figure or a title of its own. */
export const details: RoleRule = (page, site) => {
  const { id, key, referrer, isVouchedFor } = page;
  if (page.details + page.prose > 0 || (page.titleOwner === NONE && page.changes >= NEW_PHRASES)) return 'content';
  const isNewKind =
    referrer === NONE || (!site.templates.areSame(id, referrer) && !areNeighbours(key, site.graph.key(referrer)));
  const standsApart = isNewKind || page.teasers > 0;
  // A hub that a person named, and a page that the server stores, are real though they have only links or a number.
  const isHub = isVouchedFor && standsApart && isPlain(key);
  const isRecord =
    site.templates.of(id).source === 'stored' &&
    page.borrowed <= 2 &&
    page.twin === NONE &&
    site.extensions.parentCount(key) < 2;
  return isHub || isRecord || (page.title === 'own' && (isVouchedFor || standsApart)) ? 'content' : undefined;
};
