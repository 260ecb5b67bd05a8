/** A running 53-bit hash of text that ignores white space, so that re-indenting a page changes nothing. */
export class TextHash {
  #low = 0x1505;
  #high = 0x2f6b;

  /** Returns how many characters counted. */
  add(text: string, start = 0, end = text.length): number {
    let low = this.#low;
    let high = this.#high;
    let count = 0;
    for (let index = start; index < end; index++) {
      const code = text.charCodeAt(index);
      // All ones for a character that counts, else zero. A branch here would be mispredicted at every word.
      const counts = (32 - code) >> 31;
      low = Math.imul(low ^ (code & counts), (0x01000192 & counts) | 1);
      high = (Math.imul(high, (0x5bd1e994 & counts) | 1) + (code & counts)) | 0;
      count -= counts;
    }
    this.#low = low;
    this.#high = high;
    return count;
  }

  get value(): number {
    return (this.#high >>> 11) * 2 ** 32 + (this.#low >>> 0);
  }
}

/** 32 bits of the same hash, for one piece of text. */
export function hashOf(text: string): number {
  const hash = new TextHash();
  hash.add(text);
  return hash.value | 0;
}
