import { SeedResolver } from '../crawl/seed.js';
import type { Settings } from '../options/settings.js';
import { isWebUrl } from '../sitemap/loc.js';
import type { UrlId } from '../store/fetch-record.js';
import { beginRun } from '../store/history.js';
import { Store } from '../store/store.js';
import { areTwins, SiteUrls } from '../url/key.js';
import { counted } from '../words.js';
import type { CrawlContext } from './context.js';
import { type KnownList, keysIn, readAnnounced, readKnown } from './known.js';
import { announceCrawlDelay, namesOf, type Plan, planRun, policyOf, readRobotsFile, wantsExtras } from './plan.js';
import type { Source } from './start.js';
import type { StateFile } from './state-file.js';

/** It makes no move to a URL that `avoids` names, which by default is one on the public host. */
export async function seedResolver(
  { scheduler, client, credentials }: CrawlContext,
  settings: Settings,
  avoids = (url: URL): boolean => settings.publicUrl !== undefined && areTwins(url, new URL(settings.publicUrl)),
): Promise<SeedResolver> {
  const robotsText = await readRobotsFile(settings.robots);
  if (robotsText !== undefined && !/allow/i.test(robotsText))
    settings.onNotice?.(`${settings.robots} holds no rules, so it allows everything.`);
  return new SeedResolver(scheduler, client, { ...settings, credentials, robotsText, avoids });
}

/** Finds the site and reads the lists of known URLs. Nothing is stored yet. */
async function prepare(
  { start, others, folder }: Source,
  context: CrawlContext,
  settings: Settings,
): Promise<{ plan: Plan; lists: KnownList[]; announced: KnownList[] }> {
  const { scheduler } = context;
  const resolver = await seedResolver(context, settings);
  const lists: KnownList[] = [];
  const typed = new SiteUrls(namesOf([[start.url]], settings));
  // Files come first, so that a bad one costs no request. A URL may need the credentials that finding the site allows.
  // So may an index that names the public host, since its sitemaps are fetched from the site instead.
  const isEarly = (source: string): boolean => !isWebUrl(source) && settings.publicUrl === undefined;
  for (const file of settings.known.filter(isEarly)) lists.push(await readKnown(file, settings, scheduler, typed));
  const seed = await resolver.resolve(start.url, start.schemeTyped, others);
  announceCrawlDelay(seed, settings);
  const plan = planRun(seed, context, settings, folder);
  const siteUrls = new SiteUrls(plan.run.names);
  for (const source of settings.known.filter((source) => !isEarly(source)))
    lists.push(await readKnown(source, settings, scheduler, siteUrls));
  const { audit } = plan.run;
  if (!audit && !settings.listOrphans) return { plan, lists, announced: [] };
  const site = { siteUrls, policy: policyOf(plan.run), scheduler };
  const { announced, isWhole } = await readAnnounced(seed.robots.sitemaps, site, settings.onNotice);
  if (audit) audit.hasWholeSitemap = isWhole;
  return { plan, lists, announced };
}

/** Stores the start of a run, or takes up an unfinished one. */
export async function begin(
  file: StateFile,
  source: Source,
  context: CrawlContext,
  settings: Settings,
): Promise<{ store: Store; plan: Plan }> {
  context.thread.start();
  const { plan, lists, announced } = await prepare(source, context, settings);
  const siteUrls = new SiteUrls(plan.run.names);
  file.db.speedUpCommits(!file.isScratch);
  // Beginning a run may renumber the stored URLs.
  const resumed = beginRun(file.db, plan.run, wantsExtras(settings));
  const store = new Store(file.db);
  const idsIn = (some: KnownList[]): UrlId[] =>
    some.flatMap((list) => keysIn(list, siteUrls, settings.onNotice)).map((key) => store.urlTable.id(key));
  store.saveKnown(idsIn(lists), idsIn(announced));
  store.saveRun(plan.run);
  file.hasWork = true;
  if (resumed) settings.onNotice?.(`Resuming an unfinished crawl that has ${counted(resumed, 'answer')}.`);
  return { store, plan };
}
