import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Delays, Traffic } from '../../src/render/traffic.js';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

async function isIdleAfter(traffic, ms) {
  const onIdle = vi.fn();
  traffic.idle().then(onIdle);
  await vi.advanceTimersByTimeAsync(ms);
  return onIdle.mock.calls.length > 0;
}

function asking(delays, url) {
  const traffic = new Traffic(delays);
  traffic.begin('id', url);
  return traffic;
}

test('a path that stalled one page holds later ones only briefly', async () => {
  const delays = new Delays(21_000);
  const first = asking(delays, '/poll?page=1');
  expect(await isIdleAfter(first, 21_000)).toBe(false);
  first.giveUp();
  expect(await isIdleAfter(asking(delays, '/poll?page=2'), 1000)).toBe(true);
  expect(await isIdleAfter(asking(delays, '/other'), 20_000)).toBe(false);
});

test('a slow API that stalled once is still waited for', async () => {
  const delays = new Delays(21_000);
  const first = asking(delays, '/graphql');
  vi.advanceTimersByTime(2000);
  first.end('id');
  asking(delays, '/graphql').giveUp();
  expect(await isIdleAfter(asking(delays, '/graphql'), 5000)).toBe(false);
});

test('a request whose start is reported after its end is not waited for', async () => {
  const traffic = new Traffic(new Delays(21_000));
  traffic.end('id');
  traffic.begin('id', '/data');
  expect(await isIdleAfter(traffic, 0)).toBe(true);
});

test.each([
  ['the same request', () => ['/a'], 0, 3],
  ['a timestamp', (step) => [`/a?t=${1_700_000_000_000 + step}`], 0, 3],
  ['a cursor after a pause', (step) => [`/a?after=${step}`], 500, 3],
  ['the pages of a list', (step) => [`/a?page=${step}`], 0, 10],
  ['different questions', (step) => ['/graphql', `query ${step}`], 500, 10],
])('ten requests with %s', (_, request, pauseMs, awaited) => {
  const traffic = new Traffic(new Delays(21_000));
  for (let step = 0; step < 10; step++) {
    traffic.begin(String(step), ...request(step));
    traffic.end(String(step));
    vi.advanceTimersByTime(pauseMs);
  }
  expect(traffic.count).toBe(awaited);
});
