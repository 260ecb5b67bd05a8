import { setImmediate as nextTurn } from 'node:timers/promises';
import type { FetchRecord, UrlId } from '../store/fetch-record.js';
import { Bytes } from '../store/integers.js';
import type { Store } from '../store/store.js';
import { StoredRecords } from '../store/stored-records.js';

/** How many records may wait for the walk while it waits for a slow one. */
const MAX_AHEAD = 4000;
/** Stored records need no request, so without a bound they would keep timers and signals waiting. */
const RECORDS_PER_TURN = 500;

/** The walk's frontier, as far as requests may run ahead in it. */
export interface Lookahead {
  next(): UrlId | undefined;
  /** How many more records the walk may want at most. */
  room(): number;
}

/** Gets new records from the site. */
export interface Network {
  readonly hasRoom: boolean;
  onRoom(listener: () => void): void;
  /** Hears of a record that the run already had. */
  recall(id: UrlId, record: FetchRecord): void;
  /** Returns `stored` itself when the server says that it still holds, and undefined once the crawl has stopped. */
  fetch(id: UrlId, stored: FetchRecord | undefined): Promise<FetchRecord | undefined>;
}

type Pending = FetchRecord | Promise<FetchRecord | undefined> | undefined;

/** Gives one walk its records: this run's from the store, and the others from the network if there is one. */
export class RecordSource {
  readonly #store: Store;
  readonly #network: Network | undefined;
  readonly #signal: AbortSignal | undefined;
  readonly #stored: StoredRecords;
  /** Ids from here on are new in this walk, and have nothing stored from before it. */
  readonly #firstNewId: number;
  readonly #ahead = new Map<UrlId, Pending>();
  readonly #started = new Bytes();
  #lookahead?: Lookahead;
  #given = 0;
  #isWaiting = false;

  constructor(store: Store, network?: Network, signal?: AbortSignal) {
    store.commit();
    this.#store = store;
    this.#network = network;
    this.#signal = signal;
    this.#stored = new StoredRecords(store.db);
    this.#firstNewId = store.urlTable.size;
    network?.onRoom(() => this.#startMore());
  }

  runAhead(lookahead: Lookahead): void {
    this.#lookahead = lookahead;
  }

  /** Undefined when the record is not stored and cannot be fetched. */
  async get(id: UrlId): Promise<FetchRecord | undefined> {
    if (++this.#given % RECORDS_PER_TURN === 0) await nextTurn();
    this.#signal?.throwIfAborted();
    const pending = this.#ahead.has(id) ? this.#ahead.get(id) : this.#start(id);
    this.#ahead.delete(id);
    this.#isWaiting = true;
    this.#startMore();
    const record = await pending;
    this.#isWaiting = false;
    return record;
  }

  /** Starts no more requests, and waits for those in flight so that their answers are stored. */
  async close(): Promise<void> {
    this.#lookahead = undefined;
    await Promise.allSettled(this.#ahead.values());
  }

  #startMore(): void {
    const lookahead = this.#lookahead;
    if (!lookahead || this.#signal?.aborted) return;
    // The record that the walk waits for, or is working on, may be a page too.
    const limit = Math.min(MAX_AHEAD, lookahead.room() - (this.#isWaiting ? 1 : 0));
    while (this.#network?.hasRoom && this.#ahead.size < limit) {
      const id = lookahead.next();
      if (id === undefined) return;
      if (this.#started.at(id)) continue;
      const pending = this.#start(id);
      // The walk meets a failure when it comes to this URL.
      if (pending instanceof Promise) pending.catch(() => {});
      this.#ahead.set(id, pending);
    }
  }

  #start(id: UrlId): Pending {
    if (this.#started.at(id)) {
      this.#store.commit();
      const again = this.#stored.load(id);
      return again?.isCurrent ? again.record : undefined;
    }
    this.#started.set(id, 1);
    const stored = id < this.#firstNewId ? this.#stored.take(id) : undefined;
    if (!stored?.isCurrent) return this.#network?.fetch(id, stored?.record);
    this.#network?.recall(id, stored.record);
    return stored.record;
  }
}
