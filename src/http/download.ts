import { SitewalkError } from '../errors.js';
import { isWeb } from '../url/key.js';
import { Cookies } from './cookies.js';
import { type HttpRequest, type HttpResponse, isRedirect, locationOf, MAX_REDIRECTS, whole } from './message.js';
import { describeResponse, type Scheduler } from './scheduler.js';

export const requestFor = (url: URL, read: HttpRequest['read']): HttpRequest => ({
  origin: url.origin,
  path: url.pathname + url.search,
  read,
});

/** A URL without credentials, fit for a message. */
export const shown = (url: URL): string => url.origin + url.pathname + url.search;

/** Requests a URL and follows its redirects for as long as `plan` has a request for each. */
export async function follow(
  scheduler: Scheduler,
  start: URL,
  plan: (url: URL) => HttpRequest | undefined,
  retries?: number,
): Promise<{ url: URL; response: HttpResponse } | undefined> {
  let last: { url: URL; response: HttpResponse } | undefined;
  const cookies = new Cookies();
  for (let url: URL | null = start, hops = 0; url && isWeb(url) && hops <= MAX_REDIRECTS; hops++) {
    const request = plan(url);
    if (!request) break;
    last = { url, response: await scheduler.get({ ...request, cookies }, retries) };
    url = isRedirect(last.response.status) ? locationOf(last.response, url.href) : null;
  }
  return last;
}

export function unreachable(url: URL, response: HttpResponse, remedy = 'check the address'): SitewalkError {
  const message = `Cannot fetch ${shown(url)}: ${describeResponse(response)}; ${response.failure?.remedy ?? remedy}.`;
  return new SitewalkError('unreachable', message, { cause: response.failure });
}

/** Somewhat over the protocol's 50 MiB, so that a file past that limit can be told so. */
const MAX_LIST_BYTES = 64 * 1024 * 1024;

/** Fetches sitemaps and lists of URLs. Where `allows` is given, no other URL is requested. */
export function downloader(
  scheduler: Scheduler,
  allows: (url: URL) => boolean = () => true,
): (url: string) => Promise<Uint8Array> {
  return async (text) => {
    const start = new URL(text);
    const plan = (url: URL): HttpRequest | undefined =>
      allows(url) ? { ...requestFor(url, 'successes'), maxBytes: MAX_LIST_BYTES } : undefined;
    const last = await follow(scheduler, start, plan);
    if (!last)
      throw new SitewalkError(
        'unreachable',
        `Did not fetch ${shown(start)}, as it is outside the site or robots.txt forbids it.`,
      );
    if (!last.response.body) throw unreachable(last.url, last.response);
    return whole(last.response.body);
  };
}
