import type { Signals, Source } from './reader.js';

/** Most parcels are of this size, so that they can be used again. New memory costs more than the copy into it. */
export const PARCEL_BYTES = 256 * 1024;

/** A source without its body. Lists cross between threads in half the time that objects take. */
type Label = [address: string, end: number, xhtml: boolean, charset: string | undefined, signals: Signals | undefined];

/** Pages on their way to another thread, with their bodies in one buffer that is handed over without a copy. */
export interface Parcel {
  bytes: Uint8Array<ArrayBuffer>;
  labels: Label[];
}

export const sizeOf = ({ body }: Source<Buffer[]>): number => body.reduce((sum, { length }) => sum + length, 0);

export const usedBytes = ({ labels }: Parcel): number => labels.at(-1)?.[1] ?? 0;

export function pack(parcel: Parcel, { address, body, xhtml, charset, signals }: Source<Buffer[]>): void {
  let end = usedBytes(parcel);
  for (const piece of body) {
    parcel.bytes.set(piece, end);
    end += piece.length;
  }
  parcel.labels.push([address, end, xhtml, charset, signals]);
}

export function* unpack({ bytes, labels }: Parcel): Generator<Source> {
  let start = 0;
  for (const [address, end, xhtml, charset, signals] of labels) {
    yield { address, body: bytes.subarray(start, end), xhtml, charset, signals };
    start = end;
  }
}
