import { whole } from '../fetch/reply.js';
import type { PageFacts } from './facts.js';
import { sizeOf } from './parcel.js';
import { PageReader, type ReaderSettings, type Source } from './reader.js';
import type { ReaderThread } from './thread.js';

/** With this much waiting for the thread, pages are read here, so that both cores stay busy. */
const BACKLOG_BYTES = 3 * 1024 * 1024;
/** It gets a few pages however large they are, or it would stand idle while one is read here. */
const BACKLOG_PAGES = { least: 4, most: 256 };
/** A larger page is read here, or both threads could hold one at once. */
const MAX_SHARED_BYTES = 8 * 1024 * 1024;

const hasRoom = ({ waitingPages, waitingBytes }: ReaderThread): boolean =>
  waitingPages < BACKLOG_PAGES.least || (waitingBytes < BACKLOG_BYTES && waitingPages < BACKLOG_PAGES.most);

/** Reads pages on the second thread and, when that cannot keep up, on this one too. */
export class Readers {
  readonly #reader: PageReader;
  readonly #thread: ReaderThread;

  constructor(settings: ReaderSettings, thread: ReaderThread) {
    this.#reader = new PageReader(settings);
    this.#thread = thread;
    thread.configure(settings);
  }

  read(source: Source<Buffer[]>): PageFacts | Promise<PageFacts> {
    const thread = this.#thread;
    if (!hasRoom(thread)) thread.catchUp();
    if (thread.isReady && hasRoom(thread) && sizeOf(source) < MAX_SHARED_BYTES) return thread.read(source);
    return this.#reader.read({ ...source, body: whole(source.body) });
  }
}
