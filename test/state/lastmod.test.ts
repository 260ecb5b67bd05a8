import { join } from 'node:path';
import { expect, test } from 'vitest';
import { serveFiles } from '../support/editable.js';
import { folder, walk } from '../support/run.js';
import { page, range, word } from '../support/server.js';

const [OLD, NEW] = ['2020-01-02T03:04:05Z', '2021-06-07T08:09:10Z'];
const PATHS = range(12).map((number) => `/${word(number)}`);

/** A site whose pages all come from `layout`, and a way to crawl it again and see which dates moved. */
async function trackedSite(layout, { dates = { all: OLD }, ...options } = {}) {
  const texts = Object.fromEntries(PATHS.map((path) => [path, `All about ${path}`]));
  const files = Object.fromEntries(PATHS.map((path) => [path, () => page(path, [layout(texts[path], path)])]));
  const site = await serveFiles(
    {
      '/': page('Home', [...PATHS, '/guide.pdf']),
      '/guide.pdf': { body: '%PDF', headers: { 'content-type': 'application/pdf' } },
      ...files,
    },
    dates,
  );
  const crawl = () => walk(site.origin, { state, ...options });
  const state = join(folder(), 'site.db');
  let before = await crawl();
  const moved = async () => {
    const after = await crawl();
    const changed = Object.entries(after.entries).filter(
      ([path, { lastmod }]) => lastmod !== before.entries[path]?.lastmod,
    );
    before = after;
    return Object.fromEntries(changed.map(([path, { lastmod }]) => [path, lastmod]));
  };
  return { ...site, texts, moved, last: () => before };
}

const paragraph = (text) => `<p>${text}</p>`;

test('a deploy that touches every file moves no date, and an edit moves one', async () => {
  let build = 'one';
  const site = await trackedSite(
    (text) => `<script>build("${build}")</script><img src="/logo.${build}.png"><p class="${build}">${text}</p>`,
  );
  build = 'two';
  site.dates.all = NEW;
  expect(await site.moved()).toEqual({});
  site.texts['/wc'] += ', and more';
  expect(await site.moved()).toEqual({ '/wc': NEW });
  expect(site.last().summary.changes).toEqual({ added: 0, removed: 0, changed: 1, broken: 0 });
  expect(await site.moved()).toEqual({});
});

test.for([
  ['no date', {}],
  ['a date that stands still', { all: OLD }],
])('a changed page with %s takes the time when the change was seen', async ([, dates]) => {
  const site = await trackedSite(paragraph, { dates });
  expect(site.last().entries['/wc'].lastmod).toBe(dates.all);
  site.texts['/wc'] = 'Rewritten';
  expect(Object.keys(await site.moved())).toEqual(['/wc']);
  const { lastmod, lastmodSource } = site.last().records['/wc'];
  expect([lastmodSource, Date.now() - Date.parse(lastmod) < 60_000]).toEqual(['observed', true]);
});

test('counters, tokens, clocks and site-wide boxes are not content, but one price is', async () => {
  let visits = 0;
  let recent = ['Tea', 'Jam'];
  let today = 'Monday 3 May';
  const prices = Object.fromEntries(PATHS.map((path) => [path, 10]));
  const site = await trackedSite(
    (
      text,
      path,
    ) => `<p>${text}</p><table><tr><td>Price<td>${prices[path]}<tr><td>Visitors<td>${++visits}</table><p>Request ab${visits}f</p>
      <ul>${recent.map((title) => `<li>${title}`).join('')}</ul><footer>Today is ${today}</footer>`,
    { dates: {} },
  );
  recent = ['Scones', 'Tea'];
  today = 'Friday 4 June';
  expect(await site.moved()).toEqual({});
  prices['/wd'] = 12;
  expect(Object.keys(await site.moved())).toEqual(['/wd']);
});

test('a counter on one page alone is not content either', async () => {
  let visits = 0;
  const site = await trackedSite((text, path) => paragraph(path === '/wb' ? `You are visitor ${++visits}` : text), {
    dates: {},
  });
  expect([await site.moved(), await site.moved()]).toEqual([{}, {}]);
});

test.for([
  ['main', (text, aside) => `<main>${text}</main><p>${aside}</p>`, undefined],
  ['article', (text, aside) => `<article>${text}</article><p>${aside}</p>`, undefined],
  ['--content', (text, aside) => `<main><div id="text">${text}</div><p>${aside}</p></main>`, '#text'],
])('only what is inside %s counts', async ([, layout, content]) => {
  const asides = {};
  const site = await trackedSite((text, path) => layout(text, asides[path] ?? ''), { content });
  asides['/wb'] = 'An advertisement';
  site.texts['/wc'] = 'Rewritten';
  site.dates.all = NEW;
  expect(await site.moved()).toEqual({ '/wc': NEW });
});

test('a page that was down for a run keeps its date', async () => {
  const site = await trackedSite(paragraph, { retries: 0 });
  const real = site.files['/wb'];
  site.files['/wb'] = { status: 500 };
  await site.moved();
  Object.assign(site.files, { '/wb': real });
  site.dates.all = NEW;
  expect(await site.moved()).toEqual({ '/wb': OLD });
});

test('the page’s own date serves when the header is only the clock, also behind a cache', async () => {
  const now = new Date();
  const head = '<meta property="article:modified_time" content="2019-05-06T07:08:09Z">';
  const cached = { date: now.toUTCString(), age: '600', 'last-modified': new Date(now - 600_000).toUTCString() };
  const site = await serveFiles({ '/': { body: page('Home', [], head), headers: cached } });
  expect((await walk(site.origin)).records['/']).toMatchObject({
    lastmod: '2019-05-06T07:08:09Z',
    lastmodSource: 'page',
  });
});

test('a rotating tip is not content, but an edit right beside it is', async () => {
  let turn = 0;
  const site = await trackedSite((text) => `<p>${text}</p><p>Tip: ${word(turn++)}</p>`, { dates: {} });
  expect(await site.moved()).toEqual({});
  site.texts['/wc'] = 'Rewritten';
  expect(Object.keys(await site.moved())).toEqual(['/wc']);
});

test('the same edit on a few pages is no site-wide box, and a teaser is not the content', async () => {
  const soldOut = new Set();
  const site = await trackedSite(
    (_, path) => `<p>${soldOut.has(path) ? 'Sold out' : 'In stock'}</p><aside><article>Teaser</article></aside>`,
    { dates: {} },
  );
  for (const path of PATHS.slice(0, 4)) soldOut.add(path);
  expect(Object.keys(await site.moved())).toEqual([...soldOut]);
});
