import type { Scheduler } from '../http/scheduler.js';
import { experimentTarget } from '../learn/experiments.js';
import type { FetchRecord, UrlId } from '../store/fetch-record.js';
import type { Store } from '../store/store.js';
import type { UrlKey } from '../url/key.js';
import { Counters } from './counters.js';
import type { Fetcher } from './fetcher.js';
import type { RecordBuilder } from './record-builder.js';
import type { Network } from './record-source.js';

export interface NetworkParts {
  store: Store;
  scheduler: Scheduler;
  fetcher: Fetcher;
  builder: RecordBuilder;
  /** The places on pages whose text moves by itself. What is found is added. */
  counters: number[];
}

/** Fetches a URL, reads it and stores the record. */
export class LiveNetwork implements Network {
  readonly #parts: NetworkParts;
  readonly #counters: Counters;

  constructor(parts: NetworkParts) {
    this.#parts = parts;
    this.#counters = new Counters(parts.counters, async (key) => (await this.read(key))?.content);
  }

  get hasRoom(): boolean {
    return this.#parts.scheduler.hasRoom;
  }

  onRoom(listener: () => void): void {
    this.#parts.scheduler.onRoom(listener);
  }

  async fetch(id: UrlId, stored: FetchRecord | undefined): Promise<FetchRecord | undefined> {
    const { store, scheduler } = this.#parts;
    if (scheduler.stopped) return undefined;
    const key = store.urlTable.key(id);
    const target = experimentTarget(key);
    const record = await (target ? this.read(target) : this.read(key, stored));
    if (!record) {
      store.confirm(id);
      return stored;
    }
    if (target) record.content = record.extras = undefined;
    const before = stored && record.content && store.content(id);
    store.save(id, record);
    if (before && record.content) await this.#counters.inspect(key, before, record.content);
    return record;
  }

  /** What a URL holds now, without storing it. Undefined when the server says that `stored` still holds. */
  async read(key: UrlKey, stored?: FetchRecord): Promise<FetchRecord | undefined> {
    const fetched = await this.#parts.fetcher.fetch(key, stored);
    return fetched && this.#parts.builder.build(key, fetched);
  }
}
