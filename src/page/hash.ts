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
      if (code <= 32) continue;
      low = Math.imul(low ^ code, 0x01000193);
      high = (Math.imul(high, 0x5bd1e995) + code) | 0;
      count++;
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
