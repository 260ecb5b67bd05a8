import { SitewalkError } from '../errors.js';
import { hostOf, isPrivate } from '../http/address.js';
import { downloader } from '../http/download.js';
import type { Settings, Start } from '../options/settings.js';
import { fetchRobots } from '../robots/fetch.js';
import { Robots } from '../robots/matcher.js';
import type { Problem } from '../sitemap/validate/check.js';
import { seedResolver } from './begin.js';
import { type CrawlContext, openContext, withoutCredentials } from './context.js';
import { judgeUrls } from './live.js';

export interface Listing {
  url: string;
  file: string;
  line: number;
}

/** Reports the URLs of one site that a crawl would not list. */
async function checkLive(listings: Listing[], context: CrawlContext, settings: Settings): Promise<Problem[]> {
  // The URLs are judged where they stand, so there is no move to a twin.
  const seed = await (await seedResolver(context, settings)).stay(new URL('/', listings[0].url));
  const urls = listings.map(({ url }) => url);
  return judgeUrls(urls, { seed, context, settings }, ({ verdictTable }, ids) =>
    listings.flatMap(({ url, file, line }, index): Problem[] => {
      const verdict = verdictTable.verdict(ids[index]);
      // A file of any type may be in a sitemap, and a URL that we dare not request may be fine.
      const isDoubt = ['not-a-page', 'duplicate', 'action', 'too-large'].includes(verdict ?? '');
      const message = `${url} is ${verdict}: ${verdictTable.detail(ids[index])}.`;
      return verdict === 'listed'
        ? []
        : [{ file, line, severity: isDoubt ? 'warning' : 'error', code: 'live', message }];
    }),
  );
}

/** The sitemaps that a site's robots.txt names. A staging copy says nothing of a public site, nor the reverse. */
async function announcedBy(
  site: URL,
  source: URL,
  { scheduler }: CrawlContext,
  { userAgent }: Settings,
): Promise<readonly string[]> {
  const avoids = (url: URL): boolean => isPrivate(hostOf(url)) !== isPrivate(hostOf(source));
  const rules = await fetchRobots(scheduler, site.origin, { needed: false, avoids }).catch((error: unknown) => {
    if (error instanceof SitewalkError && error.code === 'unreachable') return '';
    throw error;
  });
  return new Robots(rules, userAgent).sitemaps;
}

/** The requests of one check. `start` is the sitemap, when that is a URL. */
export async function openNetwork(settings: Settings, start: Start | undefined) {
  const context = await openContext(settings, start?.login, () => undefined);
  if (start) context.client.trust(start.url.origin);
  return {
    download: downloader(context.scheduler),
    announcedBy: (site: URL, source: URL) => announcedBy(site, source, context, settings),
    async checkLive(listings: Listing[], site: string): Promise<Problem[]> {
      if (!start || site === start.url.origin) return checkLive(listings, context, settings);
      // The credentials were given for the host of the sitemap.
      const guest = await openContext(withoutCredentials(settings), undefined, () => undefined);
      return checkLive(listings, guest, settings).finally(guest.close);
    },
    close: context.close,
  };
}
