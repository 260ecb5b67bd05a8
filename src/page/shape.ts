import { type Address, folderOf } from '../url/address.js';
import { pathOf } from '../url/parameters.js';
import { hashOf } from './hash.js';
import type { Markup } from './markup.js';

const MONTHS = 'january february march april may june july august september october november december';
const WEEKDAYS = 'monday tuesday wednesday thursday friday saturday sunday';
const CALENDAR_NAMES = `${MONTHS} ${WEEKDAYS}`.split(' ').flatMap((name) => [name, name.slice(0, 3)]);

/** Matches the name of a month or weekday, whole or in three letters. */
export const CALENDAR_NAME = new RegExp(`(?<![a-z])(?:${CALENDAR_NAMES.join('|')})(?![a-z])`, 'gi');

const mix = (hash: number, value: number): number => Math.imul(hash ^ value, 0x01000193);

/**
 * Hashes the words of a text, leaving out those that hold a digit and those in `masked`.
 * A change of script also parts words, since Chinese and Japanese put no space around a number.
 */
function hashWords(text: string, masked: ReadonlySet<number>, collected?: Set<number>): number {
  let hash = 0;
  let word = 0;
  let numeric = false;
  let wide = false;
  for (let index = 0; index <= text.length; index++) {
    const code = index < text.length ? text.charCodeAt(index) : 32;
    const lower = code | 32;
    const digit = code >= 48 && code <= 57;
    const inWord = digit || (lower >= 97 && lower <= 122) || code > 191;
    if (word !== 0 && (!inWord || wide !== code > 191)) {
      // Small integers are the quickest keys of a Set.
      const key = word >> 2;
      collected?.add(key);
      if (!numeric && !masked.has(key)) hash = mix(hash + 1, word);
      word = 0;
      numeric = false;
    }
    if (!inWord) continue;
    wide = code > 191;
    word = mix(word + 1, wide ? code : lower);
    numeric ||= digit;
  }
  return hash;
}

function wordsOf(text: string, words = new Set<number>()): Set<number> {
  hashWords(text, words, words);
  return words;
}

/** "amp" is how a page echoes the & of its own URL. */
const ALWAYS_MASKED = wordsOf(`${CALENDAR_NAMES.join(' ')} amp`);

/** An address as a page might echo it, with escapes undone however often they were applied. */
export function unescaped(address: Address): string {
  if (!address.includes('%')) return address;
  return address
    .replace(/%(?:25)+(?=[\dA-F]{2})/gi, '%')
    .replace(/(?:%[\dA-F]{2})+/gi, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString());
}

/** Whether a link leads below the page by a segment that its path already has, as sloppy relative links do. */
export function leadsIntoItself(address: Address, links: readonly Address[]): Address | undefined {
  const folder = folderOf(address);
  if (folder.length === 1) return undefined;
  return links.find((link) => {
    const end = link.indexOf('/', folder.length);
    if (end < 0 || !link.startsWith(folder)) return false;
    const added = pathOf(link).slice(folder.length).split('/');
    return added.some(
      (segment, index) => segment && (folder.includes(`/${segment}/`) || added.indexOf(segment) < index),
    );
  });
}

/** Whether an address could be one of endlessly many by its numbers or its query. */
export const couldBeOneOfMany = (address: Address): boolean => /[\d?]/.test(address);

/** A hash for each block and image, once the page's own URL, numbers and month names are masked. */
export function shapesOf(markup: Markup, address: Address): number[] {
  const echo = unescaped(address);
  const own = wordsOf(echo);
  const masked = { has: (word: number) => own.has(word) || ALWAYS_MASKED.has(word) } as ReadonlySet<number>;
  const shapes = new Set(markup.text.blocks.map(({ text }) => hashWords(text, masked)));
  const ownNumbers = markup.images.length ? echo.match(/\d+/g)?.map(Number) : undefined;
  for (const image of markup.images) {
    // Other numbers in an image's path make it another picture; in its query they are mostly counters.
    const path = pathOf(image).replace(/\d+/g, (digits) => (ownNumbers?.includes(Number(digits)) ? '' : digits));
    shapes.add(mix(hashOf(path), hashWords(image.slice(pathOf(image).length), masked)));
  }
  return [...shapes];
}

/** The hash of a text's words alone: two texts that share it differ only in numbers, tokens and dates. */
export const wordingOf = (text: string): number => hashWords(text, ALWAYS_MASKED);
