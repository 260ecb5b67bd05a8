import { resolve } from 'node:path';
import type { MoveResult } from '../analyse/move-record.js';
import { interruption, SitewalkError } from '../errors.js';
import { type Hooks, type Settings, settingsOf, settle, startOf } from '../options/settings.js';
import { type Given, OPTION_GROUPS, type Option } from '../options/table.js';
import { text, yesOrNo } from '../options/values.js';
import { isWebUrl } from '../sitemap/loc.js';
import type { CheckResult } from '../sitemap/validate/check.js';
import type { Listing, openNetwork } from './check-network.js';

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

async function checkFile(source: string, live: boolean, settings: Settings): Promise<CheckResult> {
  const start = isWebUrl(source) ? startOf(source) : undefined;
  const { checkSitemap } = await import('../sitemap/validate/check.js');
  // A file on disk seldom needs a request, and loading the crawler takes as long as checking 15,000 URLs.
  let opened: ReturnType<typeof openNetwork> | undefined;
  const network = () => (opened ??= import('./check-network.js').then((module) => module.openNetwork(settings, start)));
  try {
    const listings: Listing[] = [];
    let site = start?.url.origin;
    const result = await checkSitemap(start?.url.href ?? source, {
      download: async (url) => (await network()).download(url),
      onUrl: live ? (url, file, line) => void listings.push({ url, file, line }) : undefined,
      announced: start && (async (root) => (await network()).announcedBy(new URL(root), start.url)),
      onSite: (root) => {
        site = new URL(root).origin;
      },
    });
    // URLs on other hosts are errors already, and are not requested.
    const own = listings.filter(({ url }) => URL.parse(url)?.origin === site);
    if (site === undefined || own.length === 0) return result;
    for (const problem of await (await network()).checkLive(own, site)) {
      result.problems.push(problem);
      result[problem.severity === 'error' ? 'errors' : 'warnings']++;
    }
    return result;
  } finally {
    await opened?.then(
      ({ close }) => close(),
      () => {},
    );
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
