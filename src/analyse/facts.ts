import type { Policy } from '../rules/policy.js';
import { KINDS, type Kind, type Notes, type UrlId, unpackIntegers } from '../store/fetch-record.js';
import type { Run } from '../store/run.js';
import type { AnswerBatch, Store } from '../store/store.js';
import { SiteUrls, type UrlKey } from '../url/key.js';

export const NONE = -1;

/** One run's stored answers, in columns: a million pages as objects would not fit the memory budget. */
export class Facts {
  readonly store: Store;
  readonly run: Run;
  readonly policy: Policy;
  readonly siteUrls: SiteUrls;
  readonly size: number;
  readonly status: Uint16Array;
  readonly flags: Uint32Array;
  /** Where a redirect leads, or a page's canonical, or NONE. */
  readonly target: Int32Array;
  readonly fingerprint: Float64Array;
  /** Seconds since the epoch, or 0. */
  readonly modified: Uint32Array;
  readonly details = new Map<UrlId, string>();
  readonly #spellings = new Map<UrlId, string>();
  readonly #kinds: Uint8Array;
  readonly #links: Int32Array;
  readonly #linkStart: Uint32Array;
  readonly #linkEnd: Uint32Array;
  #linkCount = 0;

  constructor(store: Store, run: Run, policy: Policy) {
    const { size } = store.urlTable;
    this.store = store;
    this.run = run;
    this.policy = policy;
    this.siteUrls = new SiteUrls(run.names);
    this.size = size;
    this.status = new Uint16Array(size);
    this.flags = new Uint32Array(size);
    this.target = new Int32Array(size).fill(NONE);
    this.fingerprint = new Float64Array(size);
    this.modified = new Uint32Array(size);
    this.#kinds = new Uint8Array(size);
    this.#links = new Int32Array(store.linkCount());
    this.#linkStart = new Uint32Array(size);
    this.#linkEnd = new Uint32Array(size);
    for (const batch of store.answers()) this.#load(batch);
  }

  key(id: UrlId): UrlKey {
    return this.store.urlTable.key(id);
  }

  /** The address as the server wants it spelt. */
  spelling(id: UrlId): string {
    return (this.#spellings.size > 0 && this.#spellings.get(id)) || this.key(id);
  }

  /** Orders ids as a sitemap lists them. */
  readonly bySpelling = (a: UrlId, b: UrlId): number => {
    const isRespelt = this.#spellings.size > 0 && (this.#spellings.has(a) || this.#spellings.has(b));
    return isRespelt ? (this.spelling(a) < this.spelling(b) ? -1 : 1) : this.store.urlTable.compare(a, b);
  };

  url(id: UrlId): string {
    return this.siteUrls.url(this.key(id));
  }

  /** Undefined when it was not requested. */
  kind(id: UrlId): Kind | undefined {
    const kind = this.#kinds[id];
    return kind ? KINDS[kind - 1] : undefined;
  }

  has(id: UrlId, flags: number): boolean {
    return ((this.flags[id] as number) & flags) !== 0;
  }

  links(id: UrlId): Int32Array {
    return this.#links.subarray(this.#linkStart[id], this.#linkEnd[id]);
  }

  #load({ rows, links }: AnswerBatch): void {
    this.#links.set(unpackIntegers(links), this.#linkCount);
    for (const [id, kind, status, flags, target, fingerprint, modified, notes, linkCount] of rows) {
      this.#kinds[id] = KINDS.indexOf(kind) + 1;
      this.status[id] = status;
      this.flags[id] = flags;
      this.target[id] = target ?? NONE;
      this.fingerprint[id] = fingerprint;
      this.modified[id] = modified ?? 0;
      this.#linkStart[id] = this.#linkCount;
      this.#linkCount += linkCount ?? 0;
      this.#linkEnd[id] = this.#linkCount;
      const { detail, spelling }: Notes = notes ? JSON.parse(notes) : {};
      if (detail) this.details.set(id, detail);
      if (spelling) this.#spellings.set(id, spelling);
    }
  }
}
