import PQueue from 'p-queue';
import type { Crawled } from '../analyse/crawled.js';
import { linksOn } from '../analyse/page-links.js';
import { groupBy } from '../group.js';
import { isAsset } from '../parse/extract/assets.js';
import { saveCheck, storedChecks } from '../store/audit.js';
import { isMalformed, isOnSite, type UrlKey } from '../url/key.js';
import { counted } from '../words.js';
import { Checker, type SiteAccess } from './checker.js';
import { Outside, type OutsideSettings } from './outside.js';

const HOSTS_AT_ONCE = 8;
const CHECKS_PER_COMMIT = 200;

const isOutside = (key: UrlKey): boolean => !isOnSite(key) && !isMalformed(key);

/** Each URL to ask for, and whether a web page is a right answer for it. */
function wanted(crawled: Crawled): Map<UrlKey, boolean> {
  const { graph, run } = crawled;
  const keys = new Map<UrlKey, boolean>();
  if (run.audit?.verify.includes('external'))
    for (const id of graph.where((id) => isOutside(graph.key(id)))) keys.set(graph.key(id), true);
  if (run.audit?.verify.includes('assets'))
    for (const page of graph.where((id) => graph.kind(id) === 'page'))
      for (const { key, kind } of linksOn(crawled, page))
        if (isAsset(kind)) keys.set(key, kind === 'object' || kind === 'resource');
  return keys;
}

/** Asks for the files that pages load and the URLs on other sites, as the run's audit wants, and stores the results. */
export async function verify(crawled: Crawled, site: SiteAccess, settings: OutsideSettings): Promise<void> {
  const { store, run, siteUrls } = crawled;
  const { scheduler } = site;
  const stored = storedChecks(store.db);
  const left = [...wanted(crawled)].filter(([key]) => stored.get(key)?.result !== 'works');
  if (left.length === 0) return;
  settings.onNotice?.(`Verifying ${counted(left.length, 'URL')}.`);
  // Files that fail say nothing about the health of the pages.
  scheduler.onFailure = undefined;
  const outside = new Outside(settings);
  const checker = new Checker(crawled, site, outside);
  let done = 0;
  const work = async (share: Iterable<[UrlKey, boolean]>): Promise<void> => {
    for (const [key, mayBePage] of share) {
      const check = await checker.check(key, mayBePage);
      saveCheck(store.db, key, check);
      // The report has a row for each that does not work.
      if (check.result !== 'works') store.urlTable.id(key);
      if (++done % CHECKS_PER_COMMIT === 0) store.commit();
    }
  };
  // The workers share one iterator, so a slow file holds up no other.
  const own = left.filter(([key]) => !isOutside(key)).values();
  const byHost = groupBy(
    left.filter(([key]) => isOutside(key)),
    ([key]) => new URL(siteUrls.url(key)).hostname,
  );
  const hosts = new PQueue({ concurrency: HOSTS_AT_ONCE });
  const close = (): Promise<void> => outside.close();
  settings.signal?.addEventListener('abort', close);
  const startedAt = performance.now();
  const results = await Promise.allSettled([
    ...Array.from({ length: settings.concurrency }, () => work(own)),
    ...Array.from(byHost.values(), (share) => hosts.add(() => work(share))),
  ]);
  settings.signal?.removeEventListener('abort', close);
  await close();
  const all = [scheduler, ...outside.schedulers];
  run.requests = all.reduce((sum, { requests }) => sum + requests, 0);
  run.bytes = all.reduce((sum, { bytes }) => sum + bytes, 0);
  run.seconds = Math.round(run.seconds * 1000 + performance.now() - startedAt) / 1000;
  store.urlTable.save();
  store.saveRun(run);
  for (const result of results) if (result.status === 'rejected') throw result.reason;
}
