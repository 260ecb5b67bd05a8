import { Crawled } from '../analyse/crawled.js';
import { Fetcher } from '../crawl/fetcher.js';
import { FolderPages } from '../crawl/folder/pages.js';
import { LiveNetwork } from '../crawl/network.js';
import { RecordBuilder } from '../crawl/record-builder.js';
import { type Network, RecordSource } from '../crawl/record-source.js';
import { openGate, reopenGates, respell } from '../crawl/second-tries.js';
import { Walk } from '../crawl/walk.js';
import { Tokens } from '../learn/tokens.js';
import type { Settings } from '../options/settings.js';
import { ParserPool } from '../parse/pool/pool.js';
import { MAX_PAGES } from '../rules/policy.js';
import type { UrlId } from '../store/fetch-record.js';
import type { Run } from '../store/run.js';
import type { Store } from '../store/store.js';
import { SiteUrls } from '../url/key.js';
import { grouped } from '../words.js';
import type { CrawlContext } from './context.js';
import { type Plan, policyOf } from './plan.js';

export const PROGRESS_EVERY_MS = 200;
/** A site may have one gate behind another, but not without end. */
const MAX_SECOND_TRIES = 3;
/** A site that interferes with this many walks will not let one through. */
const MAX_SPOILT_WALKS = 10;

interface WalkOptions {
  network?: (tokens: Tokens) => Network;
  followsLinks?: boolean;
  signal?: AbortSignal;
  onStart?: (walk: Walk) => void;
}

/** Walks a run from its start URLs. Without a network, it uses only what is stored. */
export async function walkRun(
  store: Store,
  run: Run,
  { network, followsLinks = true, signal, onStart }: WalkOptions,
): Promise<Crawled> {
  const { urlTable } = store;
  const policy = policyOf(run);
  const tokens = new Tokens(urlTable, run.names.parameters.keep);
  const seeds = run.seeds.flatMap(([key]): UrlId[] => (key ? [urlTable.id(key)] : []));
  const source = new RecordSource(store, network?.(tokens), signal);
  const walk = new Walk({ urlTable, siteUrls: new SiteUrls(run.names), policy, source, tokens, followsLinks });
  onStart?.(walk);
  // Under `--max-depth`, a page that was not reached may only lie too deep.
  const folder = run.folder && run.scope.maxDepth === undefined && new FolderPages(run.folder, run.names.folder);
  const known = (): UrlId[] => [...(folder ? folder.unreached(walk) : []), ...store.known()];
  await walk.run(seeds, known).finally(() => source.close());
  if (walk.isAtOwnLimit)
    run.stopped = { by: 'limit', reason: `the crawl reached its limit of ${grouped(MAX_PAGES)} URLs` };
  return new Crawled(store, run, policy, walk);
}

/** Crawls a planned run, and stores how it went. It walks again when some answers have to be replaced. */
export async function runCrawl(
  store: Store,
  plan: Plan,
  context: CrawlContext,
  settings: Settings,
  followsLinks = true,
): Promise<Crawled> {
  const { run } = plan;
  const { scheduler, thread, startedAt } = context;
  const { names, reading, full, counters, hasCredentials } = run;
  const siteUrls = new SiteUrls(names);
  const gathering = { trackContent: full, extras: full, audit: run.audit !== undefined };
  const isFolder = run.folder !== undefined;
  const parsers = new ParserPool({ names, ...reading, hasCredentials, isFolder, ...gathering }, thread);
  const fetcher = new Fetcher({ ...plan, scheduler, siteUrls, policy: policyOf(run) });
  const live = new LiveNetwork({
    store,
    scheduler,
    fetcher,
    siteUrls,
    counters,
    isFolder,
    onNotice: settings.onNotice,
  });
  const { health } = live;
  const network = (tokens: Tokens): Network =>
    live.startWalk(new RecordBuilder({ parsers, tokens, siteUrls, urlTable: store.urlTable }));
  const seconds = (): number => Math.round(performance.now() - startedAt) / 1000;
  let current: Walk | undefined;
  const report = (): void => {
    if (!current) return;
    const { done, queued, errors, learner } = current;
    settings.onProgress?.({
      done,
      queued,
      errors,
      growing: learner.growing ?? null,
      requests: scheduler.requests,
      seconds: seconds(),
    });
  };
  const ticker = setInterval(report, PROGRESS_EVERY_MS);
  try {
    await reopenGates(run, fetcher);
    for (let secondTries = 0, spoiltWalks = 0; ; ) {
      const { incidents } = health;
      const crawled = await walkRun(store, run, {
        network,
        followsLinks,
        signal: settings.signal,
        onStart: (walk) => {
          current = walk;
        },
      });
      await health.finish();
      if (health.incidents > incidents) {
        if (++spoiltWalks >= MAX_SPOILT_WALKS) scheduler.stopped ??= 'the server kept turning requests away';
        continue;
      }
      if (scheduler.stopped) run.stopped = { by: 'server', reason: scheduler.stopped };
      const mayTryAgain = !run.stopped && secondTries++ < MAX_SECOND_TRIES;
      const changed = mayTryAgain
        ? [...respell(crawled.graph, fetcher), ...(await openGate(crawled.graph, fetcher, run))]
        : [];
      report();
      plan.gateCookies = fetcher.gateCookies;
      if (changed.length === 0) return crawled;
      store.forget(changed);
      store.saveRun(run);
      health.reset();
    }
  } finally {
    clearInterval(ticker);
    const { requests, bytes } = scheduler;
    store.saveRun(
      Object.assign(run, { requests, bytes, seconds: seconds(), crawledAt: Math.floor(Date.now() / 1000) }),
    );
  }
}
