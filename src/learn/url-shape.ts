import { unescaped } from '../url/escapes.js';
import { nameAndValue, parameterNames, parametersOf, pathOf } from '../url/parameters.js';

/** What can be told from how URLs are spelt. */

const INDEX_FILE = /\/(?:index|default)\.[a-z]\w{1,4}(?=\/|$)/;
const PAGE_EXTENSION = /\.(?:s?html?|xhtml|php\d?|aspx?|jsp|cfm|cgi|pl)$/;
const HASH = /(?<![a-z\d])(?=[a-f]*\d)[\da-f]{7,}(?![a-z\d])/gi;
const YEAR = '(?:19|2[01])\\d\\d';
const DATE = new RegExp(
  `(?<![a-z\\d])(?:${YEAR}(?:[-/_,.]|%2F|&\\w+=)?(?:0?[1-9]|1[0-2])(?:[0-3]\\d)?|\\d\\d?(?:[-/.]|%2F|&\\w+=)${YEAR})(?![a-z\\d])|=${YEAR}$`,
  'i',
);

/** A Unix time that names a day is a midnight somewhere. */
const UNIX_TIME = /[=/_,]-?(\d{8,10})(?:000)?(?![a-z\d])/i;
const QUARTER_HOUR = 900;

/** What a URL shares with its other spellings: the path without case, index file, extension or spare slashes. */
export function stemOf(key: string): string {
  const path = pathOf(key).toLowerCase().replace(INDEX_FILE, '').replace(PAGE_EXTENSION, '');
  return path.replace(/^\/+|\/+$|\/(?=\/)/g, '');
}

/** The names and numbers that a URL is made of. With `named`, a number in the query keeps its parameter's name. */
export function termsOf(key: string, named = false): string[] {
  const values = parametersOf(key).flatMap((parameter) => {
    const [name, value] = nameAndValue(parameter);
    const terms = unescaped(parameter.includes('=') ? value : name).split(/[,+ /|?&=]/);
    return named ? terms.map((term) => (/^\d+$/.test(term) ? `${name.replace(/%5B.*/, '')}=${term}` : term)) : terms;
  });
  return [...unescaped(stemOf(key)).split(/[/,_+;]/), ...values].filter(Boolean).map((term) => term.toLowerCase());
}

/** The terms that `key` has beyond those of `base`. Undefined unless it has all of those. */
export function termsBeyond(key: string, base: string): string[] | undefined {
  const rest = termsOf(key);
  for (const term of termsOf(base)) {
    const index = rest.indexOf(term);
    if (index < 0) return undefined;
    rest.splice(index, 1);
  }
  return rest;
}

/** A URL's script, or else its first folder, as a pattern: `/forum.php?*` or `/wiki/*`. */
export const sectionPattern = (key: string): string =>
  key.includes('?') ? `${pathOf(key)}?*` : key.replace(/(?<=^\/[^/]*\/).*/, '*');

/** Whether two URLs start with the same script or folder, however it is spelt. */
export const areNeighbours = (a: string, b: string): boolean =>
  stemOf(a).split('/', 1)[0] === stemOf(b).split('/', 1)[0];

/** Whether `key` is `base` with something added: a parameter, a value in a list or a deeper folder. */
export const extendsUrl = (key: string, base: string): boolean =>
  areNeighbours(key, base) && (termsBeyond(key, base)?.length ?? 0) > 0;

/** Whether `key` holds what names the page at `base`, as the URLs of its other views do. */
export function namesSamePage(key: string, base: string): boolean {
  const name = termsOf(base).at(-1);
  return name === undefined ? stemOf(key) === '' : termsOf(key).includes(name);
}

/** Whether `key` differs from `before` only by a page number or an offset. */
export function turnsPage(key: string, before: string): boolean {
  const added = termsBeyond(key, before);
  if (added)
    return (
      !/(,|%2C)\d+(&|$)/.test(key.slice(pathOf(key).length)) &&
      added.length <= 2 &&
      /\d/.test(added.at(-1) ?? '') &&
      areNeighbours(key, before)
    );
  const [parts, others] = [key.split(/(\d+)/), before.split(/(\d+)/)];
  const changed = parts.filter((part, index) => part !== others[index]);
  return parts.length === others.length && changed.length === 1 && /^\d+$/.test(changed[0] as string);
}

/** A URL of words alone was named by a person. */
export const isPlain = (key: string): boolean => !/[?\d;]/.test(key.includes('%') ? unescaped(key) : key);

export function isDated(key: string): boolean {
  // The date in a way back is another page's.
  const own = key.replace(/=(?:%2F|\/)[^&]*/gi, '=');
  return DATE.test(own) || Number(UNIX_TIME.exec(own)?.[1]) % QUARTER_HOUR === 0;
}

export const numbersOf = (key: string): number[] => (key.match(/\d+/g) ?? []).map(Number);

export function maskNumbers(text: string): string {
  const masked = text.replace(HASH, '#');
  return masked.includes('%')
    ? masked.replace(/(%[\dA-F]{2})|\d+/g, (_, escaped) => escaped ?? '#')
    : masked.replace(/\d+/g, '#');
}

/** Lower is plainer. A query counts once more than its parameters, and a hash counts double. */
export function complexityOf(key: string): number {
  const parts = key.replace(INDEX_FILE, '').match(/[/?&;,](?![/?]|$)|%2C/g)?.length ?? 0;
  return parts + Number(key.includes('?')) + 2 * hashCount(key);
}

const capitals = (key: string): number => key.replace(/[^A-Z]/g, '').length;

/** Digits alone may be a number or a date, so `hashesOf` leaves them out. `hashCount` does not. */
export const hashesOf = (key: string): string[] => key.match(HASH)?.filter((hash) => /[a-f]/i.test(hash)) ?? [];
export const hashCount = (key: string): number => key.match(HASH)?.length ?? 0;

/** Whether two URLs have a hash in common, though one may abbreviate it. */
export const shareHash = (a: string, b: string): boolean =>
  hashesOf(a).some((one) => hashesOf(b).some((other) => one.startsWith(other) || other.startsWith(one)));

/** Whether `key` may be the page at `base` as it was at some commit: it has a hash more, or one in place of a branch. */
export function addsHash(key: string, base: string): boolean {
  if (hashCount(key) <= hashCount(base) || !areNeighbours(key, base)) return false;
  const [terms, others] = [termsOf(key), termsOf(base)];
  const missing = others.filter((term) => !terms.includes(term));
  const isBranch = missing.length === 1 && !/^\d+$/.test(missing[0] as string) && terms.length === others.length;
  return (missing.length === 0 || isBranch) && others.length > 1;
}

/** Whether `key` is a plainer way to write the URL `other`. */
export function isPlainerForm(key: string, other: string): boolean {
  const added = termsBeyond(other, key);
  const isRespelling = parametersOf(key).every((one) => parametersOf(other.toLowerCase()).includes(one.toLowerCase()));
  if (added?.length === 0) return isRespelling && (key.length - other.length || capitals(key) - capitals(other)) < 0;
  return (
    addsHash(other, key) ||
    (added !== undefined &&
      areNeighbours(key, other) &&
      parameterNames(key).every((name) => parameterNames(other).includes(name)))
  );
}
