import { type HttpResponse, isRedirect, isTemporary, locationOf, MAX_REDIRECTS } from '../http/message.js';
import type { Scheduler } from '../http/scheduler.js';
import { FLAG } from '../parse/facts.js';
import type { Policy } from '../rules/policy.js';
import { type FetchRecord, isReadable } from '../store/fetch-record.js';
import type { SiteUrls, UrlKey } from '../url/key.js';
import { signalText } from './source.js';

/** Asking without cookies is given up when it has not helped this many times in a row. */
const MAX_FRUITLESS_TRIES = 20;

export interface AskerParts {
  scheduler: Scheduler;
  siteUrls: SiteUrls;
  policy: Policy;
  /** Replies that came while finding the site, by path and query. Each is used once. */
  preloaded: Map<string, HttpResponse>;
  cookieVersion(): number;
}

/** The last reply for an address. */
export interface Asked {
  response: HttpResponse;
  /** The path and query that were sent for it. */
  path: string;
  location: URL | null;
  /** Another spelling of the address that the server redirects to, and that robots.txt forbids. */
  forbidden?: string;
  setsCookie: boolean;
}

function validators({ kind, flags, etag, lastModified }: FetchRecord): Record<string, string> | undefined {
  // A 304 might not set the cookie again.
  if (!isReadable(kind) || flags & FLAG.setsCookie) return undefined;
  // A server that has If-None-Match ignores If-Modified-Since (RFC 9110).
  if (!etag) return lastModified ? { 'if-modified-since': lastModified } : undefined;
  // Apache adds "-gzip" to an ETag and then fails to recognise it.
  return { 'if-none-match': etag.endsWith('-gzip"') ? `${etag}, ${etag.replace('-gzip"', '"')}` : etag };
}

/** Makes the requests that one address takes: conditional at first, and through the server's redirects to itself. */
export class Asker {
  readonly #parts: AskerParts;
  readonly #cookiesAtStart: number;
  #fruitlessTries = 0;

  constructor(parts: AskerParts) {
    this.#parts = parts;
    this.#cookiesAtStart = parts.cookieVersion();
  }

  /** Undefined when the server says that `stored` still holds. */
  async ask(key: UrlKey, stored?: FetchRecord, firstSpelling: string = key): Promise<Asked | undefined> {
    const { siteUrls, policy, cookieVersion } = this.#parts;
    const { origin } = siteUrls.names;
    let headers = stored && validators(stored);
    let setsCookie = false;
    for (let path = firstSpelling, hops = 0; ; hops++) {
      const cookies = cookieVersion();
      const response = await this.#get(path, headers);
      setsCookie ||= response.setsCookie;
      if (response.status === 304 && headers) {
        if (signalText(response) === stored?.notes?.signals && path === (stored?.notes?.spelling ?? key))
          return undefined;
        headers = undefined;
        continue;
      }
      const location = isRedirect(response.status) ? locationOf(response, origin + path) : null;
      const asked = { response, path, location, setsCookie };
      if (location?.origin !== origin || siteUrls.of(location) !== key) {
        return isTemporary(response.status) && cookies > this.#cookiesAtStart ? this.#withoutCookies(asked) : asked;
      }
      // A redirect to the same address is the server's choice of spelling, or its way to set a cookie.
      const next = location.pathname + location.search;
      const forbidden = policy.blocked(next) ? next : undefined;
      const isNews = cookieVersion() !== cookies || (next !== path && !forbidden);
      if (!isNews || hops >= MAX_REDIRECTS) return { ...asked, forbidden };
      if (!forbidden) path = next;
    }
  }

  #get(path: string, headers?: Record<string, string>): HttpResponse | Promise<HttpResponse> {
    const { preloaded, scheduler, siteUrls } = this.#parts;
    const response = preloaded.size > 0 ? preloaded.get(path) : undefined;
    if (response) preloaded.delete(path);
    return response ?? scheduler.get({ origin: siteUrls.names.origin, path, read: 'pages', headers });
  }

  /** A cookie picked up on the way, such as a choice of language, may be all that sends us away from a page. */
  async #withoutCookies(asked: Asked): Promise<Asked> {
    const { scheduler, siteUrls } = this.#parts;
    if (asked.setsCookie || this.#fruitlessTries >= MAX_FRUITLESS_TRIES) return asked;
    const response = await scheduler.get({
      origin: siteUrls.names.origin,
      path: asked.path,
      read: 'pages',
      newVisitor: true,
    });
    this.#fruitlessTries = response.status === 200 ? 0 : this.#fruitlessTries + 1;
    return response.status === 200 ? { ...asked, response, location: null } : asked;
  }
}
