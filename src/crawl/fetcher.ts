import { Cookies } from '../http/cookies.js';
import {
  type HttpRequest,
  type HttpResponse,
  isRedirect,
  isTemporary,
  locationOf,
  MAX_REDIRECTS,
} from '../http/message.js';
import type { Scheduler } from '../http/scheduler.js';
import type { Policy } from '../rules/policy.js';
import { type FetchRecord, isReadable } from '../store/fetch-record.js';
import type { SiteUrls, UrlKey } from '../url/key.js';
import { parametersOf, pathOf } from '../url/parameters.js';
import { Downloads } from './downloads.js';
import { signalText } from './parser-input.js';

export interface FetcherParts {
  scheduler: Scheduler;
  siteUrls: SiteUrls;
  policy: Policy;
  /** The responses that came while finding the site, by path and query. Each is used once. */
  preloaded: Map<string, HttpResponse>;
  /** The cookies that a gate in front of the start page needs. */
  gateCookies: Cookies;
}

/** The last response for a URL. */
export interface Fetched {
  response: HttpResponse;
  /** The path and query that were sent for it. */
  path: string;
  location: URL | null;
  /** Another spelling of the URL that the server redirects to, and that robots.txt forbids. */
  forbidden?: string;
  setsCookie: boolean;
}

interface FetchOptions {
  stored?: FetchRecord;
  cookies?: Cookies;
  /** See `Scheduler.probe`. */
  isProbe?: boolean;
}

export function conditionalHeaders({ etag, lastModified }: FetchRecord): Record<string, string> | undefined {
  // A server that has If-None-Match ignores If-Modified-Since (RFC 9110).
  if (!etag) return lastModified ? { 'if-modified-since': lastModified } : undefined;
  // Apache adds the name of the compression to an ETag, and then fails to recognise it.
  const plain = etag.replace(/-(gzip|br|deflate|zstd)"$/, '"');
  return { 'if-none-match': plain === etag ? etag : `${etag}, ${plain}` };
}

function addsParameters(key: UrlKey, other: UrlKey): boolean {
  const added = parametersOf(other);
  return pathOf(other) === pathOf(key) && parametersOf(key).every((parameter) => added.includes(parameter));
}

/** Makes the requests that one URL takes, as a new visitor would, so that no earlier request changes the answer. */
export class Fetcher {
  /** The only cookies of the site's that are sent with every request. */
  gateCookies: Cookies;
  /** How links spelt a URL whose normal spelling the server does not know. */
  readonly spellings = new Map<UrlKey, string>();
  readonly #parts: FetcherParts;
  readonly #downloads: Downloads;

  constructor(parts: FetcherParts) {
    this.#parts = parts;
    this.#downloads = new Downloads(parts.scheduler);
    this.gateCookies = parts.gateCookies;
  }

  /** Undefined when the server says that `stored` still holds. */
  async fetch(key: UrlKey, options: FetchOptions = {}): Promise<Fetched | undefined> {
    const { stored, cookies = new Cookies(this.gateCookies), isProbe = false } = options;
    const { siteUrls, policy } = this.#parts;
    const { origin } = siteUrls.names;
    const cookiesAtStart = cookies.size;
    const isStart = policy.isSeed(key);
    let headers = stored && isReadable(stored.kind) ? conditionalHeaders(stored) : undefined;
    for (let path: string = this.spellings.get(key) ?? key, hops = 0; ; hops++) {
      const cookiesBefore = cookies.size;
      const response = await this.#get({ origin, path, read: 'pages', headers, cookies, isStart }, isProbe);
      if (response.status === 304 && headers) {
        if (signalText(response) === stored?.notes?.signals && path === (stored?.notes?.spelling ?? key))
          return undefined;
        headers = undefined;
        continue;
      }
      const location = isRedirect(response.status) ? locationOf(response, origin + path) : null;
      const fetched = { response, path, location, setsCookie: cookies.size > cookiesAtStart };
      if (location?.origin !== origin || !this.#staysOn(key, siteUrls.of(location), response)) return fetched;
      const next = location.pathname + location.search;
      const forbidden = policy.blocked(next) ? next : undefined;
      const isNews = cookies.size > cookiesBefore || (next !== path && !forbidden);
      if (!isNews || hops >= MAX_REDIRECTS) return { ...fetched, forbidden };
      if (!forbidden) path = next;
    }
  }

  /** A server sends a visitor back to the same page to respell it, to set a cookie, or to add a marker of its own. */
  #staysOn(key: UrlKey, target: UrlKey, { status }: HttpResponse): boolean {
    return (
      target === key || (isTemporary(status) && addsParameters(key, target) && !this.#parts.policy.refusal(target))
    );
  }

  #get(request: HttpRequest, isProbe: boolean): HttpResponse | Promise<HttpResponse> {
    const { preloaded, scheduler } = this.#parts;
    if (isProbe) return scheduler.probe(request);
    const response = preloaded.size > 0 ? preloaded.get(request.path) : undefined;
    if (response) preloaded.delete(request.path);
    return response ?? this.#downloads.get(request);
  }
}
