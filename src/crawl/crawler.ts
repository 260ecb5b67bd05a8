import { isRefusal } from '../fetch/reply.js';
import { MAX_PAGES, type Policy } from '../rules/policy.js';
import type { Cut } from '../rules/traps.js';
import { type Answer, type Id, isReadable } from '../store/answer.js';
import type { Store } from '../store/store.js';
import type { Address } from '../url/address.js';
import { grouped } from '../words.js';
import type { Answerer } from './answerer.js';
import type { CounterWatch } from './counter-watch.js';
import { Explorer, type Visit } from './explorer.js';
import { STATE } from './frontier.js';
import type { Requester } from './requester.js';

/** Stored answers need no request, so without a bound they would keep timers and signals waiting. */
const REPLAYS_PER_TURN = 500;

export interface Progress {
  /** URLs that have their answer. */
  done: number;
  queued: number;
  /** URLs that are broken or unanswered. */
  errors: number;
  requests: number;
  seconds: number;
}

export interface CrawlerParts {
  store: Store;
  policy: Policy;
  requester: Requester;
  answerer: Answerer;
  counters: CounterWatch;
  cookieVersion(): number;
  signal?: AbortSignal;
}

/** An answer that a resumed run asks for again, since it may be what ended the last one. */
const isFailure = ({ kind, status }: Answer): boolean => kind === 'unanswered' || isRefusal(status);

/** The loop: takes URLs from the explorer, gets their answers, and stores them. */
export class Crawler {
  done = 0;
  errors = 0;
  /** Why the crawl could not go on. */
  stopped?: string;
  readonly #parts: CrawlerParts;
  readonly #explorer: Explorer;
  #active = 0;
  #pages = 0;
  #replays = 0;
  #error?: { cause: unknown };
  #onIdle?: () => void;
  /** How links spelt an address, where that was not the normal way. */
  readonly #spellings = new Map<Address, string>();
  /** Answers that may change with a cookie or spelling learnt later. Each gets one more try. */
  readonly #unsettled = new Map<Id, () => boolean>();
  readonly #retried = new Set<Id>();

  constructor(parts: CrawlerParts) {
    this.#parts = parts;
    this.#explorer = new Explorer(parts.store.book, parts.policy, (address) => parts.answerer.peek(address));
    parts.requester.onRoom(() => this.#pump());
  }

  get queued(): number {
    return this.#explorer.frontier.size + this.#active;
  }

  get cuts(): Cut[] {
    return this.#explorer.cuts;
  }

  /** Crawls from these URLs until nothing is left. It may be called again with more. */
  async crawl(roots: Iterable<Id>, { followLinks = true } = {}): Promise<void> {
    const { requester, signal } = this.#parts;
    this.#explorer.followsLinks = followLinks;
    this.#explorer.addRoots(roots);
    do {
      await new Promise<void>((resolve) => {
        this.#onIdle = resolve;
        this.#pump();
      });
      signal?.throwIfAborted();
      if (this.#error) throw this.#error.cause;
    } while (!this.#isOver() && (this.#explorer.advance() || this.#retryUnsettled()));
    await requester.finish();
    this.stopped = requester.stopped;
    if (this.#atOwnLimit() && this.queued) this.stopped ??= `the crawl reached its limit of ${grouped(MAX_PAGES)} URLs`;
  }

  #atOwnLimit(): boolean {
    return this.#parts.policy.settings.maxPages === undefined && this.done + this.#active >= MAX_PAGES;
  }

  /** Whatever is in flight may turn out to be a page, so it counts against `--max-pages`. */
  #isOver(): boolean {
    const { requester, policy, signal } = this.#parts;
    const full = this.#pages + this.#active >= (policy.settings.maxPages ?? Number.POSITIVE_INFINITY);
    return full || this.#atOwnLimit() || Boolean(this.#error || requester.stopped || signal?.aborted);
  }

  #pump(): void {
    if (!this.#onIdle) return;
    while (this.#parts.requester.hasRoom && this.#replays < REPLAYS_PER_TURN && !this.#isOver()) {
      const visit = this.#explorer.next();
      if (visit) void this.#visit(visit);
      else break;
    }
    if (this.#active > 0 || this.#replays >= REPLAYS_PER_TURN || !this.#parts.requester.hasRoom) return;
    this.#onIdle();
    this.#onIdle = undefined;
  }

  async #visit(visit: Visit): Promise<void> {
    this.#active++;
    try {
      const answer = await (visit.isCleared ? this.#parts.store.saved(visit.id) : this.#answer(visit));
      if (!visit.isCleared) this.#tally(visit, answer);
      const probe = this.#explorer.explore(visit, answer);
      if (probe) await probe;
    } catch (cause) {
      this.#error ??= { cause };
    }
    this.#active--;
    this.#pump();
  }

  #tally({ id }: Visit, { kind, notes }: Answer): void {
    if (!this.#retried.has(id)) this.done++;
    if (isReadable(kind)) this.#pages++;
    if (kind === 'error' || kind === 'unanswered') this.errors++;
    for (const [address, spelling] of notes?.spellings ?? []) this.#spellings.set(address, spelling);
  }

  async #answer({ id, address }: Visit): Promise<Answer> {
    const { store, answerer, counters, cookieVersion } = this.#parts;
    const isRetry = this.#retried.has(id);
    const stored = isRetry ? undefined : store.inherited(id);
    const cookies = cookieVersion();
    let answer = stored?.answer;
    if (answer && stored?.current && !isFailure(answer)) {
      this.#countReplay();
    } else {
      answer = await answerer.answer(address, answer, isRetry ? this.#spellings.get(address) : undefined);
      const before = stored && answer.content && store.content(id);
      if (answer === stored?.answer) store.confirm(id);
      else store.save(id, answer);
      if (before && answer.content) await counters.inspect(address, before, answer.content);
    }
    if (isRetry) return answer;
    if (answer.kind === 'error') this.#unsettled.set(id, () => this.#spellings.has(address));
    // A cookie gate sends a visitor away, and lets them in once some other URL has set its cookie.
    const mayBeGate = answer.kind === 'redirect' && answer.status !== 301 && answer.status !== 308;
    if (mayBeGate) this.#unsettled.set(id, () => cookieVersion() !== cookies);
    return answer;
  }

  #countReplay(): void {
    if (++this.#replays > 1) return;
    setImmediate(() => {
      this.#replays = 0;
      this.#pump();
    });
  }

  #retryUnsettled(): boolean {
    const { frontier } = this.#explorer;
    for (const [id, mayDiffer] of this.#unsettled) {
      if (!mayDiffer()) continue;
      this.#unsettled.delete(id);
      this.#retried.add(id);
      frontier.add(id, STATE.queued, 0);
    }
    return frontier.advance();
  }
}
