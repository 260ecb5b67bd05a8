import { setTimeout as sleep } from 'node:timers/promises';
import type { Cookies } from '../http/cookies.js';
import {
  type Headers,
  type HttpRequest,
  type HttpResponse,
  header,
  isUnanswered,
  type Transport,
} from '../http/message.js';
import { type Fulfilment, fulfilmentOf } from './fulfilment.js';
import type { RequestGuard, Sender } from './guard.js';
import type { PageRequest } from './requests.js';

/** The site's own path for a URL under one of its other names, such as its public one. */
export type Localise = (url: URL, origin: string) => string | undefined;

/** The page that a request is made for. */
export interface Initiator {
  site: string;
  /** Those that came with the page, and with what it has asked for since. */
  cookies: Cookies;
  signal: AbortSignal;
}

const MAX_CACHED_BYTES = 64 * 1024 * 1024;
const FIRST_RETRY_MS = 250;
/** These describe the connection, or would have the server skip a body that the browser does not hold. */
const NOT_FORWARDED = /^(host|connection|content-length|accept-encoding|user-agent|if-none-match|if-modified-since)$/;

function forwarded(headers: Record<string, string>): Record<string, string> {
  const named = Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value] as const);
  return Object.fromEntries(named.filter(([name]) => !NOT_FORWARDED.test(name)));
}

/** The browser takes the site's other names for other origins, and needs permission to read from them. */
function corsHeaders(site: string, asked: Record<string, string>): Headers {
  return {
    'access-control-allow-origin': site,
    'access-control-allow-credentials': 'true',
    'access-control-allow-methods': asked['access-control-request-method'],
    'access-control-allow-headers': asked['access-control-request-headers'],
  };
}

/**
 * Fetches what pages ask for. The browser has no network of its own, so the proxy, `--resolve` and the
 * rule that credentials go only to the site hold for scripts and data exactly as they do for pages.
 * Redirects go back to the browser, which asks again: that is the only way to get CORS and a module's base URL right.
 */
export class Resources {
  readonly #transport: Transport;
  readonly #guard: RequestGuard;
  readonly #localise: Localise;
  readonly #retries: number;
  readonly #cache = new Map<string, Fulfilment>();
  #cachedBytes = 0;

  constructor(transport: Transport, guard: RequestGuard, localise: Localise, retries: number) {
    this.#transport = transport;
    this.#guard = guard;
    this.#localise = localise;
    this.#retries = retries;
  }

  /** A script file that a page has loaded already. */
  loaded(url: string): HttpResponse | undefined {
    const cached = this.#cache.get(url);
    if (!cached) return undefined;
    const headers = Object.fromEntries(cached.responseHeaders.map(({ name, value }) => [name, value]));
    return { status: 200, headers, body: [Buffer.from(cached.body, 'base64')], bytes: 0, sentAt: Date.now() };
  }

  /** Undefined when no answer came. */
  async fetch(request: PageRequest, page: Initiator): Promise<Fulfilment | undefined> {
    if (!this.#guard.allows(request)) return undefined;
    const cached = request.isCode ? this.#cache.get(request.url) : undefined;
    if (cached) return cached;
    const response = await this.#ask(request, page);
    if (response.failure) return undefined;
    const fulfilment = fulfilmentOf(response);
    const mayKeep = response.status === 200 && !header(response.headers, 'cache-control')?.includes('no-store');
    if (request.isCode && mayKeep && this.#cachedBytes < MAX_CACHED_BYTES) {
      this.#cachedBytes += fulfilment.body.length;
      this.#cache.set(request.url, fulfilment);
    }
    return fulfilment;
  }

  async #ask(request: PageRequest, { site, cookies, signal }: Initiator): Promise<HttpResponse> {
    const url = new URL(request.url);
    const headers = forwarded(request.headers);
    const { method, body } = request;
    const path = url.pathname + url.search;
    const plain: HttpRequest = { origin: url.origin, path, method, headers, body, signal, read: 'all' };
    if (url.origin === site) return this.#askSite(plain, cookies);
    const local = this.#localise(url, site);
    if (local === undefined) {
      // Cookies do not tell ports apart, and the site's must not reach another service on its host.
      if (url.hostname === new URL(site).hostname) delete headers.cookie;
      return this.#persist(this.#guard.transportFor(site), { ...plain, anonymous: true }, 0);
    }
    const cors = corsHeaders(site, headers);
    if (cors['access-control-allow-methods']) return { status: 204, headers: cors, bytes: 0, sentAt: Date.now() };
    const response = await this.#askSite({ ...plain, origin: site, path: local }, cookies);
    return { ...response, headers: { ...response.headers, ...cors } };
  }

  #askSite(request: HttpRequest, cookies: Cookies): Promise<HttpResponse> {
    return this.#persist(this.#transport, { ...request, cookies }, this.#retries);
  }

  /** An app shows an error, often its not-found view, for data that failed once. Only a GET is safe to repeat. */
  async #persist(transport: Sender, request: HttpRequest, retries: number): Promise<HttpResponse> {
    let response = await transport.send(request);
    const mayRepeat = (): boolean => request.method === 'GET' && isUnanswered(response) && !request.signal?.aborted;
    // A stale keep-alive socket, or a reply that needs the other parser, is no fault of the server.
    if (mayRepeat() && /^(reset|dialect)$/.test(response.failure?.kind ?? '')) response = await transport.send(request);
    for (let failures = 0; failures < retries && mayRepeat(); failures++) {
      await sleep(FIRST_RETRY_MS * 2 ** failures, undefined, { signal: request.signal });
      response = await transport.send(request);
    }
    return response;
  }
}
