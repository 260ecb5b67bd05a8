import type { Scheduler } from '../http/scheduler.js';
import { experimentTarget } from '../learn/experiments.js';
import type { FetchRecord, UrlId } from '../store/fetch-record.js';
import type { Store } from '../store/store.js';
import type { SiteUrls, UrlKey } from '../url/key.js';
import { Counters } from './counters.js';
import type { Fetcher } from './fetcher.js';
import { HealthMonitor } from './health.js';
import type { RecordBuilder } from './record-builder.js';
import type { Network } from './record-source.js';
import { fetchScript, scriptTarget } from './script-files.js';

export interface NetworkParts {
  store: Store;
  scheduler: Scheduler;
  fetcher: Fetcher;
  siteUrls: SiteUrls;
  /** The places on pages whose text moves by itself. What is found is added. */
  counters: number[];
  /** A folder has no bad nights, so its health is not watched. */
  isFolder: boolean;
  onNotice?: (message: string) => void;
}

/** Fetches a URL, reads it and stores the record. One serves all the walks of a run. */
export class LiveNetwork implements Network {
  readonly health: HealthMonitor;
  readonly #parts: NetworkParts;
  readonly #counters: Counters;
  #builder?: RecordBuilder;
  #walks = 0;

  constructor(parts: NetworkParts) {
    this.#parts = parts;
    this.#counters = new Counters(parts.counters, async (key) => (await this.#read(key))?.content);
    this.health = new HealthMonitor({ ...parts, probe: (key, stored) => this.#read(key, stored, true) });
  }

  /** Each walk has its own builder, as each learns anew which tokens to take out of links. */
  startWalk(builder: RecordBuilder): this {
    this.#builder = builder;
    this.#walks++;
    return this;
  }

  get hasRoom(): boolean {
    return this.#parts.scheduler.hasRoom;
  }

  onRoom(listener: () => void): void {
    this.#parts.scheduler.onRoom(listener);
  }

  recall(id: UrlId, record: FetchRecord): void {
    if (this.#walks === 1 && !scriptTarget(this.#parts.store.urlTable.key(id))) this.health.recall(id, record);
  }

  async fetch(id: UrlId, stored: FetchRecord | undefined): Promise<FetchRecord | undefined> {
    const { store, scheduler } = this.#parts;
    if (scheduler.stopped) return undefined;
    const { incidents } = this.health;
    const key = store.urlTable.key(id);
    const target = experimentTarget(key);
    const script = scriptTarget(key);
    const fresh = script
      ? await fetchScript(script, stored, { ...this.#parts, urlTable: store.urlTable })
      : await (target ? this.#read(target) : this.#read(key, stored));
    // The request may have been answered before the interference ended.
    if (scheduler.stopped || incidents !== this.health.incidents) return this.fetch(id, stored);
    if (fresh && target) fresh.content = fresh.extras = fresh.references = undefined;
    const before = stored && fresh?.content && store.content(id);
    if (fresh) store.save(id, fresh);
    else store.confirm(id);
    const record = fresh ?? (stored as FetchRecord);
    const check = script || this.#parts.isFolder ? undefined : this.health.observe(id, record, stored);
    if (check) await check;
    if (before && record.content && incidents === this.health.incidents)
      await this.#counters.inspect(key, before, record.content);
    return record;
  }

  /** What a URL holds now, without storing it. Undefined when the server says that `stored` still holds. */
  async #read(key: UrlKey, stored?: FetchRecord, isProbe = false): Promise<FetchRecord | undefined> {
    const fetched = await this.#parts.fetcher.fetch(key, { stored, isProbe });
    return fetched && this.#builder?.build(key, fetched);
  }
}
