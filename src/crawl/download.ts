import { SitewalkError } from '../errors.js';
import { isRedirect, locationOf, MAX_REDIRECTS, type Reply, type Request, whole } from '../fetch/reply.js';
import { isWeb } from '../url/address.js';
import { describeReply, type Requester } from './requester.js';

export const requestFor = (url: URL, read: Request['read']): Request => ({
  origin: url.origin,
  path: url.pathname + url.search,
  read,
});

/** A URL without credentials, fit for a message. */
export const shown = (url: URL): string => url.origin + url.pathname + url.search;

/** Requests a URL and follows its redirects for as long as `plan` has a request for each. */
export async function follow(
  requester: Requester,
  start: URL,
  plan: (url: URL) => Request | undefined,
  retries?: number,
): Promise<{ url: URL; reply: Reply } | undefined> {
  let last: { url: URL; reply: Reply } | undefined;
  for (let url: URL | null = start, hops = 0; url && isWeb(url) && hops <= MAX_REDIRECTS; hops++) {
    const request = plan(url);
    if (!request) break;
    last = { url, reply: await requester.get(request, retries) };
    url = isRedirect(last.reply.status) ? locationOf(last.reply, url.href) : null;
  }
  return last;
}

export function unreachable(url: URL, reply: Reply, remedy = 'check the address'): SitewalkError {
  const message = `Cannot fetch ${shown(url)}: ${describeReply(reply)}; ${reply.failure?.remedy ?? remedy}.`;
  return new SitewalkError('unreachable', message, { cause: reply.failure });
}

/** Somewhat over the protocol's 50 MiB, so that a file past that limit can be told so. */
const MAX_LIST_BYTES = 64 * 1024 * 1024;

/** Fetches sitemaps and lists of URLs. Where `allows` is given, no other URL is requested. */
export function downloader(
  requester: Requester,
  allows: (url: URL) => boolean = () => true,
): (url: string) => Promise<Uint8Array> {
  return async (text) => {
    const start = new URL(text);
    const plan = (url: URL): Request | undefined =>
      allows(url) ? { ...requestFor(url, 'successes'), maxBytes: MAX_LIST_BYTES } : undefined;
    const last = await follow(requester, start, plan);
    if (!last)
      throw new SitewalkError(
        'unreachable',
        `Did not fetch ${shown(start)}, as it is outside the site or robots.txt forbids it.`,
      );
    if (!last.reply.body) throw unreachable(last.url, last.reply);
    return whole(last.reply.body);
  };
}
