import { Answerer } from '../crawl/answerer.js';
import { Asker } from '../crawl/asker.js';
import { CounterWatch } from '../crawl/counter-watch.js';
import { Crawler } from '../crawl/crawler.js';
import { TokenWatch } from '../crawl/token-watch.js';
import { policyOf } from '../judge/judgement.js';
import { Readers } from '../page/readers.js';
import type { Store } from '../store/store.js';
import { Addresses } from '../url/address.js';
import type { Plan } from './plan.js';
import type { Session } from './session.js';
import type { Settings } from './settings.js';

const PROGRESS_EVERY_MS = 200;

/** Builds a crawler, lets `work` drive it, and stores how the run went. Returns a token parameter that ended it. */
export async function survey(
  store: Store,
  { run, missingPage, preloaded }: Plan,
  { requester, client, thread, startedAt }: Session,
  settings: Settings,
  work: (crawler: Crawler) => Promise<void>,
): Promise<string | undefined> {
  const { names, reading, full } = run;
  const readers = new Readers(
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
  const addresses = new Addresses(names);
  const policy = policyOf(run);
  const asker = new Asker({ requester, addresses, policy, preloaded, cookieVersion });
  const answerer = new Answerer({ asker, readers, addresses, book: store.book });
  const counters = new CounterWatch(answerer, run.counters);
  const tokens = new TokenWatch(requester, addresses, policy);
  const crawler = new Crawler({
    store,
    policy,
    requester,
    answerer,
    counters,
    tokens,
    cookieVersion,
    signal: settings.signal,
  });
  const seconds = (): number => Math.round(performance.now() - startedAt) / 1000;
  const report = (): void => {
    const { done, queued, errors } = crawler;
    settings.onProgress?.({ done, queued, errors, requests: requester.requests, seconds: seconds() });
  };
  const ticker = setInterval(report, PROGRESS_EVERY_MS);
  try {
    await work(crawler);
    report();
    return tokens.found;
  } finally {
    clearInterval(ticker);
    const { requests, bytes } = requester;
    const ending = { cuts: crawler.cuts, stopped: crawler.stopped, crawledAt: Math.floor(Date.now() / 1000) };
    store.saveRun(Object.assign(run, ending, { requests, bytes, seconds: seconds() }));
  }
}
