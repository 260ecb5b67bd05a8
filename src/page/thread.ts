import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import type { PageFacts } from './facts.js';
import { PARCEL_BYTES, type Parcel, pack, sizeOf, usedBytes } from './parcel.js';
import type { ReaderSettings, Source } from './reader.js';

/** What the thread is sent: how to read from now on, or pages. */
export type Order = ReaderSettings | Parcel;

/** Its answer to a parcel, whose buffer comes back. */
export interface Delivery {
  bytes: Parcel['bytes'];
  facts: PageFacts[];
}

interface Job {
  size: number;
  resolve(facts: PageFacts): void;
  reject(error: unknown): void;
}

/** A second thread that reads pages, in the order in which it gets them. */
export class ReaderThread {
  isReady = false;
  waitingBytes = 0;
  #worker: Worker | undefined = undefined;
  readonly #jobs: Job[] = [];
  readonly #spareBuffers: Parcel['bytes'][] = [];
  #parcel: Parcel | undefined = undefined;

  get waitingPages(): number {
    return this.#jobs.length;
  }

  /** It takes as long to become ready as finding the site does, so it is best started first. One core gets none. */
  start(): void {
    if (this.#worker || availableParallelism() < 2) return;
    // The host program's flags, such as --input-type, may not suit a thread.
    const worker = new Worker(createRequire(import.meta.url).resolve('#page-worker'), { execArgv: [] });
    worker.on('error', (error) => this.#fail(error));
    worker.once('message', () => {
      this.isReady = true;
      worker.on('message', (delivery: Delivery) => this.#receive(delivery));
    });
    this.#worker = worker;
  }

  configure(settings: ReaderSettings): void {
    this.start();
    this.#send();
    this.#worker?.postMessage(settings);
  }

  read(source: Source<Buffer[]>): Promise<PageFacts> {
    const size = sizeOf(source);
    if (this.#parcel && usedBytes(this.#parcel) + size > this.#parcel.bytes.length) this.#send();
    this.#parcel ??= this.#openParcel(size);
    pack(this.#parcel, source);
    if (usedBytes(this.#parcel) >= PARCEL_BYTES / 2) this.#send();
    this.waitingBytes += size;
    return new Promise((resolve, reject) => this.#jobs.push({ size, resolve, reject }));
  }

  close(): void {
    this.#fail(new Error('The thread that reads pages was closed.'));
    void this.#worker?.removeAllListeners('message').terminate();
  }

  #fail(error: Error): void {
    this.isReady = false;
    for (const job of this.#jobs.splice(0)) job.reject(error);
  }

  #openParcel(size: number): Parcel {
    setImmediate(() => this.#send());
    const spare = size <= PARCEL_BYTES ? this.#spareBuffers.pop() : undefined;
    return { bytes: spare ?? Buffer.allocUnsafeSlow(Math.max(size, PARCEL_BYTES)), labels: [] };
  }

  #send(): void {
    if (this.#parcel) this.#worker?.postMessage(this.#parcel, [this.#parcel.bytes.buffer]);
    this.#parcel = undefined;
  }

  #receive({ bytes, facts }: Delivery): void {
    if (bytes.length === PARCEL_BYTES) this.#spareBuffers.push(bytes);
    for (const [index, job] of this.#jobs.splice(0, facts.length).entries()) {
      this.waitingBytes -= job.size;
      job.resolve(facts[index] as PageFacts);
    }
  }
}
