import { FLAG } from '../../parse/facts.js';
import { NONE } from '../../store/fetch-record.js';
import { isPlain } from '../url-shape.js';
import type { RoleRule } from './rule.js';

/** A login wall may explain itself in this many words. */
const MAX_WALL_WORDS = 40;

/** A login form in a page's place, or a form that is the same under many URLs. */
export const form: RoleRule = ({ id, key, prose, twin, isRedirectedTo }, site) => {
  const has = (flag: number): boolean => site.graph.hasFlag(id, flag) && !site.graph.hasFlag(site.home, flag);
  if (has(FLAG.passwordField) && prose <= MAX_WALL_WORDS && (isRedirectedTo || !isPlain(key))) return 'form';
  return twin !== NONE && has(FLAG.postForm) && !isPlain(key) && site.templates.areSame(id, twin)
    ? ['form', twin]
    : undefined;
};
