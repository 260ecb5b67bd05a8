import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from 'node:worker_threads';
import type { PageFacts } from '../facts.js';
import type { ParserSettings, Source } from '../parser.js';
import { type PageBatch, pack, sizeOf, usedBytes } from './batch.js';

/** Parcels of this size are shared and used again, since new memory costs more than the copy into it. */
const BATCH_BYTES = 256 * 1024;

/** What the thread is sent: how to read from now on, or pages. It answers each parcel with a list of facts. */
export type ThreadMessage = ParserSettings | PageBatch;

interface Job {
  size: number;
  resolve(facts: PageFacts): void;
  reject(error: unknown): void;
}

/** A second thread that reads pages, in the order in which it gets them. */
export class ParserThread {
  isReady = false;
  waitingBytes = 0;
  #worker: Worker | undefined = undefined;
  #port: MessagePort | undefined = undefined;
  readonly #jobs: Job[] = [];
  /** The parcel that is being filled, the buffers of those that were sent, and buffers that are free again. */
  #batch: PageBatch | undefined = undefined;
  readonly #sent: Buffer[] = [];
  readonly #spare: Buffer[] = [];

  get waitingPages(): number {
    return this.#jobs.length;
  }

  /** It takes as long to become ready as finding the site does, so it is best started first. One core gets none. */
  start(): void {
    if (this.#worker || availableParallelism() < 2) return;
    // Node's permission model may forbid threads.
    if (process.permission?.has('worker') === false) return;
    const { port1, port2 } = new MessageChannel();
    const file = createRequire(import.meta.url).resolve('#page-worker');
    // The host program's flags, such as --input-type, may not suit a thread.
    this.#worker = new Worker(file, { execArgv: [], workerData: port2, transferList: [port2] });
    this.#worker.on('error', (error) => this.#fail(error));
    this.#worker.once('message', () => {
      this.isReady = true;
    });
    this.#port = port1.on('message', (facts: PageFacts[]) => this.#receive(facts));
  }

  configure(settings: ParserSettings): void {
    this.start();
    this.#send();
    this.#port?.postMessage(settings);
  }

  read(source: Source<Buffer[]>): Promise<PageFacts> {
    const size = sizeOf(source);
    if (this.#batch && usedBytes(this.#batch) + size > BATCH_BYTES) this.#send();
    this.#batch ??= this.#openBatch(size);
    pack(this.#batch, source);
    if (usedBytes(this.#batch) >= BATCH_BYTES / 2) this.#send();
    this.waitingBytes += size;
    return new Promise((resolve, reject) => this.#jobs.push({ size, resolve, reject }));
  }

  /** Takes in what it has finished, without waiting for a turn of the event loop. */
  catchUp(): void {
    for (let got = this.#nextFacts(); got; got = this.#nextFacts()) this.#receive(got);
  }

  close(): void {
    this.#fail(new Error('The thread that reads pages was closed.'));
    void this.#worker?.removeAllListeners('message').terminate();
  }

  #openBatch(size: number): PageBatch {
    setImmediate(() => this.#send());
    if (size > BATCH_BYTES) return { bytes: Buffer.allocUnsafeSlow(size), labels: [] };
    return { bytes: this.#spare.pop() ?? Buffer.from(new SharedArrayBuffer(BATCH_BYTES)), labels: [] };
  }

  #send(): void {
    if (!this.#batch) return;
    const { buffer } = this.#batch.bytes;
    this.#sent.push(this.#batch.bytes);
    this.#port?.postMessage(this.#batch, buffer instanceof ArrayBuffer ? [buffer] : []);
    this.#batch = undefined;
  }

  #nextFacts(): PageFacts[] | undefined {
    return this.#port && receiveMessageOnPort(this.#port)?.message;
  }

  #receive(facts: PageFacts[]): void {
    const bytes = this.#sent.shift();
    if (bytes?.length === BATCH_BYTES) this.#spare.push(bytes);
    for (const [index, job] of this.#jobs.splice(0, facts.length).entries()) {
      this.waitingBytes -= job.size;
      job.resolve(facts[index] as PageFacts);
    }
  }

  #fail(error: Error): void {
    this.isReady = false;
    this.#port?.close();
    for (const job of this.#jobs.splice(0)) job.reject(error);
  }
}
