import type { Guess, Invocation, Template } from '../leads.js';
import { shapeOf } from './addresses.js';

/**
 * A template is a text with parts that are known only when the script runs. A control character stands for each.
 * Two kinds of part can be filled in: a function's parameter from a call, and a field's value from a select's options.
 */

export const HOLE = '\0';
export const CHOICE = '\u0001';
export const PARAMETERS = '\u0002\u0003\u0004\u0005\u0006\u0007';

/** A function that makes more addresses than this chooses between them, and most would be wrong. */
const MAX_BRANCHES = 4;
const PARTS = new RegExp(`[${HOLE}${CHOICE}${PARAMETERS}]`, 'g');

/** With HOLE for every kind of part. */
export const withHoles = (template: string): string => template.replace(PARTS, HOLE);

/** An unknown start is most often the site's root, unless a host name follows it. */
export const withoutRoot = (template: string): string => template.replace(/^\0(?=\/?[a-z])(?![\w-]+\.[\w.-]+\/)/i, '');

/** The addresses that a template gives with these arguments, and with each of these options. */
export function fill(template: string, args: readonly string[], choices: readonly string[] = []): string[] {
  const href = template.replace(PARTS, (part) =>
    PARAMETERS.includes(part) ? (args[PARAMETERS.indexOf(part)] ?? HOLE) : part,
  );
  const parts = href.split(CHOICE);
  const hrefs = parts.length === 2 ? choices.map((choice) => parts.join(choice)) : [href];
  // Two parts that each bring a slash would give a second name to every page behind the address.
  return hrefs.filter(shapeOf).map((one) => one.replace(/^([^?#]*?[^:/?#]\/)\/+/, '$1'));
}

/** Where a call leads, given the templates of the function that it calls. */
export function guessesOf({ name, args, choices, control, ...guess }: Invocation, templates: Template[]): Guess[] {
  const chosen = templates.filter(({ caseLabel }) => caseLabel !== undefined && args.includes(caseLabel));
  const branches = chosen.length > 0 ? chosen : templates.filter(({ caseLabel }) => caseLabel === undefined);
  return branches
    .slice(0, MAX_BRANCHES)
    .flatMap(({ text }) => fill(text, args, choices))
    .map((href) => ({ ...guess, href }));
}
