import { resolve } from 'node:path';
import { analyse } from '../analyse/analyse.js';
import { interruption, SitewalkError } from '../errors.js';
import { type CrawlOptions, type Settings, settingsOf, type Target } from '../options/settings.js';
import type { Localise } from '../render/resources.js';
import { checkWritable } from '../sitemap/files.js';
import { checkOutput } from '../sitemap/write/write.js';
import { SiteUrls } from '../url/key.js';
import { begin } from './begin.js';
import { type CrawlContext, openContext } from './context.js';
import type { CountGone } from './guard.js';
import { reopen } from './offline.js';
import { namesOf } from './plan.js';
import { runCrawl } from './run-crawl.js';
import { Site } from './site.js';
import { type Source, settingsForFolder, sourceOf } from './start.js';
import { StateFile } from './state-file.js';

/** Catches what would otherwise fail only after the crawl. */
async function checkFiles(settings: Settings, writesSitemap: boolean): Promise<void> {
  const { output, report, links, state, updateRobots, offline } = settings;
  if (offline && state === undefined)
    throw new SitewalkError('usage', '--offline writes from a stored crawl; name it with --state FILE.');
  const written = [writesSitemap ? output : undefined, ...report, ...links, state, updateRobots].filter(
    (path) => path !== undefined,
  );
  const twice = written.find((path, index) => written.findIndex((other) => resolve(other) === resolve(path)) !== index);
  const overwritten = settings.known.find((path) =>
    [...report, ...links].some((other) => resolve(other) === resolve(path)),
  );
  if (twice ?? overwritten)
    throw new SitewalkError('usage', `${twice ?? overwritten} is named for two purposes; give each a file of its own.`);
  if (writesSitemap) await checkOutput(settings);
  if (updateRobots !== undefined) await checkWritable(updateRobots);
  for (const path of report) await (await import('../report/write.js')).checkReport(path);
  for (const path of links) await (await import('../report/write.js')).checkLinks(path);
}

/** The context is closed by the time that the guard asks, and opens connections again for it. */
function goneCounter({ scheduler, client }: CrawlContext, origin: string): CountGone {
  return async (paths) => {
    const responses = await Promise.all(paths.map((path) => scheduler.get({ origin, path, read: 'none' }, 0))).finally(
      () => client.close(),
    );
    return responses.filter(({ status }) => status === 404 || status === 410 || status === 301).length;
  };
}

async function crawlOnline(file: StateFile, source: Source, given: Settings): Promise<Site> {
  const { start, folder, files } = source;
  const settings = folder ? settingsForFolder(given) : given;
  const localise: Localise = (url, origin) =>
    new SiteUrls(namesOf([[new URL(start.url.pathname, origin)]], settings)).spelling(url);
  const context = await openContext(settings, start.login, localise, files);
  try {
    const { store, plan } = await begin(file, source, context, settings);
    const crawled = await runCrawl(store, plan, context, settings);
    settings.signal?.throwIfAborted();
    if (settings.verify.length > 0) {
      const { verify } = await import('../verify/verify.js');
      const site = { scheduler: context.scheduler, gateCookies: plan.gateCookies };
      await verify(crawled, site, { ...given, publicOnly: !plan.isPrivate });
    }
    // The analysis of a large site needs the thread's memory.
    context.thread.close();
    return new Site(file, analyse(crawled, settings), settings, goneCounter(context, plan.run.names.origin));
  } catch (cause) {
    const error = interruption(cause, settings.signal);
    throw file.hasWork && error instanceof SitewalkError ? file.keepFor(error) : error;
  } finally {
    await context.close();
  }
}

/**
 * Crawls a site from one URL or several, or reads it from a build folder, which needs `publicUrl`.
 * It rejects with a SitewalkError when the crawl cannot be made; broken pages are only data.
 * @example
 * const site = await crawl('https://example.com', { concurrency: 4 });
 * await site.write({ output: 'public/sitemap.xml' });
 * site.close();
 */
export async function crawl(target: Target | undefined, options: CrawlOptions = {}): Promise<Site> {
  const site = await crawlWithoutReports(target, options);
  try {
    await site.writeReports();
    return site;
  } catch (error) {
    site.close();
    throw error;
  }
}

/** For a caller that goes on to `write`, which writes the reports once the outcome is known. */
export async function crawlWithoutReports(target: Target | undefined, options: CrawlOptions): Promise<Site> {
  const settings = settingsOf(options);
  const source = await sourceOf(target, settings);
  if (!source && !settings.offline)
    throw new SitewalkError('usage', 'Name the site to crawl, such as https://example.com/.');
  await checkFiles(settings, options.output !== undefined);
  const file = new StateFile(settings.state, settings.offline ? 'read' : 'create');
  try {
    if (source) file.checkSite(source.start.url, settings.publicUrl);
    return await (source && !settings.offline ? crawlOnline(file, source, settings) : reopen(file, settings, options));
  } catch (error) {
    file.close();
    throw error;
  }
}
