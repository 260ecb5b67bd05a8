const SLOTS = 4096;

function hashName(text: string, start: number, end: number): number {
  let hash = end - start;
  // Setting bit 5 lower-cases letters and leaves digits, colons and hyphens as they are.
  for (let index = start; index < end; index++) hash = (Math.imul(hash, 131) + (text.charCodeAt(index) | 32)) | 0;
  return hash;
}

/** Finds tag and attribute names where they stand in a page. Slicing each one out would cost more than tokenizing. */
export class NameTable<Value> {
  readonly #hashes = new Int32Array(SLOTS);
  readonly #values: (Value | undefined)[] = new Array(SLOTS).fill(undefined);

  constructor(entries: Iterable<readonly [name: string, value: Value]>) {
    for (const [name, value] of entries) {
      const hash = hashName(name, 0, name.length);
      const slot = this.#slot(hash);
      this.#hashes[slot] = hash;
      this.#values[slot] = value;
    }
  }

  find(text: string, start: number, end: number): Value | undefined {
    return this.#values[this.#slot(hashName(text, start, end))];
  }

  #slot(hash: number): number {
    let slot = hash & (SLOTS - 1);
    while (this.#hashes[slot] !== hash && this.#hashes[slot] !== 0) slot = (slot + 1) & (SLOTS - 1);
    return slot;
  }
}
