import { downloader } from '../crawl/download.js';
import type { Requester } from '../crawl/requester.js';
import { SitewalkError } from '../errors.js';
import type { Policy } from '../rules/policy.js';
import { isWebUrl } from '../sitemap/address.js';
import type { UrlListOptions } from '../sitemap/url-list.js';
import { type Address, type Addresses, isOnSite } from '../url/address.js';
import { counted } from '../words.js';
import { openSession } from './session.js';
import { type Settings, startOf, withoutLogin } from './settings.js';

/** Lists of URLs that the site is known to have had. */

export interface KnownList {
  source: string;
  urls: string[];
}

async function readList(source: string, options: UrlListOptions): Promise<KnownList> {
  const { readUrlList } = await import('../sitemap/url-list.js');
  const urls: string[] = [];
  for await (const batch of readUrlList(source, options)) for (const url of batch) urls.push(url);
  return { source, urls };
}

/** Reads a list that the user named. Its own login, if it has one, goes to its own host and the site's do not. */
export async function readKnown(source: string, settings: Settings, site: Requester): Promise<KnownList> {
  const { onNotice: onProblem } = settings;
  const start = isWebUrl(source) ? startOf(source) : undefined;
  if (!start?.login) return readList(source, { download: downloader(site), onProblem });
  const session = await openSession({ ...settings, auth: undefined, header: [], cookie: [] }, start.login);
  session.client.trust(start.url.origin);
  return readList(withoutLogin(source), { download: downloader(session.requester), onProblem }).finally(session.close);
}

/** Reads the sitemaps that robots.txt names on the site itself. One that is missing is only mentioned. */
export async function readAnnounced(
  sitemaps: readonly string[],
  { addresses, policy, requester }: { addresses: Addresses; policy: Policy; requester: Requester },
  onProblem?: (message: string) => void,
): Promise<KnownList[]> {
  const { origin } = addresses.names;
  const fromSite = downloader(requester, (url) => url.origin === origin && !policy.blocked(addresses.of(url)));
  const download = (url: string): Promise<Uint8Array> => fromSite(addresses.url(addresses.ofText(url)));
  const lists: KnownList[] = [];
  for (const address of new Set(sitemaps.map((url) => addresses.ofText(url)).filter(isOnSite))) {
    try {
      lists.push(await readList(addresses.url(address), { download, onProblem }));
    } catch (error) {
      if (!(error instanceof SitewalkError)) throw error;
      onProblem?.(`robots.txt names a sitemap that cannot be read. ${error.message}`);
    }
  }
  return lists;
}

/** The list's URLs that are on the site. */
export function addressesIn(
  { source, urls }: KnownList,
  addresses: Addresses,
  onNotice?: (message: string) => void,
): Address[] {
  const all = urls.map((url) => addresses.ofText(url));
  const own = all.filter(isOnSite);
  const example = all.find((address) => !isOnSite(address));
  if (example !== undefined) {
    const skipped = counted(all.length - own.length, 'URL');
    onNotice?.(
      `Skipping ${skipped} of another site in ${source}, such as ${addresses.url(example)}. If it is this one, pass --alias.`,
    );
  }
  return own;
}
