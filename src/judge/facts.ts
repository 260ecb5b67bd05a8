import type { Policy } from '../rules/policy.js';
import { type Id, KINDS, type Kind, type Notes, unpackIntegers } from '../store/answer.js';
import type { Run } from '../store/run.js';
import type { AnswerBatch, Store } from '../store/store.js';
import { type Address, Addresses } from '../url/address.js';

export const NONE = -1;

/** One run's stored answers, in columns: a million pages as objects would not fit the memory budget. */
export class Facts {
  readonly store: Store;
  readonly run: Run;
  readonly policy: Policy;
  readonly addresses: Addresses;
  readonly size: number;
  readonly status: Uint16Array;
  readonly traits: Uint32Array;
  /** Where a redirect leads, or a page's canonical, or NONE. */
  readonly target: Int32Array;
  readonly fingerprint: Float64Array;
  /** Seconds since the epoch, or 0. */
  readonly modified: Uint32Array;
  readonly details = new Map<Id, string>();
  readonly #spellings = new Map<Id, string>();
  readonly #kinds: Uint8Array;
  readonly #links: Int32Array;
  readonly #linkStart: Uint32Array;
  readonly #linkEnd: Uint32Array;
  #linkCount = 0;

  constructor(store: Store, run: Run, policy: Policy) {
    const { size } = store.book;
    this.store = store;
    this.run = run;
    this.policy = policy;
    this.addresses = new Addresses(run.names);
    this.size = size;
    this.status = new Uint16Array(size);
    this.traits = new Uint32Array(size);
    this.target = new Int32Array(size).fill(NONE);
    this.fingerprint = new Float64Array(size);
    this.modified = new Uint32Array(size);
    this.#kinds = new Uint8Array(size);
    this.#links = new Int32Array(store.linkCount());
    this.#linkStart = new Uint32Array(size);
    this.#linkEnd = new Uint32Array(size);
    for (const batch of store.answers()) this.#load(batch);
  }

  address(id: Id): Address {
    return this.store.book.address(id);
  }

  /** The address as the server wants it spelt. */
  spelling(id: Id): string {
    return (this.#spellings.size > 0 && this.#spellings.get(id)) || this.address(id);
  }

  /** Orders ids as a sitemap lists them. */
  readonly bySpelling = (a: Id, b: Id): number => {
    const isRespelt = this.#spellings.size > 0 && (this.#spellings.has(a) || this.#spellings.has(b));
    return isRespelt ? (this.spelling(a) < this.spelling(b) ? -1 : 1) : this.store.book.compare(a, b);
  };

  url(id: Id): string {
    return this.addresses.url(this.address(id));
  }

  /** Undefined when it was not requested. */
  kind(id: Id): Kind | undefined {
    const kind = this.#kinds[id];
    return kind ? KINDS[kind - 1] : undefined;
  }

  has(id: Id, traits: number): boolean {
    return ((this.traits[id] as number) & traits) !== 0;
  }

  links(id: Id): Int32Array {
    return this.#links.subarray(this.#linkStart[id], this.#linkEnd[id]);
  }

  #load({ rows, links }: AnswerBatch): void {
    this.#links.set(unpackIntegers(links), this.#linkCount);
    for (const [id, kind, status, traits, target, fingerprint, modified, notes, linkCount] of rows) {
      this.#kinds[id] = KINDS.indexOf(kind) + 1;
      this.status[id] = status;
      this.traits[id] = traits;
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
