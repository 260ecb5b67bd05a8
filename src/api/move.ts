import { actionEvidence } from '../actions/evidence.js';
import { type Fault, finishTrail, moveOf, type Trail } from '../analyse/move.js';
import type { Move, MoveResult, Redirect } from '../analyse/move-record.js';
import { redirectOf, type SeedResolver } from '../crawl/seed.js';
import { SitewalkError } from '../errors.js';
import { groupBy } from '../group.js';
import { downloader, shown } from '../http/download.js';
import { MAX_REDIRECTS } from '../http/message.js';
import { describeResponse, type Scheduler } from '../http/scheduler.js';
import { type Settings, startOf, withoutLogin } from '../options/settings.js';
import { isWebUrl } from '../sitemap/loc.js';
import { readUrlList } from '../sitemap/read/url-list.js';
import { areTwins, asKey, commonFolder, isWeb, SiteUrls } from '../url/key.js';
import { counted } from '../words.js';
import { seedResolver } from './begin.js';
import { type CrawlContext, openContext, withoutCredentials } from './context.js';
import { judgeUrls } from './live.js';
import { namesOf } from './plan.js';
import { PROGRESS_EVERY_MS } from './run-crawl.js';

interface Sites {
  /** The origin of the new site. */
  origin: string;
  /** Whether a URL is on the old site or the new one, under any of their names. */
  isOwn(url: URL): boolean;
}

/** The list's values. An index's sitemaps are fetched only from the site on which the first download was made. */
async function readOld(source: string, scheduler: Scheduler, { onNotice }: Settings): Promise<string[]> {
  let home: URL | undefined;
  const download = downloader(scheduler, (url) => {
    home ??= url;
    if (areTwins(url, home)) return true;
    throw new SitewalkError('input', `The old list leads to ${shown(url)}, on another site; name a saved copy of it.`);
  });
  const values: string[] = [];
  for await (const batch of readUrlList(withoutLogin(source), { download, onProblem: onNotice }))
    for (const value of batch) values.push(value);
  return values;
}

/** The site that most of the list is on, beside the new one. */
function oldSiteOf(values: string[], source: string, newSite: URL): URL | undefined {
  const urls = [...values, source].flatMap((value) => (isWebUrl(value) && URL.parse(value)) || []);
  const elsewhere = urls.filter(({ origin }) => origin !== newSite.origin);
  const [most] = [...groupBy(elsewhere, ({ origin }) => origin).values()].sort((a, b) => b.length - a.length);
  // A site that moved within its host may list a few foreign URLs.
  return most && most.length >= urls.length - elsewhere.length ? most[0] : urls.length ? newSite : undefined;
}

/** The list's distinct URLs, with its paths put on the old site. */
function oldUrlsOf(
  values: string[],
  source: string,
  newSite: URL,
  { onNotice }: Settings,
): { oldSite: URL; urls: URL[] } {
  const named = oldSiteOf(values, source, newSite);
  if (!named) onNotice?.(`${source} holds only paths, so they are looked for on ${newSite.host}.`);
  const oldSite = named ?? newSite;
  const parsed = values.flatMap((value) => URL.parse(value, oldSite.origin) ?? []);
  const invalid = values.length - parsed.length;
  if (invalid) onNotice?.(`Skipping ${counted(invalid, 'invalid URL')} in ${source}.`);
  if (isWebUrl(source) && !areTwins(new URL(source), newSite) && parsed.every((url) => areTwins(url, newSite)))
    throw new SitewalkError('input', `${source} lists only URLs of the new site; name a copy from before the move.`);
  return { oldSite, urls: [...new Set(parsed.map(shown))].map((href) => new URL(href)) };
}

/** Follows an old URL until it reaches the new site's origin, or cannot. */
async function leave(start: URL, visitor: SeedResolver, sites: Sites, { ignore }: Settings): Promise<Trail> {
  const redirects: Redirect[] = [];
  for (let url = start; ; ) {
    const end = shown(url);
    const trail = (fault?: Fault): Trail => ({ url: shown(start), redirects, end, fault });
    if (url.origin === sites.origin) return trail();
    if (!sites.isOwn(url))
      return trail(
        redirects.length
          ? ['elsewhere', `it leads to ${end}, on another site`]
          : ['not-checked', 'it is on neither site'],
      );
    if (redirects.length > MAX_REDIRECTS) return trail(['loop', 'its redirects never end']);
    const sign = actionEvidence(asKey(url.pathname + url.search), { hasCredentials: false });
    if (sign && !ignore.includes('actions')) return trail(['not-checked', `${end} was not requested: ${sign}`]);
    const hop = await visitor.visit(url).catch((error: unknown) => {
      if (error instanceof SitewalkError && error.code === 'unreachable') return error;
      throw error;
    });
    if (hop instanceof SitewalkError) return trail(['dead', hop.message.replace(/\.$/, '')]);
    if (!hop.response) return trail(['blocked', `robots.txt forbids ${end}`]);
    const next = redirectOf(hop);
    if (next && isWeb(next)) {
      redirects.push({ url: end, status: hop.response.status });
      url = next;
    } else if (hop.response.status !== 200)
      return trail(['dead', `it ends at ${end}: ${describeResponse(hop.response)}`]);
    else
      return trail([
        'not-moved',
        redirects.length ? `it ends at ${end}, short of the new site` : 'it does not redirect',
      ]);
  }
}

