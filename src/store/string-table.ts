import { Integers } from './integers.js';

const EMPTY = -1;

const viewOf = (bytes: Buffer): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/**
 * Numbers strings in the order in which they are added. It does a Map's job outside the heap, because V8 lets
 * garbage grow to several times what the heap holds: a million URLs in a Map cost up to 800 MB at the peak.
 */
export class StringTable {
  size = 0;
  /** All the strings end to end, in UTF-8. What is being looked up is written after them. */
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
    return this.#compareWith(a, this.#starts.at(b), this.#starts.at(b + 1));
  }

  /** A string's number. One that is missing is added if `add` is set, and is otherwise undefined. */
  numberOf(text: string, add: boolean): number | undefined {
    const start = this.#starts.at(this.size);
    const number = this.#lookUp(start, this.#write(text, start), add);
    return number === EMPTY ? undefined : number;
  }

  /** The number of each string in a text, where each ends in `ending`. Those that are missing are added. */
  numbersOf(text: string, ending: string): number[] {
    const start = this.#starts.at(this.size);
    const isAscii = this.#write(text, start) === start + text.length;
    const numbers: number[] = [];
    for (let from = 0; from < text.length; ) {
      const to = text.indexOf(ending, from);
      const number = isAscii ? this.#lookUp(start + from, start + to, true) : this.numberOf(text.slice(from, to), true);
      numbers.push(number as number);
      from = to + 1;
    }
    return numbers;
  }

  /** Returns where the text ends. */
  #write(text: string, start: number): number {
    const needed = start + text.length * 3;
    if (needed > this.#bytes.length) {
      const larger = Buffer.allocUnsafe(needed * 2);
      this.#bytes.copy(larger, 0, 0, start);
      this.#bytes = larger;
      this.#view = viewOf(larger);
    }
    return start + this.#bytes.write(text, start);
  }

  #lookUp(start: number, end: number, add: boolean): number {
    const hash = this.#hash(start, end);
    const slots = this.#slots;
    let slot = (hash << 1) & (slots.length - 1);
    for (; slots[slot + 1] !== EMPTY; slot = (slot + 2) & (slots.length - 1)) {
      const number = slots[slot + 1] as number;
      if (slots[slot] === hash && this.#compareWith(number, start, end) === 0) return number;
    }
    if (!add) return EMPTY;
    const place = this.#starts.at(this.size);
    this.#bytes.copyWithin(place, start, end);
    slots[slot] = hash;
    slots[slot + 1] = this.size++;
    this.#starts.set(this.size, place + end - start);
    if (this.size * 3 > slots.length) this.#spread();
    return this.size - 1;
  }

  #hash(start: number, end: number): number {
    const view = this.#view;
    let hash = 0x1505;
    let at = start;
    for (; at + 4 <= end; at += 4) hash = Math.imul(hash ^ (hash >>> 15) ^ view.getInt32(at, true), 0x2c1b3c6d);
    for (; at < end; at++) hash = Math.imul(hash ^ view.getUint8(at), 0x2c1b3c6d);
    hash = Math.imul(hash ^ (hash >>> 15), 0x297a2d39);
    return hash ^ (hash >>> 15);
  }

  #compareWith(number: number, start: number, end: number): number {
    const view = this.#view;
    const own = this.#starts.at(number);
    const length = this.#starts.at(number + 1) - own;
    const shared = Math.min(length, end - start);
    let offset = 0;
    while (offset + 4 <= shared && view.getInt32(own + offset, true) === view.getInt32(start + offset, true))
      offset += 4;
    for (; offset < shared; offset++) {
      const difference = view.getUint8(own + offset) - view.getUint8(start + offset);
      if (difference !== 0) return difference;
    }
    return length - (end - start);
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
