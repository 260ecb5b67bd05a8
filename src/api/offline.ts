import { analyse } from '../analyse/analyse.js';
import { SitewalkError } from '../errors.js';
import { type CrawlOptions, flagOf, type Settings } from '../options/settings.js';
import { shadowTables } from '../store/migrate.js';
import type { Run } from '../store/run.js';
import { Store } from '../store/store.js';
import { readRobotsFile, scopeOf, wantsExtras } from './plan.js';
import { walkRun } from './run-crawl.js';
import { Site } from './site.js';
import { settingsForFolder } from './start.js';
import type { StateFile } from './state-file.js';

/** An option that shapes how pages are read, and that the stored crawl did not have. */
function needsCrawl({ names, reading, full, audit }: Run, settings: Settings): string | undefined {
  const lacks = (stored: readonly string[], given: readonly string[]): boolean =>
    given.some((item) => !stored.includes(item));
  return Object.entries({
    alias: lacks(names.aliases, settings.alias),
    dropParam: lacks(names.parameters.drop, settings.dropParam),
    keepParam: lacks(names.parameters.keep, settings.keepParam),
    linksIn: settings.linksIn !== undefined && settings.linksIn !== reading.linksIn,
    content: settings.content !== undefined && settings.content !== reading.content,
    links: settings.links.length > 0 && !audit,
    verify: settings.verify.some((what) => !audit || (what !== 'fragments' && !audit.verify.includes(what))),
    render: settings.render && !reading.render,
    [settings.images ? 'images' : settings.videos ? 'videos' : 'hreflang']: wantsExtras(settings) && !full,
  }).find(([, differs]) => differs)?.[0];
}

/** Walks a stored crawl again, without changing the file. Its scope holds, except where `options` gives another. */
export async function reopen(file: StateFile, settings: Settings, options: CrawlOptions): Promise<Site> {
  const stored = file.storedRun();
  const option = needsCrawl(stored, settings);
  if (option)
    throw new SitewalkError(
      'usage',
      `The stored crawl was made without this ${flagOf(option)}; crawl again without --offline.`,
    );
  if (settings.known.length)
    settings.onNotice?.('--offline reads no --known list; it uses the URLs that the stored crawl knew.');
  const given = Object.entries(scopeOf(stored.folder ? settingsForFolder(settings) : settings)).filter(
    ([name]) => options[name as keyof CrawlOptions] !== undefined,
  );
  const run: Run = {
    ...stored,
    names: { ...stored.names, publicUrl: settings.publicUrl ?? stored.names.publicUrl },
    lastmod: settings.lastmod ?? stored.lastmod,
    scope: { ...stored.scope, ...Object.fromEntries(given) },
    robots: (await readRobotsFile(settings.robots)) ?? stored.robots,
    stopped:
      stored.stage === 'open' ? { by: 'interruption', reason: 'the stored crawl was interrupted' } : stored.stopped,
    audit: stored.audit && settings.verify.length > 0 ? { ...stored.audit, verify: settings.verify } : stored.audit,
    requests: 0,
    bytes: 0,
    seconds: 0,
  };
  shadowTables(file.db, ['verdicts', 'dead_links', 'audit'], { copy: false });
  const crawled = await walkRun(new Store(file.db), run, { signal: settings.signal });
  // Taking out a token may have made URLs that the file does not have.
  if (!crawled.store.urlTable.isSaved) shadowTables(file.db, ['addresses'], { copy: true });
  return new Site(file, analyse(crawled, settings), settings);
}
