import { resolve } from 'node:path';
import type { MoveResult } from '../analyse/move-record.js';
import { SitewalkError } from '../errors.js';
import { hostOf, isPrivate } from '../http/address.js';
import { downloader } from '../http/download.js';
import { type Hooks, type Settings, settingsOf, settle, startOf } from '../options/settings.js';
import { type Given, OPTION_GROUPS, type Option } from '../options/table.js';
import { text, yesOrNo } from '../options/values.js';
import { fetchRobots } from '../robots/fetch.js';
import { Robots } from '../robots/matcher.js';
import { isWebUrl } from '../sitemap/loc.js';
import type { CheckResult, Problem } from '../sitemap/validate/check.js';
import { seedResolver } from './begin.js';
import { type CrawlContext, openContext, withoutCredentials } from './context.js';
import { judgeUrls } from './live.js';
import { interruption } from './site.js';

const { Requests, Scope, Audit } = OPTION_GROUPS;

export const CHECK_OPTIONS = {
  live: { kind: yesOrNo, default: false, help: 'also fetch each URL, and report those that a crawl would not list' },
  movedTo: {
    kind: text('a URL'),
    argument: 'URL',
    help: 'check instead that each URL of a sitemap or any list redirects to its page on this site',
  },
  report: { ...Audit.report, help: 'with --moved-to, write what became of each URL as .html, .csv or .jsonl' },
  robots: Scope.robots,
  ignore: Scope.ignore,
  ...Requests,
} satisfies Record<string, Option>;

export type CheckOptions = Omit<Given<typeof CHECK_OPTIONS>, 'movedTo' | 'report'> & Hooks;
export type MoveOptions = Omit<Given<typeof CHECK_OPTIONS>, 'live'> & { movedTo: string } & Hooks;

interface Listing {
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

async function checkFile(source: string, live: boolean, settings: Settings): Promise<CheckResult> {
  const start = isWebUrl(source) ? startOf(source) : undefined;
  const { checkSitemap } = await import('../sitemap/validate/check.js');
  const context = await openContext(settings, start?.login, () => undefined);
  let guest: CrawlContext | undefined;
  try {
    if (start) context.client.trust(start.url.origin);
    const listings: Listing[] = [];
    let site = start?.url.origin;
    const result = await checkSitemap(start?.url.href ?? source, {
      download: downloader(context.scheduler),
      onUrl: live ? (url, file, line) => void listings.push({ url, file, line }) : undefined,
      announced: start && ((root) => announcedBy(new URL(root), start.url, context, settings)),
      onSite: (root) => {
        site = new URL(root).origin;
      },
    });
    // URLs on other hosts are errors already, and are not requested.
    const own = listings.filter(({ url }) => URL.parse(url)?.origin === site);
    if (own.length === 0) return result;
    // The credentials were given for the host of the sitemap.
    if (start && site !== start.url.origin)
      guest = await openContext(withoutCredentials(settings), undefined, () => undefined);
    for (const problem of await checkLive(own, guest ?? context, settings)) {
      result.problems.push(problem);
      result[problem.severity === 'error' ? 'errors' : 'warnings']++;
    }
    return result;
  } finally {
    await Promise.all([context.close(), guest?.close()]);
  }
}

async function checkMoved(source: string, movedTo: string, settings: Settings): Promise<MoveResult> {
  const [{ checkMove }, { checkReport }, { writeMoveReport }] = await Promise.all([
    import('./move.js'),
    import('../report/write.js'),
    import('../report/moves.js'),
  ]);
  if (settings.report.some((path) => resolve(path) === resolve(source)))
    throw new SitewalkError('usage', `${source} is named for two purposes; give the report a file of its own.`);
  for (const path of settings.report) await checkReport(path);
  const result = await checkMove(source, movedTo, settings);
  settings.signal?.throwIfAborted();
  for (const path of settings.report) await writeMoveReport(path, result);
  return result;
}

/**
 * Checks that each URL of a sitemap or list reaches a listable page of the new site by permanent redirects.
 * @example const { errors, moves } = await check('old-sitemap.xml', { movedTo: 'https://example.org' });
 */
export function check(source: string, options: MoveOptions): Promise<MoveResult>;
/**
 * Validates anyone's sitemap: a file or URL, as XML, text or an index, gzipped or not.
 * @example const { errors, problems } = await check('sitemap.xml', { live: true });
 */
export function check(source: string, options?: CheckOptions): Promise<CheckResult>;
export async function check(
  source: string,
  options: Given<typeof CHECK_OPTIONS> & Hooks = {},
): Promise<CheckResult | MoveResult> {
  const { signal, onProgress, onNotice, onRequest, ...given } = options;
  const { live, movedTo, report } = settle(CHECK_OPTIONS, given);
  if (report.length && movedTo === undefined)
    throw new SitewalkError(
      'usage',
      'check writes a --report only with --moved-to; for its problems as data, pass --json.',
    );
  const { live: _, movedTo: __, ...rest } = options;
  const settings = settingsOf(rest);
  try {
    const result = await (movedTo === undefined
      ? checkFile(source, live, settings)
      : checkMoved(source, movedTo, settings));
    settings.signal?.throwIfAborted();
    return result;
  } catch (error) {
    throw interruption(error, settings.signal);
  }
}
