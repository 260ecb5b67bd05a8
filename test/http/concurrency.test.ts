import { setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ConcurrencyLimit } from '../../src/http/concurrency-limit.js';
import { walk } from '../support/run.js';
import { flatSite, range, serve } from '../support/server.js';

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

test('a server with one worker ends up with two requests at a time', async () => {
  const routes = flatSite(70);
  const worker = new PQueue({ concurrency: 1 });
  const loads = [];
  const site = await serve(async ({ url }) => {
    loads.push(site.load.now);
    await worker.add(() => sleep(100));
    return routes[url];
  });
  expect((await walk(site.origin)).listed).toHaveLength(71);
  expect([site.load.most, median(loads.slice(-30))]).toEqual([8, 2]);
});

/** Sends requests to a model of a server on a fake clock. Returns the limit under which each one started. */
function simulate(count, latencyOf, workersAt = () => 1000) {
  let now = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now);
  const load = vi.spyOn(performance, 'eventLoopUtilization').mockReturnValue({ utilization: 0 });
  onTestFinished(() => {
    for (const spy of [clock, load]) spy.mockRestore();
  });
  const queue = { concurrency: 8 };
  const limit = new ConcurrencyLimit(queue);
  const [limits, waiting, running] = [[], [], []];
  let seed = 1;
  const random = () => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed / 2_147_483_647;
  };
  do {
    // As in a crawl, the first page is fetched alone.
    while (limits.length < count && waiting.length + running.length < (now ? queue.concurrency : 1)) {
      waiting.push({ ms: latencyOf(random, limits.length), end: limit.start() });
      limits.push(queue.concurrency);
    }
    while (waiting.length && running.length < workersAt(limits.length)) {
      const { ms, end } = waiting.shift();
      running.push({ at: now + ms, end });
    }
    const { at, end } = running.sort((a, b) => a.at - b.at).shift();
    now = at;
    end(true);
  } while (limits.length < count);
  return limits;
}

test.for([
  ['steady latency and rare slow pages', (random) => (random() < 0.02 ? 500 : 30 + random() * 40)],
  ['a cached home page and slow others', (_, index) => (index ? 400 : 1)],
])('a server with %s keeps every request', ([, latencyOf]) => {
  expect(new Set(simulate(3000, latencyOf))).toEqual(new Set([8]));
});

test('a quick server keeps every request even if it queues', () => {
  expect(
    new Set(
      simulate(
        3000,
        () => 3,
        () => 1,
      ),
    ),
  ).toEqual(new Set([8]));
});

test.for([
  ['a slow section', (_, index) => (index < 50 ? 20 : 400)],
  ['widely varying pages', (random) => 100 + random() * 900],
  ['some cached pages', (random) => (random() < 0.1 ? 5 : 300)],
])('a parallel server with %s keeps nearly every request', ([, latencyOf]) => {
  expect(simulate(3000, latencyOf).reduce((sum, limit) => sum + limit) / 3000).toBeGreaterThan(7.5);
});

test.for([
  [1, 2],
  [2, 3],
  [4, 5],
])('a server with %i workers gets %i requests', ([workers, expected]) => {
  expect(
    median(
      simulate(
        1000,
        () => 250,
        () => workers,
      ),
    ),
  ).toBe(expected);
});

test('a server that gains workers gets its requests back', () => {
  const limits = simulate(
    600,
    () => 250,
    (index) => (index < 100 ? 1 : 100),
  );
  expect([limits[90], limits.slice(-200)]).toEqual([2, range(200).map(() => 8)]);
});
