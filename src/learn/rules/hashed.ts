import { NONE } from '../../store/fetch-record.js';
import { hashesOf, termsOf } from '../url-shape.js';
import type { RoleRule } from './rule.js';

/** Short and long forms of a hash agree in this many digits. */
const PREFIX_LENGTH = 7;

/** A hash that a real page introduces names an item, such as a commit. Any further URL with it is a view of something. */
export const hashed: RoleRule = ({ id, key, referrer, lender, titleOwner, isVouchedFor }, site) => {
  const [hash, ...others] = hashesOf(key).filter((one) => /[a-f]/i.test(one));
  if (hash === undefined || referrer === NONE || site.leadsOn(id)) return undefined;
  const isNew =
    others.length === 0 &&
    termsOf(key).at(-1) === hash.toLowerCase() &&
    !site.graph.key(referrer).includes(hash.slice(0, PREFIX_LENGTH));
  if (isNew && titleOwner === NONE) return isVouchedFor && !key.includes('?') ? 'content' : undefined;
  return ['view', [titleOwner, lender].find((one) => one !== NONE) ?? referrer];
};
