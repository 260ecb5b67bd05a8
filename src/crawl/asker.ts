import { isRedirect, isTemporary, locationOf, MAX_REDIRECTS, type Reply } from '../fetch/reply.js';
import { TRAIT } from '../page/facts.js';
import type { Policy } from '../rules/policy.js';
import { type Answer, isReadable } from '../store/answer.js';
import type { Address, Addresses } from '../url/address.js';
import type { Requester } from './requester.js';
import { signalText } from './source.js';

/** Asking without cookies is given up when it has not helped this many times in a row. */
const MAX_FRUITLESS_TRIES = 20;

export interface AskerParts {
  requester: Requester;
  addresses: Addresses;
  policy: Policy;
  /** Replies that came while finding the site, by path and query. Each is used once. */
  preloaded: Map<string, Reply>;
  cookieVersion(): number;
}

/** The last reply for an address. */
export interface Asked {
  reply: Reply;
  /** The path and query that were sent for it. */
  path: string;
  location: URL | null;
  /** Another spelling of the address that the server redirects to, and that robots.txt forbids. */
  forbidden?: string;
  setsCookie: boolean;
}

function validators({ kind, traits, etag, lastModified }: Answer): Record<string, string> | undefined {
  // A 304 might not set the cookie again.
  if (!isReadable(kind) || traits & TRAIT.setsCookie) return undefined;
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
  async ask(address: Address, stored?: Answer, firstSpelling: string = address): Promise<Asked | undefined> {
    const { addresses, policy, cookieVersion } = this.#parts;
    const { origin } = addresses.names;
    let headers = stored && validators(stored);
    let setsCookie = false;
    for (let path = firstSpelling, hops = 0; ; hops++) {
      const cookies = cookieVersion();
      const reply = await this.#get(path, headers);
      setsCookie ||= reply.setsCookie;
      if (reply.status === 304 && headers) {
        if (signalText(reply) === stored?.notes?.signals && path === (stored?.notes?.spelling ?? address))
          return undefined;
        headers = undefined;
        continue;
      }
      const location = isRedirect(reply.status) ? locationOf(reply, origin + path) : null;
      const asked = { reply, path, location, setsCookie };
      if (location?.origin !== origin || addresses.of(location) !== address) {
        return isTemporary(reply.status) && cookies > this.#cookiesAtStart ? this.#withoutCookies(asked) : asked;
      }
      // A redirect to the same address is the server's choice of spelling, or its way to set a cookie.
      const next = location.pathname + location.search;
      const forbidden = policy.blocked(next) ? next : undefined;
      const isNews = cookieVersion() !== cookies || (next !== path && !forbidden);
      if (!isNews || hops >= MAX_REDIRECTS) return { ...asked, forbidden };
      if (!forbidden) path = next;
    }
  }

  #get(path: string, headers?: Record<string, string>): Reply | Promise<Reply> {
    const { preloaded, requester, addresses } = this.#parts;
    const reply = preloaded.size > 0 ? preloaded.get(path) : undefined;
    if (reply) preloaded.delete(path);
    return reply ?? requester.get({ origin: addresses.names.origin, path, read: 'pages', headers });
  }

  /** A cookie picked up on the way, such as a choice of language, may be all that sends us away from a page. */
  async #withoutCookies(asked: Asked): Promise<Asked> {
    const { requester, addresses } = this.#parts;
    if (asked.setsCookie || this.#fruitlessTries >= MAX_FRUITLESS_TRIES) return asked;
    const reply = await requester.get({
      origin: addresses.names.origin,
      path: asked.path,
      read: 'pages',
      newVisitor: true,
    });
    this.#fruitlessTries = reply.status === 200 ? 0 : this.#fruitlessTries + 1;
    return reply.status === 200 ? { ...asked, reply, location: null } : asked;
  }
}
