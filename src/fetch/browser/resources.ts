import type { Request as BrowserRequest } from 'playwright-core';
import { isWeb } from '../../url/address.js';
import { header, headerLines, isRedirect, locationOf, MAX_REDIRECTS, type Reply, type Transport } from '../reply.js';

/** What can be handed to the browser in answer to a request. */
export interface Fulfilment {
  status: number;
  headers: Record<string, string>;
  body: Buffer;
}

/** The site's own path for a URL under one of its other names, such as its public one. */
export type Localise = (url: URL, origin: string) => string | undefined;

const MAX_CACHED_BYTES = 64 * 1024 * 1024;
/** These describe the connection, or would have the browser skip a body that we never gave it. */
const NOT_FORWARDED =
  /^(:|host$|connection$|content-length$|accept-encoding$|user-agent$|if-none-match$|if-modified-since$)/;
const NOT_RETURNED = /^(content-(encoding|length|disposition)|transfer-encoding|connection|link|refresh|set-cookie)$/;

export function fulfilmentOf({ status, headers, body = Buffer.alloc(0) }: Reply): Fulfilment {
  const names = Object.keys(headers).filter((name) => !NOT_RETURNED.test(name));
  const kept = Object.fromEntries(names.map((name) => [name, headerLines(headers, name).join(', ')]));
  // Our own jar holds the session. The browser gets only the cookies that scripts may read.
  const cookies = headerLines(headers, 'set-cookie').filter((line) => !/;\s*httponly/i.test(line));
  return { status, headers: cookies.length ? { ...kept, 'set-cookie': cookies.join('\n') } : kept, body };
}

/**
 * Fetches what pages ask for. The browser has no network of its own, so the proxy, `--resolve` and the
 * rule that credentials go only to the site hold for scripts and data exactly as they do for pages.
 */
export class Resources {
  readonly #transport: Transport;
  readonly #localise: Localise;
  readonly #cache = new Map<string, Fulfilment>();
  #cachedBytes = 0;

  constructor(transport: Transport, localise: Localise) {
    this.#transport = transport;
    this.#localise = localise;
  }

  /** Undefined when no answer came. */
  async fetch(request: BrowserRequest, origin: string, signal: AbortSignal): Promise<Fulfilment | undefined> {
    const isCode = /^(script|stylesheet)$/.test(request.resourceType());
    const cached = isCode ? this.#cache.get(request.url()) : undefined;
    if (cached) return cached;
    const reply = await this.#follow(request, origin, signal);
    if (!reply || reply.failure) return undefined;
    const fulfilment = fulfilmentOf(reply);
    const mayKeep = reply.status === 200 && !header(reply.headers, 'cache-control')?.includes('no-store');
    if (isCode && mayKeep && this.#cachedBytes < MAX_CACHED_BYTES) {
      this.#cachedBytes += fulfilment.body.length;
      this.#cache.set(request.url(), fulfilment);
    }
    return fulfilment;
  }

  async #follow(request: BrowserRequest, site: string, signal: AbortSignal): Promise<Reply | undefined> {
    let headers = Object.fromEntries(Object.entries(request.headers()).filter(([name]) => !NOT_FORWARDED.test(name)));
    let method = request.method();
    let body = request.postDataBuffer() ?? undefined;
    for (let url: URL | null = new URL(request.url()), hops = 0; url && isWeb(url) && hops <= MAX_REDIRECTS; hops++) {
      const local = url.origin === site ? undefined : this.#localise(url, site);
      const origin = local === undefined ? url.origin : site;
      const path = local ?? url.pathname + url.search;
      // Cookies do not tell ports apart, and the site's must not reach another service on its host.
      if (origin !== site && url.hostname === new URL(site).hostname) delete headers.cookie;
      const reply = await this.#transport.send({
        origin,
        path,
        method,
        headers,
        body,
        signal,
        read: 'all',
        anonymous: origin !== site,
      });
      if (!isRedirect(reply.status) || signal.aborted) return reply;
      const next: URL | null = locationOf(reply, url.href);
      if (next?.origin !== url.origin) headers = { accept: headers.accept ?? '*/*' };
      if (reply.status < 307) [method, body] = ['GET', undefined];
      url = next;
    }
    return undefined;
  }
}
