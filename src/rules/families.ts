import { unescaped } from '../parse/shape.js';
import { CALENDAR_NAME } from '../parse/wording.js';
import type { UrlKey } from '../url/key.js';
import { nameAndValue, parametersOf, pathOf } from '../url/parameters.js';

/** An address with its numbers and month names masked. */
export function masked(key: UrlKey): string {
  return key.replace(/(%[\dA-F]{2})|(?<==)-\d+|\d+/g, (_, code) => code ?? '*').replace(CALENDAR_NAME, '*');
}

/** What the members of a series share. A final slash is left out, as links to it often redirect. */
export const seriesOf = (key: UrlKey): string => masked(key).replace(/(?<=.)\/(?=\?|$)/, '');

/** The masked path. */
export const familyOf = (key: UrlKey): string => masked(pathOf(key));

function queryWords(key: UrlKey): string[] {
  return unescaped(key.slice(pathOf(key).length)).match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** A test of whether a link's query repeats all of this address's query. */
export function repeatsQueryOf(key: UrlKey): (link: UrlKey) => boolean {
  const words = queryWords(key);
  return (link) => {
    const others = new Set(queryWords(link));
    return words.every((word) => others.has(word));
  };
}

/** Whether `link` is `address` with more in its query: another parameter, a longer list or a nested return URL. */
export function extendsQuery(key: UrlKey, link: UrlKey): boolean {
  if (link.length <= key.length || !link.includes('?') || pathOf(link) !== pathOf(key)) return false;
  return queryWords(link).length > queryWords(key).length && repeatsQueryOf(key)(link);
}

/** The names of the parameters that a page's links add to, or lengthen in, its own query. */
export function extensionsOffered(key: UrlKey, links: readonly UrlKey[]): Set<string> {
  const names = new Set<string>();
  const own = parametersOf(key);
  for (const link of links) {
    if (!extendsQuery(key, link)) continue;
    for (const parameter of parametersOf(link)) if (!own.includes(parameter)) names.add(nameAndValue(parameter)[0]);
    // Callers ask only whether there are none, one or several.
    if (names.size > 1) break;
  }
  return names;
}

const NUMBER = /(?<!%[\dA-F]?)\d{1,15}/g;
const YEAR_FIRST = /^(1[89]\d\d|2[0-2]\d\d)([01]\d([0-3]\d)?)?$/;

/**
 * Members of a series so far on that no real site has them. `first` is an earlier member on the
 * click path, which shows which numbers move and which of them are years.
 */
export function farMembers(first: UrlKey, current: UrlKey): UrlKey[] {
  const before = first.match(NUMBER) ?? [];
  const numbers = [...current.matchAll(NUMBER)].map(({ 0: digits, index }, at) => ({
    digits,
    index,
    moves: digits !== before[at],
    isDate: YEAR_FIRST.test(before[at] ?? ''),
  }));
  const moving = numbers.filter(({ moves }) => moves);
  // A count that runs down will end by itself.
  if (!numbers.some(({ isDate, digits }) => isDate || digits.length > 8) && direction(first, current) < 0) return [];
  // A hundred days may not leave the year.
  const onlyDays = moving.every(({ digits }) => Number(digits) <= 31);
  return (onlyDays ? numbers.filter(({ moves, isDate }) => moves || isDate) : moving)
    .sort((a, b) => Number(b.digits) - Number(a.digits))
    .slice(0, 2)
    .map(({ digits, index, isDate }) => {
      const far = isDate ? Number(digits) + 5000 * 10 ** (digits.length - 4) : Number(digits) * 2 + 1e8;
      return current.slice(0, index) + far + current.slice(index + digits.length);
    });
}

const numbersOf = (key: UrlKey): number[] => (key.match(NUMBER) ?? []).map(Number);

/** Whether the numbers rise (1) or fall (-1) from one address to another. The largest, such as a year, decides first. */
function direction(from: UrlKey, to: UrlKey): number {
  const targets = numbersOf(to);
  const steps = numbersOf(from).map((number, index) => ({
    size: Math.max(number, targets[index] ?? 0),
    step: (targets[index] ?? 0) - number,
  }));
  return Math.sign(steps.sort((a, b) => b.size - a.size).find(({ step }) => step !== 0)?.step ?? 0);
}

/**
 * Whether the far-off member's `link` goes on from there as the walk from `first` to `current` did.
 * The last page of a gallery, shown for any number, links only back.
 */
export function leadsOn(first: UrlKey, current: UrlKey, far: UrlKey, link: UrlKey): boolean {
  const [here, there, next] = [numbersOf(current), numbersOf(far), numbersOf(link)];
  const moved = there.findIndex((number, index) => number !== here[index]);
  const isNear =
    Math.abs((next[moved] ?? 0) - (there[moved] as number)) < Math.abs((next[moved] ?? 0) - (here[moved] as number));
  const namesAnotherMonth = seriesOf(link) !== seriesOf(far) || link.replace(CALENDAR_NAME, '') !== link;
  const onward = direction(far, link);
  return (
    next.length === there.length && isNear && (onward === 0 ? namesAnotherMonth : onward === direction(first, current))
  );
}
