import type { Trail } from '../rules/traps.js';
import type { UrlId } from '../store/fetch-record.js';
import { Integers } from '../store/integers.js';
import type { UrlTable } from '../store/url-table.js';

export const STATE = {
  unseen: 0,
  queued: 1,
  /** Only nofollow links lead to it, so it waits until all else is done. */
  deferred: 2,
  /** Queued, still with only nofollow links to it. */
  released: 3,
  /** Seen but not wanted, until a better link turns up. */
  parked: 4,
  refused: 5,
  done: 6,
} as const;
export type State = (typeof STATE)[keyof typeof STATE];

/**
 * The URLs that wait to be fetched, as plain numbers. In layers, one depth is finished before the next
 * begins, each in the order of its addresses: a little slower, but a limit then always cuts at the same place.
 */
export class Frontier {
  /** The depth that is being crawled, when in layers. */
  depth = 0;
  /** How many URLs wait. */
  size = 0;
  readonly #urlTable: UrlTable;
  readonly #layered: boolean;
  readonly #states = new Integers();
  readonly #referrers: (Trail | undefined)[] = [];
  #current = new Integers();
  #position = 0;
  #redirected: UrlId[] = [];
  #deeper: UrlId[] = [];
  #deferred: UrlId[] = [];

  constructor(urlTable: UrlTable, layered: boolean) {
    this.#urlTable = urlTable;
    this.#layered = layered;
  }

  state(id: UrlId): State {
    return this.#states.at(id) as State;
  }

  set(id: UrlId, state: State): void {
    this.size += Number(isWaiting(state)) - Number(isWaiting(this.state(id)));
    this.#states.set(id, state);
  }

  /** The trail of the page that led to a waiting URL. */
  referrer(id: UrlId): Trail | undefined {
    return this.#referrers[id];
  }

  setReferrer(id: UrlId, trail: Trail | undefined): void {
    while (this.#referrers.length < id) this.#referrers.push(undefined);
    this.#referrers[id] = trail;
  }

  /** `clicks` is 0 for a start URL, a redirect's target or a canonical. Adding a waiting URL again can only bring it forward. */
  add(id: UrlId, state: typeof STATE.queued | typeof STATE.deferred, clicks: 0 | 1): void {
    this.set(id, state);
    if (this.#layered) (clicks ? this.#deeper : this.#redirected).push(id);
    else (state === STATE.deferred ? this.#deferred : this.#current).push(id);
  }

  /** The next URL of the current batch. The caller gives it a new state. */
  take(): UrlId | undefined {
    while (this.#position < this.#current.length) {
      const id = this.#current.at(this.#position++);
      const state = this.state(id);
      if (state === STATE.queued || state === STATE.released) return id;
    }
    return undefined;
  }

  /** Starts the next batch, once nothing is in flight. Returns false when there is none. */
  advance(): boolean {
    if (this.#position < this.#current.length) return true;
    let batch = this.#redirected.splice(0);
    if (batch.length === 0) batch = this.#deferred.splice(0);
    if (batch.length === 0 && this.#deeper.length > 0) {
      this.depth++;
      for (const id of this.#deeper.splice(0)) (this.state(id) === STATE.deferred ? this.#deferred : batch).push(id);
      if (batch.length === 0) batch = this.#deferred.splice(0);
    }
    for (const id of batch) if (this.state(id) === STATE.deferred) this.set(id, STATE.released);
    this.#current = new Integers();
    for (const id of batch.sort(this.#urlTable.compare)) this.#current.push(id);
    this.#position = 0;
    return batch.length > 0;
  }
}

const isWaiting = (state: State): boolean => state >= STATE.queued && state <= STATE.released;
