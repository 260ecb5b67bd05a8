import type { UrlKey } from '../../url/key.js';
import type { Signals, Source } from '../parser.js';

/** A source without its body. Lists cross between threads in half the time that objects take. */
type Label = [key: UrlKey, end: number, xhtml: boolean, charset: string | undefined, signals: Signals | undefined];

/** Pages on their way to another thread, with their bodies end to end. */
export interface PageBatch {
  /** The receiver gets it as a plain Uint8Array. */
  bytes: Buffer;
  labels: Label[];
}

export const sizeOf = ({ body }: Source<Buffer[]>): number => body.reduce((sum, { length }) => sum + length, 0);

export const usedBytes = ({ labels }: PageBatch): number => labels.at(-1)?.[1] ?? 0;

export function pack(batch: PageBatch, { key, body, xhtml, charset, signals }: Source<Buffer[]>): void {
  let end = usedBytes(batch);
  for (const piece of body) {
    // `set` and `copy` write to shared memory a byte at a time.
    batch.bytes.fill(piece, end, end + piece.length);
    end += piece.length;
  }
  batch.labels.push([key, end, xhtml, charset, signals]);
}

export function unpack({ bytes, labels }: PageBatch): Source[] {
  let start = 0;
  return labels.map(([key, end, xhtml, charset, signals]) => {
    const body = bytes.subarray(start, end);
    start = end;
    return { key, body, xhtml, charset, signals };
  });
}
