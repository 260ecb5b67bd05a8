import { Integers } from './integers.js';

const EMPTY = -1;

const viewOf = (bytes: Buffer): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/**
 * Numbers strings in the order in which they are added. It does a Map's job outside the heap, because V8 lets
 * garbage grow to several times what the heap holds: a million URLs in a Map cost up to 800 MB at the peak.
 */
export class StringTable {
  size = 0;
  /** All the strings end to end, in UTF-8. */
  #bytes: Buffer = Buffer.allocUnsafe(16);
  #view = viewOf(this.#bytes);
  /** Where each string starts, and where the next one will. */
  readonly #starts = new Integers();
  /** Open addressing: a hash and a number for each slot. */
  #slots = new Int32Array(8).fill(EMPTY);

  get(index: number): string {
    return this.#bytes.toString('utf8', this.#starts.at(index), this.#starts.at(index + 1));
  }

  /** Orders two strings by their bytes. */
  compare(a: number, b: number): number {
    const bytes = this.#bytes;
    const view = this.#view;
    const startA = this.#starts.at(a);
    const startB = this.#starts.at(b);
    const lengthA = this.#starts.at(a + 1) - startA;
    const lengthB = this.#starts.at(b + 1) - startB;
    const shared = Math.min(lengthA, lengthB);
    let offset = 0;
    while (offset + 4 <= shared && view.getInt32(startA + offset, true) === view.getInt32(startB + offset, true))
      offset += 4;
    for (; offset < shared; offset++) {
      const difference = (bytes[startA + offset] as number) - (bytes[startB + offset] as number);
      if (difference !== 0) return difference;
    }
    return lengthA - lengthB;
  }

  /** A string's number. One that is missing is added if `add` is set, and is otherwise undefined. */
  numberOf(text: string, add: boolean): number | undefined {
    // The text is written where it would be added, and compared from there.
    const start = this.#starts.at(this.size);
    const needed = start + text.length * 3;
    if (needed > this.#bytes.length) {
      const larger = Buffer.allocUnsafe(needed * 2);
      this.#bytes.copy(larger, 0, 0, start);
      this.#bytes = larger;
      this.#view = viewOf(larger);
    }
    const hash = this.#write(text, start);
    const slots = this.#slots;
    let slot = (hash << 1) & (slots.length - 1);
    for (; slots[slot + 1] !== EMPTY; slot = (slot + 2) & (slots.length - 1)) {
      if (slots[slot] === hash && this.compare(slots[slot + 1] as number, this.size) === 0) return slots[slot + 1];
    }
    if (!add) return undefined;
    slots[slot] = hash;
    slots[slot + 1] = this.size++;
    if (this.size * 3 > slots.length) this.#spread();
    return this.size - 1;
  }

  /** Returns the text's hash. */
  #write(text: string, start: number): number {
    const bytes = this.#bytes;
    let hash = 0x1505;
    let seen = 0;
    for (let index = 0; index < text.length; index++) {
      const code = text.charCodeAt(index);
      bytes[start + index] = code;
      seen |= code;
      hash = Math.imul(hash ^ code, 0x01000193);
    }
    this.#starts.set(this.size + 1, start + (seen < 128 ? text.length : bytes.write(text, start)));
    return hash ^ (hash >>> 15);
  }

  #spread(): void {
    const old = this.#slots;
    const slots = new Int32Array(old.length * 2).fill(EMPTY);
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === EMPTY) continue;
      let slot = ((old[from] as number) << 1) & (slots.length - 1);
      while (slots[slot + 1] !== EMPTY) slot = (slot + 2) & (slots.length - 1);
      slots[slot] = old[from] as number;
      slots[slot + 1] = old[from + 1] as number;
    }
    this.#slots = slots;
  }
}