/** Works on a few URLs at a time, and tells how far it has come. */
async function mapInTurn(
  urls: URL[],
  work: (url: URL) => Promise<Trail>,
  { scheduler, startedAt }: CrawlContext,
  { concurrency, onProgress }: Settings,
): Promise<Trail[]> {
  const trails: Trail[] = [];
  const waiting = urls.entries();
  let [done, errors] = [0, 0];
  const ticker = setInterval(() => {
    const seconds = (performance.now() - startedAt) / 1000;
    onProgress?.({ done, queued: urls.length - done, errors, growing: null, requests: scheduler.requests, seconds });
  }, PROGRESS_EVERY_MS);
  const worker = async (): Promise<void> => {
    for (const [index, url] of waiting) {
      trails[index] = await work(url);
      done++;
      if (trails[index].fault) errors++;
    }
  };
  await Promise.all(Array.from({ length: concurrency }, worker)).finally(() => clearInterval(ticker));
  return trails;
}

function resultOf(site: string, moves: Move[]): MoveResult {
  const errors = moves.filter(({ problems }) => problems.some(({ severity }) => severity === 'error')).length;
  const warnings = moves.filter(({ problems }) => problems.length > 0).length - errors;
  return { site, urls: moves.length, errors, warnings, moves };
}

async function follow(
  source: string,
  movedTo: string,
  contexts: Record<'old' | 'new', CrawlContext>,
  settings: Settings,
): Promise<MoveResult> {
  const values = await readOld(source, contexts.old.scheduler, settings);
  const typed = startOf(movedTo);
  const isElsewhere = (url: URL): boolean => url.hostname !== typed.url.hostname && !areTwins(url, typed.url);
  const resolver = await seedResolver(contexts.new, settings, isElsewhere);
  const seed = await resolver.resolve(typed.url, typed.schemeTyped);
  const newSite = seed.last.url;
  const { oldSite, urls } = oldUrlsOf(values, withoutLogin(source), newSite, settings);
  const isOwn = (url: URL): boolean => [oldSite, newSite, typed.url].some((site) => areTwins(url, site));

  const visitor = await seedResolver(contexts.old, { ...settings, robots: undefined }, (url) => !isOwn(url));
  // An old site that is gone is one error, and not one for each URL.
  if (oldSite.origin !== newSite.origin) await visitor.rulesOf(oldSite.origin);
  const sites = { origin: newSite.origin, isOwn };
  const trails = await mapInTurn(urls, (url) => leave(url, visitor, sites, settings), contexts.old, settings);

  const names = namesOf([seed.hops.map(({ url }) => url)], settings);
  const oldFolder = commonFolder(urls.filter(isOwn).map(({ pathname }) => pathname));
  const homes = { oldFolder, newFolder: names.folder, newHome: new SiteUrls(names).of(newSite) };
  const arrived = trails.filter(({ fault }) => !fault);
  const finished = await judgeUrls(
    arrived.map(({ end }) => end),
    { seed, context: contexts.new, settings },
    (analysis, ids) => new Map(arrived.map((trail, index) => [trail, finishTrail(trail, ids[index], analysis, homes)])),
  );
  return resultOf(
    shown(newSite),
    trails.map((trail) => moveOf(finished.get(trail) ?? trail)),
  );
}

/** Checks that each URL of a list leads to its page on the new site. The user's credentials go to the new site alone. */
export async function checkMove(source: string, movedTo: string, settings: Settings): Promise<MoveResult> {
  const list = isWebUrl(source) ? startOf(source) : undefined;
  const contexts = {
    old: await openContext(withoutCredentials(settings), list?.login),
    new: await openContext(settings, startOf(movedTo).login, () => undefined),
  };
  if (list) contexts.old.client.trust(list.url.origin);
  try {
    return await follow(source, movedTo, contexts, settings);
  } finally {
    await Promise.all([contexts.old.close(), contexts.new.close()]);
  }
}
