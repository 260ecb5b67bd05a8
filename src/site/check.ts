import { downloader } from '../crawl/download.js';
import { judge } from '../judge/judgement.js';
import { isWebUrl } from '../sitemap/address.js';
import type { CheckResult, Problem } from '../sitemap/check.js';
import { Store } from '../store/store.js';
import { Addresses } from '../url/address.js';
import { lander } from './gather.js';
import { type Given, OPTION_GROUPS, type Option } from './options.js';
import { announceCrawlDelay, planRun } from './plan.js';
import { openSession, type Session } from './session.js';
import { type Hooks, type Settings, settingsOf, settle, startOf } from './settings.js';
import { interruption } from './site.js';
import { StateFile } from './state-file.js';
import { survey } from './survey.js';
import { yesOrNo } from './values.js';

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
  session: Session,
  settings: Settings,
): Promise<Problem[]> {
  // The URLs are judged where they stand, so there is no move to a twin.
  const landing = await (await lander(session, settings)).stay(new URL(origin));
  announceCrawlDelay(landing, settings);
  const plan = await planRun(landing, session, { ...settings, keepParam: ['*'], listOrphans: true }, []);
  const run = Object.assign(plan.run, { entrance: [] });
  const addresses = new Addresses(run.names);
  const file = new StateFile(undefined, 'create');
  try {
    file.db.startLogging(false);
    const store = new Store(file.db);
    const ids = listings.map(({ url }) => store.book.id(addresses.ofText(url)));
    store.saveKnown(ids);
    await survey(store, plan, session, settings, (crawler) => crawler.crawl(ids, { followLinks: false }));
    const { rulings } = judge(store, run, { hreflang: false });
    return listings.flatMap(({ url, file, line }, index): Problem[] => {
      const id = ids[index] as number;
      const verdict = rulings.verdict(id);
      // A file of any type may be in a sitemap, and a URL that we dare not request may be fine.
      const isDoubt = ['not-a-page', 'duplicate', 'action', 'too-large'].includes(verdict ?? '');
      const message = `${url} is ${verdict}: ${rulings.detail(id)}.`;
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
  const { checkSitemap } = await import('../sitemap/check.js');
  const session = await openSession(settings, start?.login, () => undefined);
  try {
    if (start) session.client.trust(start.url.origin);
    const listings: Listing[] = [];
    const onUrl = live
      ? (url: string, file: string, line: number) => void listings.push({ url, file, line })
      : undefined;
    const result = await checkSitemap(start?.url.href ?? source, { download: downloader(session.requester), onUrl });
    // URLs on other hosts are errors already, and are not requested.
    const origin = start?.url.origin ?? URL.parse(listings[0]?.url ?? '')?.origin;
    const own = listings.filter(({ url }) => URL.parse(url)?.origin === origin);
    for (const problem of origin && own.length ? await checkLive(own, origin, session, settings) : []) {
      result.problems.push(problem);
      result[problem.severity === 'error' ? 'errors' : 'warnings']++;
    }
    return result;
  } catch (error) {
    throw interruption(error, signal);
  } finally {
    await session.close();
  }
}
