import { policyOf } from '../analyse/judgement.js';
import { Answerer } from '../crawl/answerer.js';
import { Asker } from '../crawl/asker.js';
import { CounterWatch } from '../crawl/counter-watch.js';
import { Crawler } from '../crawl/crawler.js';
import { TokenWatch } from '../crawl/token-watch.js';
import type { Settings } from '../options/settings.js';
import { ParserPool } from '../parse/pool/pool.js';
import type { Store } from '../store/store.js';
import { SiteUrls } from '../url/key.js';
import type { CrawlContext } from './context.js';
import type { Plan } from './plan.js';

const PROGRESS_EVERY_MS = 200;

/** Builds a crawler, lets `work` drive it, and stores how the run went. Returns a token parameter that ended it. */
export async function survey(
  store: Store,
  { run, missingPage, preloaded }: Plan,
  { scheduler, client, thread, startedAt }: CrawlContext,
  settings: Settings,
  work: (crawler: Crawler) => Promise<void>,
): Promise<string | undefined> {
  const { names, reading, full } = run;
  const readers = new ParserPool(
    {
      names,
      linksIn: reading.linksIn,
      content: reading.content,
      missingPage,
      trackContent: full,
      extras: full,
    },
    thread,
  );
  const cookieVersion = (): number => client.cookies.version;
  const siteUrls = new SiteUrls(names);
  const policy = policyOf(run);
  const asker = new Asker({ scheduler, siteUrls, policy, preloaded, cookieVersion });
  const answerer = new Answerer({ asker, readers, siteUrls, urlTable: store.urlTable });
  const counters = new CounterWatch(answerer, run.counters);
  const tokens = new TokenWatch(scheduler, siteUrls, policy);
  const crawler = new Crawler({
    store,
    policy,
    scheduler,
    answerer,
    counters,
    tokens,
    cookieVersion,
    signal: settings.signal,
  });
  const seconds = (): number => Math.round(performance.now() - startedAt) / 1000;
  const report = (): void => {
    const { done, queued, errors } = crawler;
    settings.onProgress?.({ done, queued, errors, requests: scheduler.requests, seconds: seconds() });
  };
  const ticker = setInterval(report, PROGRESS_EVERY_MS);
  try {
    await work(crawler);
    report();
    return tokens.found;
  } finally {
    clearInterval(ticker);
    const { requests, bytes } = scheduler;
    const ending = { cuts: crawler.cuts, stopped: crawler.stopped, crawledAt: Math.floor(Date.now() / 1000) };
    store.saveRun(Object.assign(run, ending, { requests, bytes, seconds: seconds() }));
  }
}
