import { NONE } from '../../store/fetch-record.js';
import { itemCount, type RoleRule } from './rule.js';

/** A page with nothing of its own that a real page links to is a list of others, such as a tag's, or a stub with a name. */
export const list: RoleRule = ({ id, isVouchedFor, title, titleOwner, borrowed }, site) => {
  const isStub = titleOwner === NONE && borrowed === 0;
  return isVouchedFor && (title === 'first' || isStub || itemCount(id, site) > 0) ? 'list' : undefined;
};
