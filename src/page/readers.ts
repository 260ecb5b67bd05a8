import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import type { PageFacts } from './facts.js';
import { PageReader, type ReaderSettings, type Source } from './reader.js';

/** A thread takes about this long to start, so it is worth it only once reading has cost as much. */
const START_AFTER_MS = 25;
/** The share of time spent reading from which this thread, and not the network, is what limits the crawl. */
const BUSY_SHARE = 0.15;
/** With this much waiting for the thread, pages are read here, so that both cores stay busy. */
const BACKLOG_BYTES = 1024 * 1024;
/** It gets a few pages however large they are, or it would stand idle while one is read here. */
const BACKLOG_PAGES = { least: 4, most: 256 };
const BATCH_BYTES = 128 * 1024;
/** A larger page is read here, or both threads could hold one at once. */
const MAX_SHARED_BYTES = 8 * 1024 * 1024;

interface Job {
  source: Source;
  resolve(facts: PageFacts): void;
  reject(error: unknown): void;
}

/** Reads pages on this thread and, once that is the bottleneck, on a second one too. */
export class Readers {
  readonly #settings: ReaderSettings;
  readonly #reader: PageReader;
  readonly #createdAt = performance.now();
  #readingMs = 0;
  #worker?: Worker;
  #ready = false;
  #unsent: Job[] = [];
  #unsentBytes = 0;
  readonly #sent: Job[] = [];
  #backlogBytes = 0;

  constructor(settings: ReaderSettings) {
    this.#settings = settings;
    this.#reader = new PageReader(settings);
  }

  read(source: Source): PageFacts | Promise<PageFacts> {
    const waiting = this.#sent.length + this.#unsent.length;
    const hasRoom =
      waiting < BACKLOG_PAGES.least || (this.#backlogBytes < BACKLOG_BYTES && waiting < BACKLOG_PAGES.most);
    if (this.#ready && hasRoom && source.body.length < MAX_SHARED_BYTES) return this.#share(source);
    if (this.#worker) return this.#reader.read(source);
    const start = performance.now();
    const facts = this.#reader.read(source);
    const end = performance.now();
    this.#readingMs += end - start;
    const busy = this.#readingMs > Math.max(START_AFTER_MS, (end - this.#createdAt) * BUSY_SHARE);
    if (busy && availableParallelism() > 1) this.#start();
    return facts;
  }

  async close(): Promise<void> {
    this.#ready = false;
    await this.#worker?.terminate();
  }

  #start(): void {
    const file = createRequire(import.meta.url).resolve('#page-worker');
    // The host program's flags, such as --input-type, may not suit a thread.
    this.#worker = new Worker(file, { workerData: this.#settings, execArgv: [] });
    this.#worker.once('message', () => {
      this.#ready = true;
    });
    this.#worker.on('message', (results: PageFacts[]) => {
      for (const [index, job] of this.#sent.splice(0, results.length).entries()) {
        this.#backlogBytes -= job.source.body.length;
        job.resolve(results[index] as PageFacts);
      }
    });
    this.#worker.on('error', (error) => {
      this.#ready = false;
      for (const job of [...this.#sent.splice(0), ...this.#unsent.splice(0)]) job.reject(error);
    });
  }

  #share(source: Source): Promise<PageFacts> {
    return new Promise((resolve, reject) => {
      if (this.#unsent.push({ source, resolve, reject }) === 1) setImmediate(() => this.#send());
      this.#unsentBytes += source.body.length;
      this.#backlogBytes += source.body.length;
      if (this.#unsentBytes >= BATCH_BYTES) this.#send();
    });
  }

  /** Packs the waiting bodies into one buffer, which is handed over without another copy. */
  #send(): void {
    if (this.#unsent.length === 0) return;
    const packed = Buffer.allocUnsafeSlow(this.#unsentBytes);
    let end = 0;
    const sources = this.#unsent.map(({ source }) => {
      packed.set(source.body, end);
      end += source.body.length;
      return { ...source, body: packed.subarray(end - source.body.length, end) };
    });
    this.#worker?.postMessage(sources, [packed.buffer]);
    this.#sent.push(...this.#unsent);
    this.#unsent = [];
    this.#unsentBytes = 0;
  }
}
