import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { crawl } from '../../src/index.js';
import { serveFiles } from '../support/editable.js';
import { folder, walk } from '../support/run.js';
import { page, range, serve, word } from '../support/server.js';

const [OLD, NEW] = ['2020-01-02T03:04:05Z', '2021-06-07T08:09:10Z'];
const PATHS = range(8).map((number) => `/${word(number)}`);

/** Crawls a site once. `changed` crawls it again, and gives the new dates of what changed. */
async function tracked(body, dates, more = {}) {
  const files = Object.fromEntries(PATHS.map((path, number) => [path, () => page(path, [body(path, number)])]));
  const site = await serveFiles({ '/': page('Home', [...PATHS, ...Object.keys(more)]), ...files, ...more }, dates);
  const state = join(folder(), 'site.db');
  const changed = async () => {
    const records = Object.entries((await walk(site.origin, { state })).records);
    return Object.fromEntries(records.flatMap(([path, { change, lastmod }]) => (change ? [[path, lastmod]] : [])));
  };
  await changed();
  return { ...site, changed };
}

test('a rise of all prices moves the dates that moved with it', async () => {
  let rise = 0;
  const site = await tracked((_, number) => `<p>Price: ${10 + (number % 3) + rise} EUR</p>`, { all: OLD });
  [rise, site.dates.all] = [5, NEW];
  expect(await site.changed()).toEqual(Object.fromEntries(PATHS.map((path) => [path, NEW])));
});

test('a deploy with a new logo, build number and build time moves no date', async () => {
  let build = 1;
  const site = await tracked(
    (path, number) =>
      `<img src="/logo.${build}.png"><p>On ${path}</p><p>Build ${build}</p><p>Made 0${build}:1${number}</p>`,
    { all: OLD },
  );
  [build, site.dates.all] = [2, NEW];
  expect(await site.changed()).toEqual({});
});

test('a swapped image counts only when the date moves with it', async () => {
  let picture = 'january';
  const site = await tracked((path) => `<img src="${path === '/wb' ? picture : path}.jpg">`, { all: OLD });
  [picture, site.dates.all] = ['june', NEW];
  expect(await site.changed()).toEqual({ '/wb': NEW });
  picture = 'july';
  expect(await site.changed()).toEqual({});
});

test('a document that changes at equal length takes its new date', async () => {
  const pdf = (body) => ({ body, headers: { 'content-type': 'application/pdf' } });
  const site = await tracked((path) => `<p>On ${path}</p>`, { all: OLD }, { '/fees.pdf': pdf('%PDF 10') });
  site.files['/fees.pdf'] = pdf('%PDF 20');
  site.dates['/fees.pdf'] = NEW;
  expect(await site.changed()).toEqual({ '/fees.pdf': NEW });
});

test('a rotating box on one page hides no edit at the same place on another', async () => {
  let [turn, text] = [0, 'In stock'];
  const site = await tracked((path) => `<p>${{ '/wb': `Quote: ${word(turn++)}`, '/wc': text }[path] ?? path}</p>`, {});
  expect(await site.changed()).toEqual({});
  text = 'Recalled';
  expect(Object.keys(await site.changed())).toEqual(['/wc']);
});

test.for([
  ['Server time: 14:05', 'Server time: 14:06', []],
  ['Posted 3 days ago', 'Posted 4 days ago', []],
  ['Today is Monday 3 May', 'Today is Friday 4 June', []],
  ['Open 9:00 to 17:00', 'Open 9:00 to 18:00', ['/wb']],
  ['Now €12', 'Now €14', ['/wb']],
])('"%s" becoming "%s" on one page changes %j', async ([before, after, expected]) => {
  let text = before;
  const site = await tracked((path) => `<p>${path === '/wb' ? text : path}</p>`, {});
  text = after;
  expect(Object.keys(await site.changed())).toEqual(expected);
});

/** A home page that links to ten jobs from `first` on. Each links to its own advertisements. */
async function jobBoard(onRequest = () => {}) {
  const board = { first: 0 };
  const site = await serve(({ url }) => {
    onRequest(url);
    const jobs = range(10, board.first).map((number) => `/job/${word(number)}`);
    if (url === '/') return page('Jobs', jobs);
    const ads = range(100).map((number) => `https://ads.example${url}/${number}`);
    const headers = { etag: '"1"', 'last-modified': new Date(OLD).toUTCString() };
    return jobs.includes(url) ? { body: page(url, ads), headers } : undefined;
  });
  return Object.assign(board, site, { state: join(folder(), 'site.db') });
}

test('a run that was interrupted long ago asks again for what it had', async () => {
  const controller = new AbortController();
  const board = await jobBoard((url) => url === '/job/wk' && controller.abort());
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() - 30 * 86_400_000 });
  onTestFinished(() => vi.useRealTimers());
  const { origin, state } = board;
  await expect(crawl(origin, { state, concurrency: 1, signal: controller.signal })).rejects.toThrow('interrupted');
  vi.useRealTimers();
  board.first = 5;
  expect((await walk(origin, { state })).listed).toEqual((await walk(origin)).listed);
});

test('the state file stops growing when pages turn over, and still gives what a first crawl does', async () => {
  const board = await jobBoard();
  const { origin, state } = board;
  const sizes = [];
  for (const day of range(30)) {
    board.first = day * 5;
    const { summary } = await walk(origin, { state });
    if (day > 0) expect(summary.changes).toEqual({ added: 5, removed: 5, changed: 0, broken: 0 });
    sizes.push(statSync(state).size);
  }
  expect(sizes[29]).toBeLessThan(sizes[14] * 1.2);
  const first = await walk(origin);
  expect((await walk(origin, { state })).records).toEqual(first.records);
  expect((await walk(origin, { state, offline: true })).records).toEqual(first.records);
});

test('links that were renumbered still hold after a 304', async () => {
  const outside = range(50).map((number) => `https://example.com/${number}`);
  const site = await serveFiles({ '/': page('Home', [...outside, '/a']), '/a': page('A', ['/b']), '/b': page('B') });
  const state = join(folder(), 'site.db');
  await walk(site.origin, { state });
  site.files['/'] = page('Home', ['/a']);
  await walk(site.origin, { state });
  site.requests.length = 0;
  expect((await walk(site.origin, { state })).verdicts).toEqual({ '/': 'listed', '/a': 'listed', '/b': 'listed' });
  expect(site.requests.find(({ target }) => target === '/a').status).toBe(304);
});

test('an ETag that Apache marked with -br gets a 304', async () => {
  const site = await serve(({ url, headers }) => {
    if (headers['if-none-match']?.includes('"5f"')) return { status: 304 };
    return { '/': page('Home', ['/a']), '/a': { body: page('A'), headers: { etag: '"5f-br"' } } }[url];
  });
  const state = join(folder(), 'site.db');
  for (const _ of range(2)) await walk(site.origin, { state });
  expect(site.requests.filter(({ target }) => target === '/a').map(({ status }) => status)).toEqual([200, 304]);
});

test('a page drops out when its unavailable_after passes, though it has not changed', async () => {
  const tomorrow = new Date(Date.now() + 86_400_000).toUTCString();
  const head = `<meta name="robots" content="max-snippet:5, unavailable_after: ${tomorrow}">`;
  const site = await serveFiles({ '/': page('Home', ['/job']), '/job': page('Job', [], head) });
  const state = join(folder(), 'site.db');
  expect((await walk(site.origin, { state })).verdicts['/job']).toBe('listed');
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 2 * 86_400_000 });
  onTestFinished(() => vi.useRealTimers());
  expect((await walk(site.origin, { state })).verdicts['/job']).toBe('noindex');
});
