import { SitewalkError } from '../errors.js';
import { downloader } from '../http/download.js';
import type { Scheduler } from '../http/scheduler.js';
import { type Settings, startOf, withoutLogin } from '../options/settings.js';
import type { Policy } from '../rules/policy.js';
import { isWebUrl } from '../sitemap/loc.js';
import type { Download } from '../sitemap/read/source.js';
import type { UrlListOptions } from '../sitemap/read/url-list.js';
import { isOnSite, type SiteUrls, type UrlKey } from '../url/key.js';
import { counted } from '../words.js';
import { openContext, withoutCredentials } from './context.js';

/** Lists of URLs that the site is known to have had. */

export interface KnownList {
  source: string;
  urls: string[];
}

async function readList(source: string, options: UrlListOptions): Promise<KnownList> {
  const { readUrlList } = await import('../sitemap/read/url-list.js');
  const urls: string[] = [];
  for await (const batch of readUrlList(source, options)) for (const url of batch) urls.push(url);
  return { source, urls };
}

/** Fetches what a list names on the public host from the site that is crawled. */
function stagingDownloader(site: Scheduler, siteUrls: SiteUrls | undefined): Download {
  const download = downloader(site, (url) => !siteUrls?.isPublic(url));
  return (url) => download(siteUrls?.isPublic(new URL(url)) ? siteUrls.url(siteUrls.ofText(url)) : url);
}

/**
 * Reads a list that the user named. Its own login, if it has one, goes to its own host and the site's do not.
 * The public host is requested only for a list that was named there.
 */
export async function readKnown(
  source: string,
  settings: Settings,
  site: Scheduler,
  siteUrls?: SiteUrls,
): Promise<KnownList> {
  const options = { onProblem: settings.onNotice, siteUrls };
  const start = isWebUrl(source) ? startOf(source) : undefined;
  const isLive = start && siteUrls?.isPublic(start.url);
  if (!start || !(start.login || isLive))
    return readList(source, { ...options, download: stagingDownloader(site, siteUrls) });
  const context = await openContext(withoutCredentials(settings), start.login);
  context.client.trust(start.url.origin);
  return readList(withoutLogin(source), { ...options, download: downloader(context.scheduler) }).finally(context.close);
}

/** Reads the sitemaps that robots.txt names on the site itself. One that is missing is only mentioned. */
export async function readAnnounced(
  sitemaps: readonly string[],
  { siteUrls, policy, scheduler }: { siteUrls: SiteUrls; policy: Policy; scheduler: Scheduler },
  onNotice?: (message: string) => void,
): Promise<{ announced: KnownList[]; isWhole: boolean }> {
  const { origin } = siteUrls.names;
  const fromSite = downloader(scheduler, (url) => url.origin === origin && !policy.blocked(siteUrls.of(url)));
  const download = (url: string): Promise<Uint8Array> => fromSite(siteUrls.url(siteUrls.ofText(url)));
  const lists: KnownList[] = [];
  const keys = sitemaps.map((url) => siteUrls.ofText(url));
  // No page can be called missing from a sitemap of which a part went unread.
  let isWhole = keys.length > 0 && keys.every(isOnSite);
  const onProblem = (message: string): void => {
    isWhole = false;
    onNotice?.(message);
  };
  for (const key of new Set(keys.filter(isOnSite))) {
    try {
      lists.push(await readList(siteUrls.url(key), { download, onProblem }));
    } catch (error) {
      if (!(error instanceof SitewalkError)) throw error;
      onProblem(`robots.txt names a sitemap that cannot be read. ${error.message}`);
    }
  }
  return { announced: lists, isWhole };
}

/** The list's URLs that are on the site. */
export function keysIn(
  { source, urls }: KnownList,
  siteUrls: SiteUrls,
  onNotice?: (message: string) => void,
): UrlKey[] {
  const all = urls.map((url) => siteUrls.ofText(url));
  const own = all.filter(isOnSite);
  const example = all.find((key) => !isOnSite(key));
  if (example !== undefined) {
    const skipped = counted(all.length - own.length, 'URL');
    onNotice?.(
      `Skipping ${skipped} of another site in ${source}, such as ${siteUrls.url(example)}. If it is this one, pass --alias.`,
    );
  }
  return own;
}
