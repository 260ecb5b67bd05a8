import { decodeHTML } from 'entities/decode';
import type { UrlKey } from '../url/key.js';
import type { Markup } from './html/markup.js';
import { joined } from './passage.js';
import { unescaped } from './shape.js';
import { wordingOf } from './wording.js';

/** How a site words the page that it sends, with status 200, for a path that does not exist. */
export interface MissingPage {
  /** The words that both samples have, each as often as they have it. */
  words: string[];
  /** How many words differ from one sample to the next, such as a reference number. */
  varying: number;
  /** The wording of each block, or null for one that differs between the samples. Absent if their number does. */
  layout?: (number | null)[];
  /** The length of its text. */
  length: number;
}

export interface Sample {
  key: UrlKey;
  markup: Markup;
}

/** A clock may read the same in both samples and differ a second later. */
const TIME = /\d\d?:\d\d(:\d\d)?|\d{1,4}\.\d{1,20} ?m?s(ec\w{0,4})?\b/g;
const NEAR_WORDS = 3;

const split = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/** Links and images count as words, so that a page with only a picture differs from an empty one. */
function wordsOf({ text, links, images, embeds }: Markup): string[] {
  const shown = decodeHTML(text.blocks.map(joined).join(' ')).replace(TIME, '');
  return split(unescaped([shown, ...links.keys(), ...images, ...embeds].join(' ')));
}

/** Takes `known` out of `words`, one for one. */
function subtract(words: readonly string[], known: readonly string[]): string[] {
  const counts = new Map<string, number>();
  for (const word of known) counts.set(word, (counts.get(word) ?? 0) + 1);
  return words.filter((word) => {
    const left = counts.get(word) ?? 0;
    counts.set(word, left - 1);
    return left <= 0;
  });
}

function withoutEcho(words: readonly string[], key: UrlKey): string[] {
  const echo = new Set(split(unescaped(key)));
  return words.filter((word) => !echo.has(word));
}

/** The wording of each of a page's blocks. */
export const layoutOf = ({ text }: Markup): number[] => text.blocks.map(wordingOf);

/** A rotating box leaves room for many other words, so they must then stand where the box does. */
function fitsLayout({ varying, layout }: MissingPage, markup: Markup): boolean {
  if (varying <= NEAR_WORDS) return true;
  const own = layoutOf(markup);
  return own.length === layout?.length && layout.every((wording, index) => wording === null || wording === own[index]);
}

export function learnMissingPage(first: Sample, second: Sample): MissingPage {
  const words = wordsOf(first.markup);
  const others = wordsOf(second.markup);
  const onlyFirst = subtract(words, others);
  const varying = Math.max(
    withoutEcho(onlyFirst, first.key).length,
    withoutEcho(subtract(others, words), second.key).length,
  );
  const [blocks, otherBlocks] = [layoutOf(first.markup), layoutOf(second.markup)];
  const [texts, otherTexts] = [first.markup.text.blocks.map(joined), second.markup.text.blocks.map(joined)];
  const isEcho = (index: number): boolean => texts[index] !== otherTexts[index];
  const layout =
    blocks.length === otherBlocks.length ? blocks.map((wording, index) => (isEcho(index) ? null : wording)) : undefined;
  return { words: subtract(words, onlyFirst), varying, layout, length: first.markup.text.length };
}

export function likenessTo(missing: MissingPage, { key, markup }: Sample): 'equal' | 'near' | undefined {
  if (markup.text.length > missing.length * 1.5 + key.length * 8 + 200) return undefined;
  const words = wordsOf(markup);
  const absent = subtract(missing.words, words).length;
  const extra = Math.max(0, withoutEcho(subtract(words, missing.words), key).length - missing.varying);
  if (!fitsLayout(missing, markup)) return undefined;
  if (absent + extra === 0) return 'equal';
  return absent + extra <= Math.min(NEAR_WORDS, missing.words.length / 4) ? 'near' : undefined;
}
