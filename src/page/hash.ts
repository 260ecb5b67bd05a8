import { type Passage, passageOf } from './passage.js';
import { type Scroll, UNITS, WINDOW_LENGTH } from './window.js';

/** A running 53-bit hash of text that ignores white space, so that re-indenting a page changes nothing. */
export class TextHash {
  #low = 0x1505;
  #high = 0x2f6b;

  /** Returns how many characters counted. */
  add(scroll: Scroll, start: number, end: number): number {
    let count = 0;
    for (let from = start; from < end; from += WINDOW_LENGTH) {
      const to = Math.min(end, from + WINDOW_LENGTH);
      count += this.#addUnits(scroll.show(from, to), to - from);
    }
    return count;
  }

  get value(): number {
    return (this.#high >>> 11) * 2 ** 32 + (this.#low >>> 0);
  }

  #addUnits(first: number, length: number): number {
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
    return count;
  }
}

/** 32 bits of the same hash. */
export function hashPassage({ source, spans }: Passage): number {
  const hash = new TextHash();
  for (let index = 0; index < spans.length; index += 2)
    hash.add(source, spans[index] as number, spans[index + 1] as number);
  return hash.value | 0;
}

export const hashOf = (text: string): number => hashPassage(passageOf(text));
