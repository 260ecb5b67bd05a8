import { TextBuffer, UNITS, type UnitReader } from './buffer.js';

export const mix = (hash: number, value: number): number =>
  Math.imul(((hash << 5) | (hash >>> 27)) ^ value, 0x2c1b3c6d);

export function hashOf(text: string): number {
  let hash = 1;
  for (let index = 0; index < text.length; index++) hash = mix(hash, text.charCodeAt(index));
  return hash;
}

/** What a word is made of, as bits. */
export const LETTERS = 1;
export const DIGITS = 2;
/** The name or number of a character reference such as `&nbsp;`, which is left as written. */
export const REFERENCE = 4;

const [SPACE, HASH, AMPERSAND, SEMICOLON, ZERO, NINE] = [32, 35, 38, 59, 48, 57];
/** Latin, Greek and Cyrillic end here. */
const CASED_END = 0x530;
/** Punctuation and symbols lie between these. Above them are the scripts that put no space between words. */
const [SYMBOLS_START, UNSPACED_START] = [0x2000, 0x3040];

/** The lower case of each letter or digit, and 0 for anything else. */
const FOLDED = Uint16Array.from({ length: CASED_END }, (_, code) => {
  const isWordy = code < 0xc0 ? /[a-z\d]/i.test(String.fromCharCode(code)) : code !== 0xd7 && code !== 0xf7;
  return isWordy ? String.fromCharCode(code).toLowerCase().charCodeAt(0) : 0;
});

export interface WordListener {
  /** `word` is a hash that ignores case. For a word of digits alone, it is the number itself. */
  onWord(word: number, makeup: number): void;
}

/** Splits text into words without making strings of them. A word may lie across two pieces of text. */
export class WordScanner implements UnitReader {
  /** A running hash of every character but white space, and how many those were. */
  hash = 0;
  length = 0;
  readonly #listener: WordListener;
  #word = 0;
  #makeup = 0;
  #separator = 0;

  constructor(listener: WordListener) {
    this.#listener = listener;
  }

  addUnits(first: number, count: number): void {
    let { hash, length } = this;
    let word = this.#word;
    let makeup = this.#makeup;
    for (let index = first; index < first + count; index++) {
      const code = UNITS[index] as number;
      const folded = code < CASED_END ? (FOLDED[code] as number) : code < SYMBOLS_START ? code : 0;
      if (code > SPACE) {
        hash = (Math.imul(hash, 0x01000193) + code) | 0;
        length++;
      }
      if (folded > NINE) {
        word = mix(word, folded);
        makeup |= LETTERS;
      } else if (folded !== 0) {
        word = (Math.imul(word, 10) + folded - ZERO) | 0;
        makeup |= DIGITS;
      } else {
        if (makeup !== 0) {
          const isReference = code === SEMICOLON && (this.#separator === AMPERSAND || this.#separator === HASH);
          this.#listener.onWord(word, isReference ? REFERENCE : makeup);
          word = 0;
          makeup = 0;
        }
        this.#separator = code;
        if (code >= UNSPACED_START) this.#listener.onWord(mix(0, code), LETTERS);
      }
    }
    this.hash = hash;
    this.length = length;
    this.#word = word;
    this.#makeup = makeup;
  }

  endWord(): void {
    if (this.#makeup !== 0) this.#listener.onWord(this.#word, this.#makeup);
    this.#word = 0;
    this.#makeup = 0;
  }
}

/** A set of word hashes. Most words are not in it, and one look at `#maybe` shows that. */
export class WordSet implements WordListener {
  readonly #words: number[] = [];
  readonly #maybe = [0, 0, 0, 0, 0, 0, 0, 0];

  constructor(text = '') {
    const scanner = new WordScanner(this);
    new TextBuffer(text).feed(scanner, 0, text.length);
    scanner.endWord();
  }

  onWord(word: number): void {
    this.#words.push(word);
    (this.#maybe[word >>> 29] as number) |= 1 << (word >>> 24);
  }

  has(word: number): boolean {
    return ((this.#maybe[word >>> 29] as number) & (1 << (word >>> 24))) !== 0 && this.#words.includes(word);
  }
}
