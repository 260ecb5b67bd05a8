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
/** After this many failures in a row, a page that is known to work shows whether the server still does. */
const SUSPICIOUS_STREAK = 16;
const CHECKUP_WAITS_MS = [0, 1000, 2000, 4000, 8000];
/** A rate limit often counts by the minute. */
const THROTTLED_CHECKUP_WAITS_MS = [16_000, 32_000, 60_000];

export interface SchedulerSettings {
  concurrency: number;
  rate?: number;
  retries: number;
  render?: boolean;
  signal?: AbortSignal;
  onNotice?: (message: string) => void;
  onRequest?: (request: { url: string; status: number; failure?: string }) => void;
}

type Health = 'well' | 'recovered' | 'down';

function retryAfterMs({ headers }: HttpResponse): number | undefined {
  const value = header(headers, 'retry-after')?.trim();
  if (value && /^\d+$/.test(value)) return Number(value) * 1000;
  const date = parseHttpDate(value);
  return date && Math.max(0, date - (parseHttpDate(header(headers, 'date')) ?? Date.now()));
}

const isThrottled = ({ status }: HttpResponse): boolean => status === 429 || status === 503;

export const describeResponse = ({ failure, status }: HttpResponse): string =>
  failure?.reason ?? `the server answered ${status}`;

/** Every request of a crawl passes through here. It limits concurrency and pace, retries, and decides when to stop. */
export class Scheduler {
  readonly throttle: Throttle;
  requests = 0;
  bytes = 0;
  /** Why no more requests are made. */
  stopped?: string;
  /** A request that is known to succeed. Until there is one, the server's health is not judged. */
  canary?: HttpRequest;
  readonly #transport: Transport;
  readonly #settings: SchedulerSettings;
  readonly #queue: PQueue;
  readonly #limit: ConcurrencyLimit;
  readonly #signal: AbortSignal;
  #lastGood?: HttpRequest;
  #successes = 0;
  #streak = 0;
  /** Whether a throttled request has succeeded later, which shows that 503 is how this server limits the rate. */
  #limitsRate = false;
  #checkup?: Promise<Health>;
  #recoveredAt = 0;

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

  /** Checks, when a crawl has run out of URLs, that this is not because the server shut us out. */
  async finish(): Promise<Health> {
    return this.#streak > 0 && this.canary ? this.#checkHealth() : 'well';
  }

  async #persist(request: HttpRequest, retries: number): Promise<HttpResponse> {
    let response: HttpResponse | undefined;
    let spared = false;
    for (let failures = 0, outages = 0, successes = -1; ; failures++) {
      if (this.#checkup) await this.#checkup;
      if (this.stopped)
        return (
          response ?? {
            status: 0,
            headers: {},
            bytes: 0,

            sentAt: Date.now(),
            failure: { kind: 'network', reason: this.stopped },
          }
        );
      const wasThrottled = response !== undefined && isThrottled(response);
      response = await this.#attempt(request);
      const unanswered = isUnanswered(response);
      if (!unanswered && !isDenial(response.status)) {
        this.#limitsRate ||= wasThrottled;
        return response;
      }
      // A stale keep-alive socket, or a reply that needs the other parser, is no fault of the page.
      if (!spared && (response.failure?.kind === 'reset' || response.failure?.kind === 'dialect')) {
        spared = true;
        failures--;
        continue;
      }
      const patient = unanswered && this.#backOff(response, failures === 0 || successes === this.#successes);
      successes = this.#successes;
      const extra =
        retries && (response.status === 429 || (response.status === 503 && this.#limitsRate)) ? THROTTLED_RETRIES : 0;
      const givesUp = !patient || failures >= retries + extra || response.failure?.kind === 'setup';
      if (this.canary && (this.#streak >= SUSPICIOUS_STREAK || (givesUp && unanswered && this.#streak > 0)))
        await this.#checkHealth();
      if (response.sentAt < this.#recoveredAt && outages++ < retries) failures = -1;
      else if (givesUp) return response;
      else await this.throttle.sleep(FIRST_RETRY_MS * 2 ** Math.min(failures, 3));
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
    this.requests++;
    this.bytes += response.bytes;
    this.#settings.onRequest?.({
      url: request.origin + request.path,
      status: response.status,
      failure: response.failure?.reason,
    });
    if (isUnanswered(response) || isDenial(response.status)) {
      this.#streak++;
    } else {
      this.#streak = 0;
      this.#successes++;
      if (response.status === 200 && request.read === 'pages') this.#lastGood = request;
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

  /** Holds all other requests back until the server has shown whether it is up. */
  #checkHealth(): Promise<Health> {
    this.#checkup ??= this.#askKnownPages().finally(() => {
      this.#checkup = undefined;
    });
    return this.#checkup;
  }

  async #askKnownPages(): Promise<Health> {
    const waits = [...CHECKUP_WAITS_MS];
    for (let round = 0; !this.stopped; round++) {
      await this.throttle.sleep(waits[round] ?? 0);
      // Two pages take turns, so that one that has broken since does not end the crawl.
      const { origin, path } = (round % 2 && this.#lastGood) || (this.canary as HttpRequest);
      const response = await this.#attempt({ origin, path, read: 'none' });
      if (this.#streak === 0) {
        if (round === 0) this.throttle.relax();
        else this.#recoveredAt = Date.now();
        return round === 0 ? 'well' : 'recovered';
      }
      if (round === 0)
        this.#settings.onNotice?.(
          `Pages that worked now fail (${describeResponse(response)}). Waiting for the server.`,
        );
      if (round === 0 && response.status === 429) waits.push(...THROTTLED_CHECKUP_WAITS_MS);
      if (!this.#backOff(response, false) || round === waits.length - 1) {
        const what =
          isDenial(response.status) || response.status === 429 ? 'began refusing every request' : 'stopped answering';
        this.stopped = `the server ${what} (${response.failure?.reason ?? `status ${response.status}`})`;
      }
    }
    return 'down';
  }
}
