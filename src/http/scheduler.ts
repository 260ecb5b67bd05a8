import { setMaxListeners } from 'node:events';
import PQueue from 'p-queue';
import { ConcurrencyLimit } from './concurrency-limit.js';
import { parseHttpDate } from './dates.js';
import { type HttpRequest, type HttpResponse, header, isDenial, isUnanswered, type Transport } from './message.js';
import { Throttle } from './throttle.js';

const FIRST_RETRY_MS = 250;
/** A request that the server throttled gets this many more tries, so that a rate limit costs no page. */
const THROTTLED_RETRIES = 6;
const THROTTLED_PAUSE_MS = 1000;
const MAX_RETRY_AFTER_MS = 10 * 60_000;

export interface SchedulerSettings {
  concurrency: number;
  rate?: number;
  retries: number;
  render?: boolean;
  signal?: AbortSignal;
  onNotice?: (message: string) => void;
  onRequest?: (request: { url: string; status: number; failure?: string }) => void;
}

function retryAfterMs({ headers }: HttpResponse): number | undefined {
  const value = header(headers, 'retry-after')?.trim();
  if (value && /^\d+$/.test(value)) return Number(value) * 1000;
  const date = parseHttpDate(value);
  return date && Math.max(0, date - (parseHttpDate(header(headers, 'date')) ?? Date.now()));
}

const isThrottled = ({ status }: HttpResponse): boolean => status === 429 || status === 503;

/** A stale keep-alive socket, or a reply that needs the other parser, is no fault of the page. */
const isSpared = ({ failure }: HttpResponse): boolean => failure?.kind === 'reset' || failure?.kind === 'dialect';

export const describeResponse = ({ failure, status }: HttpResponse): string =>
  failure?.reason ?? `the server answered ${status}`;

/** Every request of a crawl passes through here. It limits concurrency and pace, and retries. */
export class Scheduler {
  readonly throttle: Throttle;
  requests = 0;
  bytes = 0;
  /** Why no more requests are made. */
  stopped?: string;
  /** Called after each try that got no answer. The request waits for what it returns. */
  onFailure?: (response: HttpResponse) => Promise<void> | undefined;
  readonly #transport: Transport;
  readonly #settings: SchedulerSettings;
  readonly #queue: PQueue;
  readonly #limit: ConcurrencyLimit;
  readonly #signal: AbortSignal;
  #successes = 0;
  /** Whether a throttled request has succeeded later, which shows that 503 is how this server limits the rate. */
  #limitsRate = false;
  #held?: Promise<void>;

  constructor(transport: Transport, settings: SchedulerSettings) {
    this.#transport = transport;
    this.#settings = settings;
    this.#queue = new PQueue({ concurrency: settings.concurrency });
    this.#limit = new ConcurrencyLimit(this.#queue);
    this.#signal = AbortSignal.any(settings.signal ? [settings.signal] : []);
    setMaxListeners(0, this.#signal);
    this.throttle = new Throttle(settings.concurrency, this.#signal);
    if (settings.rate) this.throttle.keepApart(1000 / settings.rate);
  }

  get hasRoom(): boolean {
    return this.#queue.size + this.#queue.pending < this.#queue.concurrency;
  }

  /** Replaces any earlier listener. */
  onRoom(listener: () => void): void {
    this.#queue.removeAllListeners('next').on('next', listener);
  }

  /** Rejects only when the signal is aborted. */
  get(request: HttpRequest, retries = this.#settings.retries): Promise<HttpResponse> {
    return this.#queue.add(() => this.#persist(request, retries));
  }

  /** Starts no request but probes until `work` is done. */
  hold(work: Promise<void>): Promise<void> {
    const held = work.finally(() => {
      if (this.#held === held) this.#held = undefined;
    });
    this.#held = held;
    return held;
  }

  /** One try, ahead of the requests that are held. */
  async probe(request: HttpRequest): Promise<HttpResponse> {
    const first = await this.#attempt(request);
    const response = isSpared(first) ? await this.#attempt(request) : first;
    if (!this.#backOff(response, false))
      this.stopped = `the server asks for a wait of over ${MAX_RETRY_AFTER_MS / 60_000} minutes (status ${response.status})`;
    return response;
  }

  async #persist(request: HttpRequest, retries: number): Promise<HttpResponse> {
    let response: HttpResponse | undefined;
    let spared = false;
    for (let failures = 0, successes = -1; ; failures++) {
      while (this.#held) await this.#held;
      if (this.stopped) {
        const failure = { kind: 'network', reason: this.stopped } as const;
        return response ?? { status: 0, headers: {}, bytes: 0, sentAt: Date.now(), failure };
      }
      const wasThrottled = response !== undefined && isThrottled(response);
      response = await this.#attempt(request);
      if (!isUnanswered(response)) {
        this.#limitsRate ||= wasThrottled;
        return response;
      }
      if (!spared && isSpared(response)) {
        spared = true;
        failures--;
        continue;
      }
      const patient = this.#backOff(response, failures === 0 || successes === this.#successes);
      successes = this.#successes;
      const extra =
        retries && (response.status === 429 || (response.status === 503 && this.#limitsRate)) ? THROTTLED_RETRIES : 0;
      await this.onFailure?.(response);
      if (!patient || failures >= retries + extra || response.failure?.kind === 'setup') return response;
      await this.throttle.sleep(FIRST_RETRY_MS * 2 ** Math.min(failures, 3));
    }
  }

  async #attempt(request: HttpRequest): Promise<HttpResponse> {
    const turn = this.throttle.turn();
    if (turn) await turn;
    this.#signal.throwIfAborted();
    const ended = this.#limit.start();
    const response = await this.#transport.send(request);
    // The time of a rendered page is mostly the browser's.
    ended(request.read === 'pages' && (response.status === 200 || response.status === 304) && !this.#settings.render);
    this.#signal.throwIfAborted();
    if (!response.isFromDisk) this.requests++;
    this.bytes += response.bytes;
    this.#settings.onRequest?.({
      url: request.origin + request.path,
      status: response.status,
      failure: response.failure?.reason,
    });
    if (!isUnanswered(response) && !isDenial(response.status)) {
      this.#successes++;
      this.throttle.succeeded(response.sentAt);
    }
    return response;
  }

  /** Slows the whole crawl if the reply asks for that. Returns false when the wait that it asks for is too long. */
  #backOff(response: HttpResponse, isNews: boolean): boolean {
    if (!isThrottled(response) && response.failure?.kind !== 'timeout') return true;
    const wait = isThrottled(response) ? retryAfterMs(response) : 0;
    if (wait !== undefined && wait > MAX_RETRY_AFTER_MS) return false;
    const slowed = isNews && this.throttle.slowDown(response.sentAt, response.status === 429);
    this.throttle.pause(wait ?? (slowed ? THROTTLED_PAUSE_MS : 0));
    if (slowed && wait && wait >= 5000)
      this.#settings.onNotice?.(`The server asks us to wait ${Math.round(wait / 1000)} s.`);
    return true;
  }
}
