import { UNITS, type UnitReader } from './html/text-buffer.js';
import { feed, type Passage, passageOf } from './passage.js';

const MONTHS = 'january february march april may june july august september october november december';
const WEEKDAYS = 'monday tuesday wednesday thursday friday saturday sunday';
const CALENDAR_NAMES = `${MONTHS} ${WEEKDAYS}`.split(' ').flatMap((name) => [name, name.slice(0, 3)]);

/** Matches the name of a month or weekday, whole or in three letters. */
export const CALENDAR_NAME = new RegExp(`(?<![a-z])(?:${CALENDAR_NAMES.join('|')})(?![a-z])`, 'gi');

export const mix = (hash: number, value: number): number => Math.imul(hash ^ value, 0x01000193);

const [LETTER, DIGIT, WIDE] = [1, 2, 4];
const KINDS = Uint8Array.from({ length: 192 }, (_, code) => {
  const character = String.fromCharCode(code);
  return /[a-z]/i.test(character) ? LETTER : /\d/.test(character) ? DIGIT : 0;
});
const kindOf = (code: number): number => (code < 192 ? (KINDS[code] as number) : WIDE);

/** Words, by their hashes. Most words are in no mask, and one look at `#maybe` shows that. */
class Mask {
  readonly words: number[];
  readonly #maybe: Int32Array;

  constructor(inherited?: Mask) {
    this.words = inherited ? [...inherited.words] : [];
    this.#maybe = inherited ? inherited.#maybe.slice() : new Int32Array(16);
  }

  add(word: number): void {
    this.words.push(word);
    (this.#maybe[word >>> 28] as number) |= 1 << (word >>> 23);
  }

  has(word: number): boolean {
    return ((this.#maybe[word >>> 28] as number) & (1 << (word >>> 23))) !== 0 && this.words.includes(word);
  }
}

/** A running hash of words, any of which may lie across two pieces of text. */
class Words implements UnitReader {
  readonly #mask: Mask;
  readonly #learns: boolean;
  #hash = 0;
  /** The hash of the unfinished word, and the kinds of character in it. */
  #word = 0;
  #kinds = 0;

  constructor(mask: Mask, learns: boolean) {
    this.#mask = mask;
    this.#learns = learns;
  }

  addUnits(first: number, length: number): void {
    let word = this.#word;
    let kinds = this.#kinds;
    for (let index = first; index < first + length; index++) {
      const code = UNITS[index] as number;
      const kind = kindOf(code);
      if (kind === 0 || (kind ^ kinds) >= WIDE) {
        this.#finish(word, kinds);
        word = 0;
        kinds = 0;
        if (kind === 0) continue;
      }
      kinds |= kind;
      word = mix((word + 1) | 0, kind === WIDE ? code : code | 32);
    }
    this.#word = word;
    this.#kinds = kinds;
  }

  end(): number {
    this.#finish(this.#word, this.#kinds);
    return this.#hash;
  }

  #finish(word: number, kinds: number): void {
    if (kinds === 0 || kinds & DIGIT) return;
    if (this.#learns) this.#mask.add(word);
    else if (!this.#mask.has(word)) this.#hash = mix((this.#hash + 1) | 0, word);
  }
}

/**
 * Hashes the words of a text, leaving out those that hold a digit and those in the mask; `learn` adds them all to it.
 * A change of script also parts words, since Chinese and Japanese put no space around a number.
 */
export const hashWords = (passage: Passage, mask: Mask, learn = false): number =>
  feed(new Words(mask, learn), passage).end();

function learnt(text: string, inherited?: Mask): Mask {
  const mask = new Mask(inherited);
  hashWords(passageOf(text), mask, true);
  return mask;
}

/** "amp" is how a page echoes the & of its own URL. */
const ALWAYS_MASKED = learnt(`${CALENDAR_NAMES.join(' ')} amp`);

/** The usual mask, and the words of `text` too. */
export const maskOf = (text: string): Mask => learnt(text, ALWAYS_MASKED);

/** The hash of a text's words alone: two texts that share it differ only in numbers, tokens and dates. */
export const wordingOf = (passage: Passage): number => hashWords(passage, ALWAYS_MASKED);
