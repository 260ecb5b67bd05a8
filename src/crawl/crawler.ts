import { isDenial, isTemporary } from '../http/message.js';
import type { Scheduler } from '../http/scheduler.js';
import { FLAG } from '../parse/facts.js';
import { MAX_PAGES, type Policy } from '../rules/policy.js';
import type { Cut } from '../rules/traps.js';
import { type FetchRecord, isReadable, type UrlId } from '../store/fetch-record.js';
import type { Stop } from '../store/run.js';
import type { Store } from '../store/store.js';
import type { UrlKey } from '../url/key.js';
import { grouped } from '../words.js';
import type { Answerer } from './answerer.js';
import type { CounterWatch } from './counter-watch.js';
import { Explorer, type Visit } from './explorer.js';
import { STATE } from './frontier.js';
import type { TokenWatch } from './token-watch.js';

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
  scheduler: Scheduler;
  answerer: Answerer;
  counters: CounterWatch;
  tokens: TokenWatch;
  cookieVersion(): number;
  signal?: AbortSignal;
}

/** A resumed run asks again for what may have ended the last one, and for what set its cookies. */
const isRepeated = ({ kind, status, flags }: FetchRecord): boolean =>
  kind === 'unanswered' || isDenial(status) || (flags & FLAG.setsCookie) !== 0;

/** The loop: takes URLs from the explorer, gets their answers, and stores them. */
export class Crawler {
  done = 0;
  errors = 0;
  stopped?: Stop;
  readonly #parts: CrawlerParts;
  readonly #explorer: Explorer;
  #active = 0;
  #pages = 0;
  #replays = 0;
  #error?: { cause: unknown };
  #onIdle?: () => void;
  /** How links spelt an address, where that was not the normal way. */
  readonly #spellings = new Map<UrlKey, string>();
  /** Answers that may change with a cookie or spelling learnt later. Each gets one more try. */
  readonly #unsettled = new Map<UrlId, () => boolean>();
  readonly #retried = new Set<UrlId>();

  constructor(parts: CrawlerParts) {
    this.#parts = parts;
    this.#explorer = new Explorer(parts.store.urlTable, parts.policy, (key) => parts.answerer.peek(key));
    parts.scheduler.onRoom(() => this.#pump());
  }

  get queued(): number {
    return this.#explorer.frontier.size + this.#active;
  }

  get cuts(): Cut[] {
    return this.#explorer.cuts;
  }

  /** Crawls from these URLs until nothing is left. It may be called again with more. */
  async crawl(roots: Iterable<UrlId>, { followLinks = true } = {}): Promise<void> {
    const { scheduler, signal } = this.#parts;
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
    await scheduler.finish();
    if (scheduler.stopped) this.stopped = { by: 'server', reason: scheduler.stopped };
    else if (this.#atOwnLimit() && this.queued)
      this.stopped = { by: 'limit', reason: `the crawl reached its limit of ${grouped(MAX_PAGES)} URLs` };
  }

  #atOwnLimit(): boolean {
    return this.#parts.policy.settings.maxPages === undefined && this.done + this.#active >= MAX_PAGES;
  }

  /** Whatever is in flight may turn out to be a page, so it counts against `--max-pages`. */
  #isOver(): boolean {
    const { scheduler, policy, tokens, signal } = this.#parts;
    const full = this.#pages + this.#active >= (policy.settings.maxPages ?? Number.POSITIVE_INFINITY);
    return full || this.#atOwnLimit() || Boolean(this.#error || scheduler.stopped || tokens.found || signal?.aborted);
  }

  #pump(): void {
    if (!this.#onIdle) return;
    while (this.#parts.scheduler.hasRoom && this.#replays < REPLAYS_PER_TURN && !this.#isOver()) {
      const visit = this.#explorer.next();
      if (visit) void this.#visit(visit);
      else break;
    }
    if (this.#active > 0 || this.#replays >= REPLAYS_PER_TURN || !this.#parts.scheduler.hasRoom) return;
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

  #tally({ id }: Visit, { kind, notes }: FetchRecord): void {
    const isFirst = !this.#retried.has(id);
    if (isFirst) this.done++;
    if (isReadable(kind)) this.#pages++;
    if (isFirst && (kind === 'error' || kind === 'unanswered')) this.errors++;
    for (const [key, spelling] of notes?.spellings ?? []) this.#spellings.set(key, spelling);
  }

  async #answer(visit: Visit): Promise<FetchRecord> {
    const { id, key } = visit;
    const { store, cookieVersion } = this.#parts;
    if (this.#retried.has(id)) return this.#fetch(visit, undefined, this.#spellings.get(key));
    const stored = store.inherited(id);
    const cookies = cookieVersion();
    const replayed = stored?.current && !isRepeated(stored.answer) ? stored.answer : undefined;
    if (replayed) this.#countReplay();
    const answer = replayed ?? (await this.#fetch(visit, stored?.answer));
    if (answer.kind === 'error') this.#unsettled.set(id, () => this.#spellings.has(key));
    // A cookie gate sends a visitor away, and lets them in once some other URL has set its cookie.
    const mayBeGate = answer.kind === 'redirect' && (isTemporary(answer.status) || answer.status === 200);
    if (mayBeGate) this.#unsettled.set(id, () => cookieVersion() !== cookies);
    return answer;
  }

  async #fetch({ id, key, referrer }: Visit, stored?: FetchRecord, spelling?: string): Promise<FetchRecord> {
    const { store, answerer, counters, tokens, policy } = this.#parts;
    const answer = await answerer.answer(key, stored, spelling);
    if (answer === stored) {
      store.confirm(id);
      return answer;
    }
    const before = stored && answer.content && store.content(id);
    store.save(id, answer);
    if (before && answer.content) await counters.inspect(key, before, answer.content);
    const mayHaveToken = referrer && answer.kind === 'page' && key.includes('?') && policy.obeys('traps');
    if (mayHaveToken) await tokens.observe(key, answer.title, referrer.key);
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
