import { resolve } from 'node:path';
import { Lander } from '../crawl/landing.js';
import { SitewalkError } from '../errors.js';
import type { Localise } from '../fetch/browser/resources.js';
import { judge, policyOf } from '../judge/judgement.js';
import { checkWritable } from '../sitemap/files.js';
import { checkOutput } from '../sitemap/write.js';
import { beginRun } from '../store/history.js';
import { Store } from '../store/store.js';
import { Addresses } from '../url/address.js';
import { counted } from '../words.js';
import { addressesIn, isUrl, type KnownList, readAnnounced, readKnown } from './known.js';
import { reopen } from './offline.js';
import { openSession, type Session } from './session.js';
import { type CrawlOptions, type Settings, type Start, settingsOf, startOf } from './settings.js';
import { interruption, Site } from './site.js';
import { StateFile } from './state-file.js';
import { namesOf, planRun, readRobotsFile, survey, wantsExtras } from './survey.js';

/** Catches what would otherwise fail only after the crawl. */
async function checkFiles(settings: Settings, writesSitemap: boolean): Promise<void> {
  const { output, report, state, updateRobots, offline } = settings;
  if (offline && state === undefined)
    throw new SitewalkError('usage', '--offline writes from a stored crawl; name it with --state FILE.');
  const written = [writesSitemap ? output : undefined, ...report, state, updateRobots].filter(
    (path) => path !== undefined,
  );
  const twice = written.find((path, index) => written.findIndex((other) => resolve(other) === resolve(path)) !== index);
  const overwritten = settings.known.find((path) => report.some((other) => resolve(other) === resolve(path)));
  if (twice ?? overwritten)
    throw new SitewalkError('usage', `${twice ?? overwritten} is named for two purposes; give each a file of its own.`);
  if (writesSitemap) await checkOutput(settings);
  if (updateRobots !== undefined) await checkWritable(updateRobots);
  for (const path of report) await (await import('../report/write.js')).checkReport(path);
}

/** Finds the site, crawls it and the known URLs that no link reached, and judges the result. */
async function crawlSite(
  file: StateFile,
  start: Start,
  session: Session,
  settings: Settings,
  begun: () => void,
): Promise<Site> {
  const { requester, client, credentials } = session;
  const robotsText = await readRobotsFile(settings.robots);
  const lists: KnownList[] = [];
  // Files come first, so that a bad one costs no request. A URL may need the credentials that finding the site allows.
  const readLists = async (sources: string[]): Promise<void> => {
    for (const source of sources) lists.push(await readKnown(source, settings, requester));
  };
  await readLists(settings.known.filter((source) => !isUrl(source)));
  const landing = await new Lander(requester, client, { ...settings, robotsText, credentials }).land(
    start.url,
    start.schemeTyped,
  );
  await readLists(settings.known.filter(isUrl));
  const plan = await planRun(landing, session, settings);
  const { run } = plan;
  const addresses = new Addresses(run.names);
  if (settings.report.length || settings.listOrphans) {
    lists.push(
      ...(await readAnnounced(
        landing.robots.sitemaps,
        { addresses, policy: policyOf(run), requester },
        settings.onNotice,
      )),
    );
  }

  file.db.startLogging(!file.isScratch);
  const store = new Store(file.db);
  const resumed = beginRun(file.db, run, wantsExtras(settings));
  const root = store.book.id(run.entrance[0] as string);
  store.saveKnown(
    lists
      .splice(0)
      .flatMap((list) => addressesIn(list, addresses, settings.onNotice))
      .map((address) => store.book.id(address)),
  );
  store.saveRun(run);
  begun();
  if (resumed) settings.onNotice?.(`Resuming an unfinished crawl that has ${counted(resumed, 'answer')}.`);
  await survey(store, plan, session, settings, async (crawler) => {
    await crawler.crawl([root]);
    await crawler.crawl(store.known());
  });
  void session.close();
  return new Site(file, judge(store, run, settings), settings);
}

async function crawlOnline(file: StateFile, start: Start, settings: Settings): Promise<Site> {
  const localise: Localise = (url, origin) =>
    new Addresses(namesOf([new URL(start.url.pathname, origin)], settings)).spelling(url);
  const session = await openSession(settings, start.login, localise);
  let hasBegun = false;
  try {
    return await crawlSite(file, start, session, settings, () => {
      hasBegun = true;
    });
  } catch (cause) {
    const error = interruption(cause, settings.signal);
    throw hasBegun && error instanceof SitewalkError ? file.keepFor(error) : error;
  } finally {
    await session.close();
  }
}

/**
 * Crawls a site. It rejects with a SitewalkError when the crawl cannot be made; broken pages are only data.
 * @example
 * const site = await crawl('https://example.com', { concurrency: 4 });
 * await site.write({ output: 'public/sitemap.xml' });
 * site.close();
 */
export async function crawl(url: string | URL | undefined, options: CrawlOptions = {}): Promise<Site> {
  const settings = settingsOf(options);
  if (url === undefined && !settings.offline)
    throw new SitewalkError('usage', 'Name the site to crawl, such as https://example.com/.');
  const start = url === undefined ? undefined : startOf(url);
  await checkFiles(settings, options.output !== undefined);
  const file = new StateFile(settings.state, settings.offline ? 'read' : 'create');
  let site: Site | undefined;
  try {
    if (start) file.checkSite(start.url);
    site =
      start && !settings.offline ? await crawlOnline(file, start, settings) : await reopen(file, settings, options);
    for (const path of settings.report) await site.report(path);
    return site;
  } catch (error) {
    (site ?? file).close();
    throw error;
  }
}
