import { MAX_REDIRECTS } from '../http/message.js';
import type { Policy } from '../rules/policy.js';
import type { FetchRecord, UrlId } from '../store/fetch-record.js';
import type { UrlTable } from '../store/url-table.js';
import { asKey, type UrlKey } from '../url/key.js';

export interface Records {
  get(id: UrlId): Promise<FetchRecord | undefined>;
}

/** The URL that an experiment's key asks for. Undefined for any other key. */
export const experimentTarget = (key: UrlKey): UrlKey | undefined =>
  key.startsWith('?') ? asKey(key.slice(key.indexOf('/'))) : undefined;

/** Requests that no link asked for. Each is stored under a key of its own, so a replay meets the same answers. */
export class Experiments {
  readonly #records: Records;
  readonly #urlTable: UrlTable;
  readonly #policy: Policy;
  readonly #rounds = new Map<UrlKey, number>();

  constructor(records: Records, urlTable: UrlTable, policy: Policy) {
    this.#records = records;
    this.#urlTable = urlTable;
    this.#policy = policy;
  }

  /** Makes a new request for a URL each time. Undefined when the rules forbid it, or it cannot be made. */
  async ask(key: UrlKey): Promise<FetchRecord | undefined> {
    const round = (this.#rounds.get(key) ?? 0) + 1;
    this.#rounds.set(key, round);
    return this.#policy.refusal(key) ? undefined : this.#records.get(this.#urlTable.id(asKey(`?${round} ${key}`)));
  }

  /** The same, through redirects. `key` is where they end. */
  async follow(start: UrlKey): Promise<{ key: UrlKey; record: FetchRecord } | undefined> {
    for (let key = start, hops = 0; hops <= MAX_REDIRECTS; hops++) {
      const record = await this.ask(key);
      if (record?.kind !== 'redirect') return record && { key, record };
      key = this.#urlTable.key(record.target as UrlId);
    }
    return undefined;
  }
}
