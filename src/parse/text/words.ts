import { BUFFER_LENGTH, TextBuffer, UNITS, type UnitReader } from './buffer.js';

export const mix = (hash: number, value: number): number =>
  Math.imul(((hash << 5) | (hash >>> 27)) ^ value, 0x2c1b3c6d);

export function hashOf(text: string): number {
  let hash = 1;
  for (let index = 0; index < text.length; index++) hash = mix(hash, text.charCodeAt(index));
  return hash;
}

/** What a word is made of, as bits. */
export const LETTERS = 2;
export const DIGITS = 4;
/** The name or number of a character reference such as `&nbsp;`, which is left as written. */
export const REFERENCE = 8;
/** No word, but a place where a link interrupts the text. */
export const GAP = 0;

/** The other traits of a character. A word takes on those of its own characters and of the two around it. */
const IN_WORD = 1;
const OPENS_REFERENCE = 8;
const CLOSES_REFERENCE = 16;

const SPACE = 32;
/** Latin, Greek and Cyrillic end here. */
const CASED_END = 0x530;
/** Punctuation and symbols lie between these. Above them are the scripts that put no space between words. */
const SYMBOLS_START = 0x2000;
const UNSPACED_START = 0x3040;
const PRIME = 0x01000193;
/** Words past this many in one block count only by their exact characters. */
export const MAX_WORDS = 16 * 1024;

/** Each character multiplies a word's hash and adds to it, so that digits alone make their number, and a space makes 0. */
const FACTORS = new Int32Array(UNSPACED_START);
const VALUES = new Uint16Array(UNSPACED_START);
const TRAITS = new Uint8Array(UNSPACED_START);

for (let code = 0; code < SYMBOLS_START; code++) {
  const character = code < CASED_END ? String.fromCharCode(code) : '';
  const isDigit = character >= '0' && character <= '9';
  if (code < 0xc0 ? !/[a-z\d]/i.test(character) : code === 0xd7 || code === 0xf7) continue;
  FACTORS[code] = isDigit ? 10 : 0x2c1b3c6d;
  VALUES[code] = isDigit ? Number(character) : character.toLowerCase().charCodeAt(0) || code;
  TRAITS[code] = IN_WORD | (isDigit ? DIGITS : LETTERS);
}
TRAITS['&'.charCodeAt(0)] = TRAITS['#'.charCodeAt(0)] = OPENS_REFERENCE;
TRAITS[';'.charCodeAt(0)] = CLOSES_REFERENCE;

/** Splits text into words without making strings of them. A word may lie across two pieces of text. */
export class WordScanner implements UnitReader {
  /** A running hash of every character but white space, and how many those were. */
  hash = 0;
  length = 0;
  /** How many words have ended since `clear`. */
  count = 0;
  readonly #words = new Int32Array(MAX_WORDS + BUFFER_LENGTH + 2);
  readonly #traits = new Uint8Array(MAX_WORDS + BUFFER_LENGTH + 2);

  clear(): void {
    this.hash = this.count = this.#words[0] = this.#traits[0] = 0;
  }

  /** A hash that ignores case. For a word of digits alone, it is the number itself. */
  word(index: number): number {
    const word = this.#words[index] as number;
    return (this.#traits[index] as number) & LETTERS ? Math.imul(word ^ (word >>> 15), 0x297a2d39) : word;
  }

  makeup(index: number): number {
    const traits = this.#traits[index] as number;
    return traits >= (OPENS_REFERENCE | CLOSES_REFERENCE) ? REFERENCE : traits & (LETTERS | DIGITS);
  }

  /** Where a word ends cannot be predicted, so masks stand in for branches. The open word is always the last in the list. */
  addUnits(first: number, size: number): void {
    const words = this.#words;
    const allTraits = this.#traits;
    let { hash, length, count } = this;
    let word = words[count] as number;
    let traits = allTraits[count] as number;
    for (let index = first; index < first + size; index++) {
      const code = UNITS[index] as number;
      const isShown = (SPACE - code) >> 31;
      hash = (Math.imul(hash, 1 + ((PRIME - 1) & isShown)) + (code & isShown)) | 0;
      length = (length - isShown) | 0;
      if (code >= UNSPACED_START) {
        words[count] = word;
        allTraits[count] = traits;
        count += traits & IN_WORD;
        words[count] = code;
        allTraits[count++] = LETTERS;
        word = traits = 0;
        continue;
      }
      const own = TRAITS[code] as number;
      words[count] = word;
      allTraits[count] = traits | (own & CLOSES_REFERENCE);
      count = (count + (traits & ~own & IN_WORD)) | 0;
      word = (Math.imul(word, FACTORS[code] as number) + (VALUES[code] as number)) | 0;
      traits = (traits & -(own & IN_WORD)) | (own & ~CLOSES_REFERENCE);
    }
    this.hash = hash;
    this.length = length;
    this.#open(count, word, traits);
  }

  endWord(): void {
    this.#open(this.count + ((this.#traits[this.count] as number) & IN_WORD), 0, 0);
  }

  addGap(): void {
    this.endWord();
    this.#open(this.count + 1, 0, 0);
  }

  #open(count: number, word: number, traits: number): void {
    this.count = Math.min(count, MAX_WORDS);
    this.#words[this.count] = word;
    this.#traits[this.count] = traits;
  }
}

const scanner = new WordScanner();

export function wordsOf(text: string): number[] {
  scanner.clear();
  new TextBuffer(text).feed(scanner, 0, text.length);
  scanner.endWord();
  const words: number[] = [];
  for (let index = 0; index < scanner.count; index++) words.push(scanner.word(index));
  return words;
}
