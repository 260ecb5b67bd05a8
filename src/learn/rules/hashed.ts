import { NONE } from '../../store/fetch-record.js';
import { hashesOf, shareHash, termsOf } from '../url-shape.js';
import type { RoleRule } from './rule.js';

/** A hash that a real page introduces names an item, such as a commit. Any further URL with it is a view of something. */
export const hashed: RoleRule = ({ id, key, referrer, lender, titleOwner, isVouchedFor }, site) => {
  const [hash, ...others] = hashesOf(key);
  if (hash === undefined || referrer === NONE || site.leadsOn(id)) return undefined;
  const isNew =
    others.length === 0 && termsOf(key).at(-1) === hash.toLowerCase() && !shareHash(key, site.graph.key(referrer));
  if (isNew && titleOwner === NONE) return isVouchedFor && !key.includes('?') ? 'content' : undefined;
  return ['view', [titleOwner, lender].find((one) => one !== NONE) ?? referrer];
};
