import { analyse } from '../analyse/analyse.js';
import { downloader } from '../http/download.js';
import { type Hooks, type Settings, settingsOf, settle, startOf } from '../options/settings.js';
import { type Given, OPTION_GROUPS, type Option } from '../options/table.js';
import { yesOrNo } from '../options/values.js';
import { isWebUrl } from '../sitemap/loc.js';
import type { CheckResult, Problem } from '../sitemap/validate/check.js';
import type { UrlId } from '../store/fetch-record.js';
import { Store } from '../store/store.js';
import { SiteUrls } from '../url/key.js';
import { seedResolver } from './begin.js';
import { type CrawlContext, openContext } from './context.js';
import { announceCrawlDelay, planRun } from './plan.js';
import { runCrawl } from './run-crawl.js';
import { interruption } from './site.js';
import { StateFile } from './state-file.js';

const { Requests, Scope } = OPTION_GROUPS;

export const CHECK_OPTIONS = {
  live: { kind: yesOrNo, default: false, help: 'also fetch each URL, and report those that a crawl would not list' },
  robots: Scope.robots,
  ignore: Scope.ignore,
  ...Requests,
} satisfies Record<string, Option>;

export type CheckOptions = Given<typeof CHECK_OPTIONS> & Hooks;

interface Listing {
  url: string;
  file: string;
  line: number;
}

/** Asks for each URL of one site as a crawl would, following no link, and reports those that it would not list. */
async function checkLive(
  listings: Listing[],
  origin: string,
  context: CrawlContext,
  settings: Settings,
): Promise<Problem[]> {
  // The URLs are judged where they stand, so there is no move to a twin.
  const seed = await (await seedResolver(context, settings)).stay(new URL(origin));
  announceCrawlDelay(seed, settings);
  const plan = planRun(seed, context, { ...settings, keepParam: ['*'], listOrphans: true });
  const run = Object.assign(plan.run, { seeds: [] });
  const siteUrls = new SiteUrls(run.names);
  const file = new StateFile(undefined, 'create');
  try {
    file.db.startLogging(false);
    const store = new Store(file.db);
    const ids = listings.map(({ url }) => store.urlTable.id(siteUrls.ofText(url)));
    store.saveKnown(ids);
    const { verdictTable } = analyse(await runCrawl(store, plan, context, settings, false), { hreflang: false });
    return listings.flatMap(({ url, file, line }, index): Problem[] => {
      const id = ids[index] as UrlId;
      const verdict = verdictTable.verdict(id);
      // A file of any type may be in a sitemap, and a URL that we dare not request may be fine.
      const isDoubt = ['not-a-page', 'duplicate', 'action', 'too-large'].includes(verdict ?? '');
      const message = `${url} is ${verdict}: ${verdictTable.detail(id)}.`;
      return verdict === 'listed'
        ? []
        : [{ file, line, severity: isDoubt ? 'warning' : 'error', code: 'live', message }];
    });
  } finally {
    file.close();
  }
}

/**
 * Validates anyone's sitemap: a file or URL, as XML, text or an index, gzipped or not.
 * @example const { errors, problems } = await check('sitemap.xml', { live: true });
 */
export async function check(source: string, options: CheckOptions = {}): Promise<CheckResult> {
  const { signal, onProgress, onNotice, onRequest, ...given } = options;
  const { live } = settle(CHECK_OPTIONS, given);
  const { live: _, ...rest } = options;
  const settings = settingsOf(rest);
  const start = isWebUrl(source) ? startOf(source) : undefined;
  const { checkSitemap } = await import('../sitemap/validate/check.js');
  const context = await openContext(settings, start?.login, () => undefined);
  try {
    if (start) context.client.trust(start.url.origin);
    const listings: Listing[] = [];
    const onUrl = live
      ? (url: string, file: string, line: number) => void listings.push({ url, file, line })
      : undefined;
    const result = await checkSitemap(start?.url.href ?? source, { download: downloader(context.scheduler), onUrl });
    // URLs on other hosts are errors already, and are not requested.
    const origin = start?.url.origin ?? URL.parse(listings[0]?.url ?? '')?.origin;
    const own = listings.filter(({ url }) => URL.parse(url)?.origin === origin);
    for (const problem of origin && own.length ? await checkLive(own, origin, context, settings) : []) {
      result.problems.push(problem);
      result[problem.severity === 'error' ? 'errors' : 'warnings']++;
    }
    settings.signal?.throwIfAborted();
    return result;
  } catch (error) {
    throw interruption(error, settings.signal);
  } finally {
    await context.close();
  }
}
