import type { Signals, Source } from './reader.js';

/** A source without its body. Lists cross between threads in half the time that objects take. */
type Label = [address: string, end: number, xhtml: boolean, charset: string | undefined, signals: Signals | undefined];

/** Pages on their way to another thread, with their bodies end to end. */
export interface Parcel {
  /** The receiver gets it as a plain Uint8Array. */
  bytes: Buffer;
  labels: Label[];
}

export const sizeOf = ({ body }: Source<Buffer[]>): number => body.reduce((sum, { length }) => sum + length, 0);

export const usedBytes = ({ labels }: Parcel): number => labels.at(-1)?.[1] ?? 0;

export function pack(parcel: Parcel, { address, body, xhtml, charset, signals }: Source<Buffer[]>): void {
  let end = usedBytes(parcel);
  for (const piece of body) {
    // `set` and `copy` write to shared memory a byte at a time.
    parcel.bytes.fill(piece, end, end + piece.length);
    end += piece.length;
  }
  parcel.labels.push([address, end, xhtml, charset, signals]);
}

export function unpack({ bytes, labels }: Parcel): Source[] {
  let start = 0;
  return labels.map(([address, end, xhtml, charset, signals]) => {
    const body = bytes.subarray(start, end);
    start = end;
    return { address, body, xhtml, charset, signals };
  });
}
