import { parametersOf } from '../../url/parameters.js';
import { isDated, turnsPage } from '../url-shape.js';
import { compareItems, type RoleRule } from './rule.js';

/** A page that differs from a listed one by a number, and lists other items. A larger page size lists the same ones too. */
export const pagination: RoleRule = ({ id, key, referrer }, site) => {
  const role = site.roles.of(referrer);
  const isListed =
    role === 'content' ||
    role === 'pagination' ||
    role === 'list' ||
    (role === 'thin' && site.roles.vouchers(referrer) > 0);
  if (!isListed) return undefined;
  const before = site.graph.key(referrer);
  if (!turnsPage(key, before) || isDated(key) !== isDated(before)) return undefined;
  const { added, dropped, shared } = compareItems(id, referrer, site);
  // Among many parameters a number is more likely a filter, so fewer items may be shared.
  const isSimple = parametersOf(key).length <= 2 && site.parentCount(key) < 2;
  const isOtherItems = added > 0 && (dropped > added / 2 || shared === 0);
  return isOtherItems && shared <= (isSimple ? added + dropped : added / 2) ? 'pagination' : undefined;
};
