/** A growing list of 32-bit integers outside the heap. What was never set is 0. */
export class Integers {
  length = 0;
  /** It starts small. If it first grew after V8 had optimised its users, they would all be compiled again. */
  #values = new Int32Array(2);

  at(index: number): number {
    return index < this.length ? (this.#values[index] as number) : 0;
  }

  set(index: number, value: number): void {
    if (index >= this.#values.length) {
      const larger = new Int32Array(index * 2);
      larger.set(this.#values);
      this.#values = larger;
    }
    this.#values[index] = value;
    if (index >= this.length) this.length = index + 1;
  }

  push(value: number): void {
    this.set(this.length, value);
  }

  /** The values, without a copy. */
  view(): Int32Array {
    return this.#values.subarray(0, this.length);
  }
}

const IS_BIG_ENDIAN = new Uint8Array(Uint16Array.of(1).buffer)[0] === 0;

/** Little-endian bytes, whatever the machine. */
export function packIntegers(integers: Int32Array | number[] | undefined): Buffer | null {
  if (integers === undefined) return null;
  const { buffer, byteOffset, byteLength } = Array.isArray(integers) ? new Int32Array(integers) : integers;
  const bytes = Buffer.from(buffer, byteOffset, byteLength);
  return IS_BIG_ENDIAN ? Buffer.from(bytes).swap32() : bytes;
}

export function unpackIntegers(bytes: Buffer): Int32Array {
  const integers = new Int32Array(bytes.length >> 2);
  for (let index = 0; index < integers.length; index++) integers[index] = bytes.readInt32LE(index * 4);
  return integers;
}
