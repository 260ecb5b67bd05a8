import { isDenial, isTemporary } from '../fetch/reply.js';
import { TRAIT } from '../page/facts.js';
import { MAX_PAGES, type Policy } from '../rules/policy.js';
import type { Cut } from '../rules/traps.js';
import { type Answer, type Id, isReadable } from '../store/answer.js';
import type { Stop } from '../store/run.js';
import type { Store } from '../store/store.js';
import type { Address } from '../url/address.js';
import { grouped } from '../words.js';
import type { Answerer } from './answerer.js';
import type { CounterWatch } from './counter-watch.js';
import { Explorer, type Visit } from './explorer.js';
import { STATE } from './frontier.js';
import type { Requester } from './requester.js';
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
  requester: Requester;
  answerer: Answerer;
  counters: CounterWatch;
  tokens: TokenWatch;
  cookieVersion(): number;
  signal?: AbortSignal;
}

/** A resumed run asks again for what may have ended the last one, and for what set its cookies. */
const isRepeated = ({ kind, status, traits }: Answer): boolean =>
  kind === 'unanswered' || isDenial(status) || (traits & TRAIT.setsCookie) !== 0;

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
    if (requester.stopped) this.stopped = { by: 'server', reason: requester.stopped };
    else if (this.#atOwnLimit() && this.queued)
      this.stopped = { by: 'limit', reason: `the crawl reached its limit of ${grouped(MAX_PAGES)} URLs` };
  }

  #atOwnLimit(): boolean {
    return this.#parts.policy.settings.maxPages === undefined && this.done + this.#active >= MAX_PAGES;
  }

  /** Whatever is in flight may turn out to be a page, so it counts against `--max-pages`. */
  #isOver(): boolean {
    const { requester, policy, tokens, signal } = this.#parts;
    const full = this.#pages + this.#active >= (policy.settings.maxPages ?? Number.POSITIVE_INFINITY);
    return full || this.#atOwnLimit() || Boolean(this.#error || requester.stopped || tokens.found || signal?.aborted);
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
    const isFirst = !this.#retried.has(id);
    if (isFirst) this.done++;
    if (isReadable(kind)) this.#pages++;
    if (isFirst && (kind === 'error' || kind === 'unanswered')) this.errors++;
    for (const [address, spelling] of notes?.spellings ?? []) this.#spellings.set(address, spelling);
  }

  async #answer(visit: Visit): Promise<Answer> {
    const { id, address } = visit;
    const { store, cookieVersion } = this.#parts;
    if (this.#retried.has(id)) return this.#fetch(visit, undefined, this.#spellings.get(address));
    const stored = store.inherited(id);
    const cookies = cookieVersion();
    const replayed = stored?.current && !isRepeated(stored.answer) ? stored.answer : undefined;
    if (replayed) this.#countReplay();
    const answer = replayed ?? (await this.#fetch(visit, stored?.answer));
    if (answer.kind === 'error') this.#unsettled.set(id, () => this.#spellings.has(address));
    // A cookie gate sends a visitor away, and lets them in once some other URL has set its cookie.
    const mayBeGate = answer.kind === 'redirect' && (isTemporary(answer.status) || answer.status === 200);
    if (mayBeGate) this.#unsettled.set(id, () => cookieVersion() !== cookies);
    return answer;
  }

  async #fetch({ id, address, referrer }: Visit, stored?: Answer, spelling?: string): Promise<Answer> {
    const { store, answerer, counters, tokens, policy } = this.#parts;
    const answer = await answerer.answer(address, stored, spelling);
    if (answer === stored) {
      store.confirm(id);
      return answer;
    }
    const before = stored && answer.content && store.content(id);
    store.save(id, answer);
    if (before && answer.content) await counters.inspect(address, before, answer.content);
    const mayHaveToken = referrer && answer.kind === 'page' && address.includes('?') && policy.obeys('traps');
    if (mayHaveToken) await tokens.observe(address, answer.title, referrer.address);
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
