import { SeedResolver } from '../crawl/seed.js';
import type { Settings, Start } from '../options/settings.js';
import { isWebUrl } from '../sitemap/loc.js';
import type { UrlId } from '../store/fetch-record.js';
import { beginRun } from '../store/history.js';
import { Store } from '../store/store.js';
import { SiteUrls } from '../url/key.js';
import { counted } from '../words.js';
import type { CrawlContext } from './context.js';
import { type KnownList, keysIn, readAnnounced, readKnown } from './known.js';
import { announceCrawlDelay, namesOf, type Plan, planRun, policyOf, readRobotsFile, wantsExtras } from './plan.js';
import type { StateFile } from './state-file.js';

export async function seedResolver(
  { scheduler, client, credentials }: CrawlContext,
  settings: Settings,
): Promise<SeedResolver> {
  const robotsText = await readRobotsFile(settings.robots);
  if (robotsText !== undefined && !/allow/i.test(robotsText))
    settings.onNotice?.(`${settings.robots} holds no rules, so it allows everything.`);
  return new SeedResolver(scheduler, client, { ...settings, credentials, robotsText });
}

/** Finds the site and reads the lists of known URLs. Nothing is stored yet. */
async function prepare(
  start: Start,
  context: CrawlContext,
  settings: Settings,
): Promise<{ plan: Plan; lists: KnownList[]; announced: KnownList[] }> {
  const { scheduler } = context;
  const resolver = await seedResolver(context, settings);
  const lists: KnownList[] = [];
  const typed = new SiteUrls(namesOf([start.url], settings));
  // Files come first, so that a bad one costs no request. A URL may need the credentials that finding the site allows.
  for (const file of settings.known.filter((source) => !isWebUrl(source)))
    lists.push(await readKnown(file, settings, scheduler, typed));
  const seed = await resolver.resolve(start.url, start.schemeTyped);
  announceCrawlDelay(seed, settings);
  for (const url of settings.known.filter(isWebUrl)) lists.push(await readKnown(url, settings, scheduler, typed));
  const plan = planRun(seed, context, settings);
  const { audit } = plan.run;
  if (!audit && !settings.listOrphans) return { plan, lists, announced: [] };
  const site = { siteUrls: new SiteUrls(plan.run.names), policy: policyOf(plan.run), scheduler };
  const { announced, isWhole } = await readAnnounced(seed.robots.sitemaps, site, settings.onNotice);
  if (audit) audit.hasWholeSitemap = isWhole;
  return { plan, lists, announced };
}

/** Stores the start of a run, or takes up an unfinished one. */
export async function begin(
  file: StateFile,
  start: Start,
  context: CrawlContext,
  settings: Settings,
): Promise<{ store: Store; plan: Plan }> {
  context.thread.start();
  const { plan, lists, announced } = await prepare(start, context, settings);
  const siteUrls = new SiteUrls(plan.run.names);
  file.db.startLogging(!file.isScratch);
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
