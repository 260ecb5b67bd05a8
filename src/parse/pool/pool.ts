import { whole } from '../../http/message.js';
import type { PageFacts } from '../facts.js';
import { PageParser, type ParserSettings, type Source } from '../parser.js';
import { sizeOf } from './batch.js';
import type { ParserThread } from './thread.js';

/** With this much waiting for the thread, pages are read here, so that both cores stay busy. */
const BACKLOG_BYTES = 3 * 1024 * 1024;
/** It gets a few pages however large they are, or it would stand idle while one is read here. */
const BACKLOG_PAGES = { least: 4, most: 256 };
/**
 * While pages wait, requests go out that their facts might have spared, such as those into a trap. So one page
 * may wait for each 32 KiB that has been read.
 */
const BYTES_PER_PLACE = 32 * 1024;
/** A larger page is read here, or both threads could hold one at once. */
const MAX_SHARED_BYTES = 8 * 1024 * 1024;

/** Reads pages on the second thread and, when that cannot keep up, on this one too. */
export class ParserPool {
  readonly #reader: PageParser;
  readonly #thread: ParserThread;
  #bytes = 0;

  constructor(settings: ParserSettings, thread: ParserThread) {
    this.#reader = new PageParser(settings);
    this.#thread = thread;
    thread.configure(settings);
  }

  read(source: Source<Buffer[]>): PageFacts | Promise<PageFacts> {
    const size = sizeOf(source);
    this.#bytes += size;
    if (!this.#threadHasRoom()) this.#thread.catchUp();
    if (size < MAX_SHARED_BYTES && this.#threadHasRoom()) return this.#thread.read(source);
    return this.#reader.read({ ...source, body: whole(source.body) });
  }

  #threadHasRoom(): boolean {
    const { isReady, waitingPages, waitingBytes } = this.#thread;
    const places = Math.min(Math.floor(this.#bytes / BYTES_PER_PLACE), BACKLOG_PAGES.most);
    return isReady && waitingPages < places && (waitingPages < BACKLOG_PAGES.least || waitingBytes < BACKLOG_BYTES);
  }
}
