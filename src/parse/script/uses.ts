import { isCaption, isEndpoint, type Shape } from './addresses.js';
import type { Expression, Group } from './expressions.js';
import * as names from './names.js';

/** Tells from where a text stands whether a visitor is sent to it. */

/** How far out a call can be and still take the text, as in `ajax({ pages: ['a.php'] })`. */
const MAX_GROUPS_OUT = 4;
const MAX_SIBLINGS = 12;

/** `moves` loads the address in the same window, and `opens` in another. */
export function navigationOf({ text, target, binding, group, index }: Expression): 'moves' | 'opens' | undefined {
  const whole = text.startsWith('?') ? target.replace(/\.search$/, '') : target;
  if (binding === 'assigned') return names.LOCATION.test(whole) ? 'moves' : undefined;
  if (binding || index > 0) return undefined;
  return names.MOVES.test(group.callee) ? 'moves' : names.OPENS.test(group.callee) ? 'opens' : undefined;
}

/** The function that a text is passed to, by itself or in an array or object. */
export function calleeOf({ group }: Expression): string {
  let at: Group | undefined = group;
  for (let steps = 0; at && at.type !== 'block' && steps < MAX_GROUPS_OUT; steps++, at = at.parent)
    if (at.type === 'call') return at.callee;
  return '';
}

export const isNamedAsNavigation = (callee: string): boolean =>
  names.NAMED_AS_NAVIGATION.test(callee.replace(/.*\./, ''));

export const requests = (callee: string): boolean => names.REQUESTS.test(callee) && !names.OPENS.test(callee);

/** Whether the script only requests a text, submits to it or compares it. */
export function isInternal(expression: Expression): boolean {
  const callee = calleeOf(expression);
  return (
    requests(callee) ||
    names.SUBMITS.test(callee) ||
    names.INSPECTS.test(callee) ||
    names.NOT_FOR_VISITORS.test(expression.target) ||
    siblingsOf(expression).some((text) => /^(?:GET|POST|PUT|PATCH|DELETE)$/i.test(text))
  );
}

function siblingsOf({ group }: Expression): string[] {
  return group.type === 'block' ? [] : group.texts.slice(0, MAX_SIBLINGS);
}

export interface Setting {
  /** The code is a handler or a `javascript:` URL, so a click runs it. */
  isControl: boolean;
  talksToServer: boolean;
}

/**
 * Whether a text that nothing visibly navigates to is likely a menu's address. The more a wrong guess could do, the
 * more evidence it needs: none for a file, and for a program or a path a caption beside it or a telling name.
 */
export function isMenuItem(expression: Expression, href: string, shape: Shape, setting: Setting): boolean {
  if (shape === 'file') return true;
  if (shape === 'word' || isEndpoint(href)) return false;
  const { target, binding, group } = expression;
  const hasCaption = siblingsOf(expression).some((text) => text !== expression.text && isCaption(text));
  if (names.LINK_NAME.test(target) || isNamedAsNavigation(group.callee)) return true;
  if (binding && binding !== 'element' && !(binding === 'property' && names.ADDRESS_NAME.test(target))) return false;
  // A menu's data stands outside all functions, where a bundle keeps nothing.
  if (shape === 'path') return hasCaption && !(setting.talksToServer && group.scope.parent);
  return hasCaption || setting.isControl || !setting.talksToServer;
}
