import { UNITS, type UnitReader } from './html/text-buffer.js';
import { feed, type Passage, passageOf } from './passage.js';

/** A running 53-bit hash of text that ignores white space, so that re-indenting a page changes nothing. */
export class TextHash implements UnitReader {
  /** How many characters counted. */
  length = 0;
  #low = 0x1505;
  #high = 0x2f6b;

  get value(): number {
    return (this.#high >>> 11) * 2 ** 32 + (this.#low >>> 0);
  }

  addUnits(first: number, length: number): void {
    let low = this.#low;
    let high = this.#high;
    let count = 0;
    for (let index = first; index < first + length; index++) {
      const code = UNITS[index] as number;
      // All ones for a character that counts, else zero. A branch here would be mispredicted at every word.
      const counts = (32 - code) >> 31;
      low = Math.imul(low ^ (code & counts), (0x01000192 & counts) | 1);
      high = (Math.imul(high, (0x5bd1e994 & counts) | 1) + (code & counts)) | 0;
      count = (count - counts) | 0;
    }
    this.#low = low;
    this.#high = high;
    this.length += count;
  }
}

/** 32 bits of the same hash. */
export const hashPassage = (passage: Passage): number => feed(new TextHash(), passage).value | 0;

export const hashOf = (text: string): number => hashPassage(passageOf(text));
