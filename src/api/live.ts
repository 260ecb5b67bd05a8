import { type Analysis, analyse } from '../analyse/analyse.js';
import type { Seed } from '../crawl/seed.js';
import type { Settings } from '../options/settings.js';
import type { UrlId } from '../store/fetch-record.js';
import { Store } from '../store/store.js';
import { SiteUrls } from '../url/key.js';
import type { CrawlContext } from './context.js';
import { announceCrawlDelay, planRun } from './plan.js';
import { runCrawl } from './run-crawl.js';
import { StateFile } from './state-file.js';

/** Asks for each URL of one site as a crawl would, following no link, and hands the analysis and their ids to `read`. */
export async function judgeUrls<Result>(
  urls: readonly string[],
  { seed, context, settings }: { seed: Seed; context: CrawlContext; settings: Settings },
  read: (analysis: Analysis, ids: UrlId[]) => Result,
): Promise<Result> {
  announceCrawlDelay(seed, settings);
  const plan = planRun(seed, context, { ...settings, keepParam: ['*'], listOrphans: true });
  const run = Object.assign(plan.run, { seeds: [], names: { ...plan.run.names, folder: '/' } });
  const siteUrls = new SiteUrls(run.names);
  const file = new StateFile(undefined, 'create');
  try {
    file.db.speedUpCommits(false);
    const store = new Store(file.db);
    const ids = urls.map((url) => store.urlTable.id(siteUrls.ofText(url)));
    store.saveKnown(ids);
    return read(analyse(await runCrawl(store, plan, context, settings, false), { hreflang: false }), ids);
  } finally {
    file.close();
  }
}
