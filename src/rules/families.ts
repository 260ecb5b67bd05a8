import { unescaped } from '../page/shape.js';
import { CALENDAR_NAME } from '../page/wording.js';
import type { Address } from '../url/address.js';
import { nameAndValue, parametersOf, pathOf } from '../url/parameters.js';

/** An address with its numbers and month names masked. */
export function seriesOf(address: Address): string {
  return address.replace(/(%[\dA-F]{2})|(?<==)-\d+|\d+/g, (_, code) => code ?? '*').replace(CALENDAR_NAME, '*');
}

/** The same for the path alone. */
export const familyOf = (address: Address): string => seriesOf(pathOf(address));

function queryWords(address: Address): string[] {
  return unescaped(address.slice(pathOf(address).length)).match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** A test of whether a link's query repeats all of this address's query. */
export function repeatsQueryOf(address: Address): (link: Address) => boolean {
  const words = queryWords(address);
  return (link) => {
    const others = new Set(queryWords(link));
    return words.every((word) => others.has(word));
  };
}

/** Whether `link` is `address` with more in its query: another parameter, a longer list or a nested return URL. */
export function extendsQuery(address: Address, link: Address): boolean {
  if (link.length <= address.length || !link.includes('?') || pathOf(link) !== pathOf(address)) return false;
  return queryWords(link).length > queryWords(address).length && repeatsQueryOf(address)(link);
}

/** The names of the parameters that a page's links add to, or lengthen in, its own query. */
export function extensionsOffered(address: Address, links: readonly Address[]): Set<string> {
  const names = new Set<string>();
  const own = parametersOf(address);
  for (const link of links) {
    if (!extendsQuery(address, link)) continue;
    for (const parameter of parametersOf(link)) if (!own.includes(parameter)) names.add(nameAndValue(parameter)[0]);
    // Callers ask only whether there are none, one or several.
    if (names.size > 1) break;
  }
  return names;
}

const NUMBER = /(?<!%[\dA-F]?)\d{1,15}/g;
const YEAR_FIRST = /^(19[7-9]\d|20\d\d)([01]\d([0-3]\d)?)?$/;

/**
 * Members of a series so far on that no real site has them. `first` is where the walk along the series
 * began, which shows which numbers move and which of them are years.
 */
export function farMembers(first: Address, current: Address): Address[] {
  const before = first.match(NUMBER) ?? [];
  const numbers = [...current.matchAll(NUMBER)].map(({ 0: digits, index }, at) => ({
    digits,
    index,
    moves: digits !== before[at],
    isDate: YEAR_FIRST.test(before[at] ?? ''),
  }));
  const moving = numbers.filter(({ moves }) => moves);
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
