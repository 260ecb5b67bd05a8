import { policyOf } from '../analyse/judgement.js';
import { type Seed, SeedResolver } from '../crawl/seed.js';
import type { Settings, Start } from '../options/settings.js';
import { isWebUrl } from '../sitemap/loc.js';
import { beginRun } from '../store/history.js';
import type { Run } from '../store/run.js';
import { readRun, Store } from '../store/store.js';
import { SiteUrls } from '../url/key.js';
import { counted } from '../words.js';
import type { CrawlContext } from './context.js';
import { addressesIn, type KnownList, readAnnounced, readKnown } from './known.js';
import { announceCrawlDelay, type Plan, planRun, readRobotsFile, wantsExtras } from './plan.js';
import type { StateFile } from './state-file.js';
import { survey } from './survey.js';

export async function lander(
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
): Promise<{ landing: Seed; lists: KnownList[] }> {
  const finder = await lander(context, settings);
  const lists: KnownList[] = [];
  // Files come first, so that a bad one costs no request. A URL may need the credentials that finding the site allows.
  for (const file of settings.known.filter((source) => !isWebUrl(source)))
    lists.push(await readKnown(file, settings, context.scheduler));
  const landing = await finder.land(start.url, start.schemeTyped);
  announceCrawlDelay(landing, settings);
  for (const url of settings.known.filter(isWebUrl)) lists.push(await readKnown(url, settings, context.scheduler));
  return { landing, lists };
}

/** Stores the start of a run, or takes up an unfinished one. */
function begin(file: StateFile, { run }: Plan, lists: KnownList[], settings: Settings): Store {
  const siteUrls = new SiteUrls(run.names);
  file.db.startLogging(!file.isScratch);
  const store = new Store(file.db);
  const resumed = beginRun(file.db, run, wantsExtras(settings));
  store.saveKnown(
    lists.flatMap((list) => addressesIn(list, siteUrls, settings.onNotice)).map((key) => store.urlTable.id(key)),
  );
  store.saveRun(run);
  file.hasWork = true;
  if (resumed) settings.onNotice?.(`Resuming an unfinished crawl that has ${counted(resumed, 'answer')}.`);
  return store;
}

/** Crawls the site, and then the known URLs that no link reached. */
export async function gather(
  file: StateFile,
  start: Start,
  context: CrawlContext,
  settings: Settings,
): Promise<{ store: Store; run: Run }> {
  const { scheduler, thread } = context;
  thread.start();
  const { landing, lists } = await prepare(start, context, settings);
  let plan = await planRun(landing, context, settings, readRun(file.db)?.tokens ?? []);
  if (settings.report.length || settings.listOrphans) {
    const site = { siteUrls: new SiteUrls(plan.run.names), policy: policyOf(plan.run), scheduler };
    lists.push(...(await readAnnounced(landing.robots.sitemaps, site, settings.onNotice)));
  }
  for (;;) {
    const { run } = plan;
    const store = begin(file, plan, lists, settings);
    const token = await survey(store, plan, context, settings, async (crawler) => {
      await crawler.crawl([store.urlTable.id(run.entrance[0] as string)]);
      await crawler.crawl(store.known());
    });
    if (token === undefined) return { store, run };
    settings.onNotice?.(
      `The parameter ${token} differs for each visitor and selects nothing, so it is dropped; --keep-param keeps it.`,
    );
    plan = await planRun(landing, context, settings, [...run.tokens, token]);
  }
}
