import PQueue from 'p-queue';
import { HttpClient, type HttpSettings } from '../http/client.js';
import { requestFor } from '../http/download.js';
import { type HttpResponse, header } from '../http/message.js';
import { proxyFor } from '../http/route.js';
import { describeResponse, Scheduler, type SchedulerSettings } from '../http/scheduler.js';
import type { Check } from '../store/audit.js';

const REQUESTS_PER_SECOND = 4;
/** A host that lets this many requests in a row run out of time would hold up the run for all the rest. */
const MAX_TIMEOUTS = 3;
const GONE_STATUSES = [404, 410];
const GONE_HOST_CODES = ['ENOTFOUND', 'ECONNREFUSED'];
/** Cloudflare, AWS and Vercel mark a page that only a browser can get past. */
const CHALLENGE_HEADERS = ['cf-mitigated', 'x-amzn-waf-action', 'x-vercel-mitigated'];

export type OutsideSettings = Omit<HttpSettings, 'credentials'> & SchedulerSettings;

interface Host {
  queue: PQueue;
  scheduler: Scheduler;
  timeouts: number;
}

/** Asks other people's servers: one request at a time for each host, never twice, and with nothing of the user's. */
export class Outside {
  readonly #settings: OutsideSettings;
  readonly #client: HttpClient;
  readonly #hosts = new Map<string, Host>();
  readonly #responses = new Map<string, Promise<HttpResponse | string>>();

  constructor(settings: OutsideSettings) {
    const rate = Math.min(settings.rate ?? REQUESTS_PER_SECOND, REQUESTS_PER_SECOND);
    this.#settings = { ...settings, concurrency: 1, rate, onNotice: undefined };
    this.#client = new HttpClient({ ...this.#settings, credentials: {} });
  }

  get schedulers(): Scheduler[] {
    return Array.from(this.#hosts.values(), ({ scheduler }) => scheduler);
  }

  /** The response, or why the request was not made. */
  get(url: URL): Promise<HttpResponse | string> {
    const address = url.origin + url.pathname + url.search;
    const host = this.#hostOf(url);
    const response = this.#responses.get(address) ?? host.queue.add(() => ask(host, url));
    this.#responses.set(address, response);
    return response;
  }

  /** Many sites turn robots away in ways that look like errors, so only what can mean nothing else counts as broken. */
  judge(url: URL, response: HttpResponse): Pick<Check, 'result' | 'detail'> {
    const { status, failure, headers } = response;
    const detail = describeResponse(response);
    if (CHALLENGE_HEADERS.some((name) => headers[name]))
      return { result: 'unknown', detail: 'the server asked for proof of a human visitor' };
    // Behind a proxy, a failure to connect may be the proxy's own.
    const isHostGone = GONE_HOST_CODES.includes(failure?.code ?? '') && !proxyFor(url, this.#settings.proxy);
    if (isHostGone || GONE_STATUSES.includes(status)) return { result: 'broken', detail };
    return { result: status >= 200 && status < 300 ? 'works' : 'unknown', detail };
  }

  close(): Promise<void> {
    return this.#client.close();
  }

  #hostOf({ hostname }: URL): Host {
    const host = this.#hosts.get(hostname) ?? {
      queue: new PQueue({ concurrency: 1 }),
      scheduler: new Scheduler(this.#client, this.#settings),
      timeouts: 0,
    };
    this.#hosts.set(hostname, host);
    return host;
  }
}

async function ask(host: Host, url: URL): Promise<HttpResponse | string> {
  const { scheduler } = host;
  if (scheduler.stopped) return scheduler.stopped;
  const response = await scheduler.probe({ ...requestFor(url, 'none'), anonymous: true });
  const { status, headers, failure } = response;
  host.timeouts = failure?.kind === 'timeout' ? host.timeouts + 1 : 0;
  if (host.timeouts >= MAX_TIMEOUTS) scheduler.stopped = 'its host had stopped answering';
  if (status === 429 || (status === 503 && header(headers, 'retry-after')))
    scheduler.stopped = 'its host had asked for fewer requests';
  return response;
}
