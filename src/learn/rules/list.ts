import { itemCount, type RoleRule } from './rule.js';

/** A page with nothing of its own that a real page links to is a list of others, such as a tag's. */
export const list: RoleRule = ({ id, isVouchedFor, title }, site) =>
  isVouchedFor && (title === 'first' || itemCount(id, site) > 0) ? 'list' : undefined;
