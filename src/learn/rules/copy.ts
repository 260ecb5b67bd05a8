import { NONE } from '../../store/fetch-record.js';
import { addsHash, complexityOf, extendsUrl, isPlain, namesSamePage, stemOf } from '../url-shape.js';
import { compareItems, isWayOn, type RoleRule } from './rule.js';

/** A page with the same blocks and the same items as another. */
export const copy: RoleRule = (page, site) => {
  const { id, key, twin, borrowed } = page;
  if (twin === NONE) return undefined;
  const other = site.graph.key(twin);
  const isHomeAgain = twin === site.home && borrowed > 0 && !key.includes('?');
  if (isHomeAgain || (addsHash(key, other) && !site.templates.areSame(id, twin))) return ['copy', twin];
  const { added, dropped, count } = compareItems(id, twin, site);
  // A less plain form may add a link that says which form it is.
  const allowance = complexityOf(key) > complexityOf(other) && !extendsUrl(key, other) ? 1 : 0;
  const isOwnWayOn = count + allowance + borrowed === 0 && isWayOn(page, site);
  if (added > allowance || dropped > 0 || isOwnWayOn) return undefined;
  // Two offices may have the same page. A person named both, so both stay.
  const isRelated = stemOf(key) === stemOf(other) || namesSamePage(key, other) || extendsUrl(key, other);
  return [isRelated || !isPlain(key) || !isPlain(other) ? 'copy' : 'thin', twin];
};
