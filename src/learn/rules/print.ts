import { NONE } from '../../store/fetch-record.js';
import { namesSamePage } from '../url-shape.js';
import type { RoleRule } from './rule.js';

const PRINT = /(?<![a-z])print(?!ers?\b|s\b|ing)/i;

/** The one view that is also known by its name, since it often has text of its own: a notice, or a whole long thread. */
export const print: RoleRule = ({ id, key, referrer }, { graph, titles }) => {
  if (referrer === NONE || !PRINT.test(key)) return undefined;
  const from = graph.key(referrer);
  const isView =
    !/print/i.test(from) &&
    /\d|\/./.test(from) &&
    namesSamePage(key, from) &&
    titles.addition(id, referrer) !== 'words';
  return isView ? ['view', referrer] : undefined;
};
