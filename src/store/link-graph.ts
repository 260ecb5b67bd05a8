import { MAX_REDIRECTS } from '../http/message.js';
import type { UrlKey } from '../url/key.js';
import { type FetchRecord, KINDS, type Kind, NO_LINKS, NONE, type Notes, type UrlId } from './fetch-record.js';
import { Integers } from './integers.js';
import type { UrlTable } from './url-table.js';

/** Depths count on from here where only known URLs lead, so that any click path is shorter. */
export const ORPHAN_DEPTH = 1 << 24;
const CHUNK_BITS = 18;
const STATUS_BITS = 10;

export interface ChainEnd {
  id: UrlId;
  /** Why the chain has no end. */
  fault?: 'loop' | 'too-long';
}

/** What a walk has seen and fetched, in columns: a million pages as objects would not fit the memory budget. */
export class LinkGraph {
  readonly urlTable: UrlTable;
  /** How many pages link or redirect to each URL. */
  readonly inlinks = new Integers();
  readonly notes = new Map<UrlId, Notes>();
  readonly #seen = new Integers();
  readonly #depths = new Integers();
  /** These two hold an id plus one, so that 0 means none. */
  readonly #referrers = new Integers();
  readonly #targets = new Integers();
  /** The kind of each record, and its status. */
  readonly #outcomes = new Integers();
  readonly #flags = new Integers();
  readonly #dates = new Integers();
  readonly #pageDates = new Integers();
  /** Each page's number of links and then its links. They lie in chunks, because growing one array would double it. */
  readonly #chunks: Int32Array[] = [];
  readonly #linkStarts = new Integers();
  #chunkUsed = 1 << CHUNK_BITS;

  constructor(urlTable: UrlTable) {
    this.urlTable = urlTable;
  }

  /** Every URL that was seen, in the order of the walk. */
  get seen(): Iterable<UrlId> & ArrayLike<UrlId> {
    return this.#seen.view() as unknown as UrlId[];
  }

  /** The seen URLs that pass a test. Unlike `filter`, it leaves no garbage on the heap. */
  where(test: (id: UrlId) => boolean): UrlIds {
    const { seen } = this;
    const ids = new Int32Array(seen.length);
    let count = 0;
    for (let index = 0; index < seen.length; index++) if (test(seen[index])) ids[count++] = seen[index];
    return ids.subarray(0, count) as unknown as UrlIds;
  }

  pagesWhere(test: (id: UrlId) => boolean): UrlIds {
    return this.where((id) => this.kind(id) === 'page' && test(id));
  }

  key(id: UrlId): UrlKey {
    return this.urlTable.key(id);
  }

  has(id: UrlId): boolean {
    return this.#depths.at(id) !== 0;
  }

  /** Records the best path to a URL so far. */
  place(id: UrlId, referrer: UrlId, depth: number): void {
    if (!this.has(id)) this.#seen.push(id);
    this.#depths.set(id, depth + 1);
    this.#referrers.set(id, referrer + 1);
  }

  depth(id: UrlId): number {
    return this.#depths.at(id) - 1;
  }

  isOrphan(id: UrlId): boolean {
    return this.depth(id) >= ORPHAN_DEPTH;
  }

  referrer(id: UrlId): UrlId {
    return (this.#referrers.at(id) - 1) as UrlId;
  }

  addRecord(
    id: UrlId,
    { kind, status, flags, target = NONE, modified = 0, pageDate, notes, links }: FetchRecord,
  ): void {
    this.#outcomes.set(id, ((KINDS.indexOf(kind) + 1) << STATUS_BITS) | status);
    this.#flags.set(id, flags);
    this.#targets.set(id, target + 1);
    this.#dates.set(id, modified);
    if (pageDate) this.#pageDates.set(id, pageDate);
    if (notes) this.notes.set(id, notes);
    if (links.length === 0) return;
    if (this.#chunkUsed + links.length >= 1 << CHUNK_BITS) {
      this.#chunks.push(new Int32Array(Math.max(1 << CHUNK_BITS, links.length + 2)));
      this.#chunkUsed = 1;
    }
    const chunk = this.#chunks.at(-1) as Int32Array;
    this.#linkStarts.set(id, ((this.#chunks.length - 1) << CHUNK_BITS) | this.#chunkUsed);
    chunk[this.#chunkUsed++] = links.length;
    chunk.set(links, this.#chunkUsed);
    this.#chunkUsed += links.length;
  }

  /** Undefined when the URL was not fetched. */
  kind(id: UrlId): Kind | undefined {
    const code = id < 0 ? 0 : this.#outcomes.at(id) >> STATUS_BITS;
    return code ? KINDS[code - 1] : undefined;
  }

  status(id: UrlId): number {
    return this.#outcomes.at(id) & ((1 << STATUS_BITS) - 1);
  }

  hasFlag(id: UrlId, flags: number): boolean {
    return (this.#flags.at(id) & flags) !== 0;
  }

  /** Where a redirect leads, or a page's canonical, or NONE. */
  target(id: UrlId): UrlId {
    return (this.#targets.at(id) - 1) as UrlId;
  }

  /** In seconds since the epoch, or 0. */
  modified(id: UrlId): number {
    return this.#dates.at(id) >>> 0;
  }

  /** The date in a page's markup, likewise. */
  pageDate(id: UrlId): number {
    return this.#pageDates.at(id) >>> 0;
  }

  links(id: UrlId): Int32Array {
    const place = id < 0 ? 0 : this.#linkStarts.at(id);
    if (place === 0) return NO_LINKS;
    const chunk = this.#chunks[place >>> CHUNK_BITS] as Int32Array;
    const start = (place & ((1 << CHUNK_BITS) - 1)) + 1;
    return chunk.subarray(start, start + (chunk[start - 1] as number));
  }

  /** Where a URL's redirects end. */
  landing(start: UrlId): ChainEnd {
    const passed: UrlId[] = [];
    for (let id = start; ; id = this.target(id)) {
      if (passed.includes(id)) return { id, fault: 'loop' };
      if (passed.length > MAX_REDIRECTS) return { id, fault: 'too-long' };
      if (this.kind(id) !== 'redirect') return { id };
      passed.push(id);
    }
  }
}

/** A typed array of ids. */
export type UrlIds = Pick<UrlId[], 'length' | 'sort' | 'every' | 'some' | 'find' | 'slice' | typeof Symbol.iterator> &
  ArrayLike<UrlId>;
