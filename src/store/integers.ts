/** A growing list of integers outside the heap. What was never set is 0, so a column of zeros takes no room. */
abstract class Column<Values extends Int32Array | Uint8Array> {
  length = 0;
  /** It starts small. If it first grew after V8 had optimised its users, they would all be compiled again. */
  #values = this.allocate(2);

  protected abstract allocate(size: number): Values;

  at(index: number): number {
    return index < this.#values.length ? (this.#values[index] as number) : 0;
  }

  set(index: number, value: number): void {
    if (index >= this.#values.length && value !== 0) this.#grow(index * 2);
    if (index < this.#values.length) this.#values[index] = value;
    if (index >= this.length) this.length = index + 1;
  }

  push(value: number): void {
    this.set(this.length, value);
  }

  /** The values, without a copy. */
  view(): Values {
    if (this.length > this.#values.length) this.#grow(this.length);
    return this.#values.subarray(0, this.length) as Values;
  }

  #grow(size: number): void {
    const larger = this.allocate(size);
    larger.set(this.#values);
    this.#values = larger;
  }
}

export class Integers extends Column<Int32Array> {
  protected allocate(size: number): Int32Array {
    return new Int32Array(size);
  }
}

/** For values from 0 to 255. */
export class Bytes extends Column<Uint8Array> {
  protected allocate(size: number): Uint8Array {
    return new Uint8Array(size);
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
  const copy = Buffer.from(integers.buffer);
  bytes.copy(copy);
  if (IS_BIG_ENDIAN) copy.swap32();
  return integers;
}
