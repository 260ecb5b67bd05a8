import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { parse } from 'csv-parse/sync';
import { expect, onTestFinished, test } from 'vitest';
import { VERDICTS } from '../../src/index.js';
import { urlset } from '../sitemap/helpers.js';
import { describeWithChromium, launchChromium } from '../support/chromium.js';
import { folder, sitewalk, walk } from '../support/run.js';
import { page, redirect, serve } from '../support/server.js';

const LONG = `/${'x'.repeat(2047)}`;
const HOSTILE = '=1+1\x1b[31m<img src=x onerror=alert(1)>';

/** Each URL's verdict, status, depth and referrer. */
const EXPECTED = {
  '/': ['listed', 200, 0, null],
  '/a': ['listed', 200, 1, '/'],
  '/cal/1': ['listed', 200, 1, '/'],
  '/old': ['redirect', 301, 1, '/'],
  '/gone': ['broken', 404, 1, '/'],
  '/down': ['unanswered', 500, 1, '/'],
  '/private': ['blocked', null, 1, '/'],
  '/hidden': ['noindex', 200, 1, '/'],
  '/behind': ['nofollow', null, 2, '/hidden'],
  '/print': ['canonicalised', 200, 1, '/'],
  '/a?from=menu': ['duplicate', 200, 1, '/'],
  '/withdrawn': ['soft-404', 200, 2, '/a'],
  '/guess.html': ['wrong-guess', 200, 1, '/'],
  '/private/x.png': ['unchecked', null, 1, '/'],
  '/logout': ['action', null, 1, '/'],
  '/tmp/x': ['excluded', null, 1, '/'],
  '/logo.png': ['not-a-page', 200, 1, '/'],
  '/huge': ['too-large', 200, 1, '/'],
  [LONG]: ['limit', null, 1, '/'],
  'https://example.com/': ['external', null, 1, '/'],
  '/lonely': ['orphan', 200, null, null],
};

const LINKED = Object.keys(EXPECTED).filter((path) => EXPECTED[path][3] === '/' && !/guess|x\.png/.test(path));

async function audit() {
  const a = page(HOSTILE.replace('<', '&lt;'), ['/gone', '/withdrawn']);
  const routes = {
    '/robots.txt': 'User-agent: *\nDisallow: /private\nSitemap: /old.xml',
    '/old.xml': () => urlset([`${site.origin}/lonely`, `${site.origin}/a`]),
    '/': page('Home', [
      ...LINKED,
      '<img src="/private/x.png"><button onclick="location.href=\'/guess.html\'">Go</button>',
    ]),
    '/a': { body: a, headers: { 'last-modified': 'Thu, 02 Jan 2020 03:04:05 GMT' } },
    '/a?from=menu': a,
    '/old': redirect('/a'),
    '/gone': { status: 404 },
    '/down': { status: 500 },
    '/hidden': page('Hidden', ['/behind'], '<meta name="robots" content="none">'),
    '/print': page('Print', [], '<link rel="canonical" href="/a">'),
    '/logo.png': { headers: { 'content-type': 'image/png' } },
    '/huge': { headers: { 'content-length': 4e7 } },
    '/lonely': page('Lonely'),
  };
  const site = await serve(({ url }) => {
    if (url.startsWith('/cal/')) return page('Calendar', [`/cal/${Number(url.slice(5)) + 1}`]);
    return typeof routes[url] === 'function' ? routes[url]() : (routes[url] ?? page('Sorry, that is not here'));
  });
  const reports = ['r.jsonl', 'r.csv', 'r.html'].flatMap((name) => ['--report', name]);
  const run = await sitewalk([
    site.origin,
    '--exclude',
    '/tmp/',
    '--retries',
    '0',
    '--state',
    's.db',
    '--json',
    '--verify=assets',
    ...reports,
  ]);
  const full = (path) => (path?.startsWith('/') ? site.origin + path : path);
  return { ...run, full, rows: run.read('r.jsonl').trim().split('\n').map(JSON.parse) };
}

test('a site with every verdict gives the expected rows in JSON Lines and CSV', async () => {
  const { rows, read, full, stdout } = await audit();
  const table = parse(read('r.csv'), { columns: true, bom: true });
  // Where the calendar is cut is the learner's choice.
  expect(rows.find(({ verdict }) => verdict === 'trap').url).toContain('/cal/');
  expect(new Set(['trap', ...Object.values(EXPECTED).map(([verdict]) => verdict)])).toEqual(new Set(VERDICTS));
  for (const [path, [verdict, status, depth, from]] of Object.entries(EXPECTED)) {
    expect(rows.find(({ url }) => url === full(path))).toMatchObject({
      verdict,
      status,
      depth,
      from: full(from),
      detail: expect.stringMatching(/\w/),
    });
    expect(table.find(({ url }) => url === full(path))).toMatchObject({
      verdict,
      status: `${status ?? ''}`,
      depth: `${depth ?? ''}`,
      from: full(from) ?? '',
    });
  }
  const row = (path) => rows.find(({ url }) => url === full(path));
  expect(row('/a')).toMatchObject({
    title: HOSTILE,
    inlinks: 2,
    lastmod: '2020-01-02T03:04:05Z',
    lastmodSource: 'header',
  });
  expect(row('/old').redirect).toBe(full('/a'));
  expect(row('/gone').linkedFrom).toEqual(['/', '/a', '/a?from=menu'].map(full));
  expect(row('/private').detail).toBe('robots.txt line 2 says "Disallow: /private"');
  expect(table.find(({ url }) => url === full('/a')).title).not.toMatch(/^=/);
  expect([table.length, JSON.parse(stdout).urls]).toEqual([rows.length, rows.length]);
});

describeWithChromium('the HTML report of a real crawl', () => {
  test('finds the row of every verdict', async () => {
    const { cwd } = await audit();
    const browser = await launchChromium();
    onTestFinished(() => browser.close());
    const tab = await browser.newPage();
    await tab.goto(pathToFileURL(join(cwd, 'r.html')).href);
    for (const [path, [verdict]] of Object.entries(EXPECTED)) {
      await tab.getByRole('searchbox').fill(path === '/' ? 'Home' : path.slice(0, 50));
      const row = tab
        .locator('#urls tbody tr')
        .filter({ has: tab.getByText(path.slice(0, 50), { exact: path !== LONG }) });
      await expect.poll(() => row.locator('.badge').allTextContents(), { timeout: 20_000 }).toContain(verdict);
    }
  });
});

test('why tells the verdict, the evidence and the click path, with no escape codes', async () => {
  const { cwd, full } = await audit();
  const why = (...args) => sitewalk(['why', ...args, '--state', 's.db'], { cwd });
  const { stdout } = await why(`${full('/withdrawn')}?utm_source=x#top`);
  expect(stdout).toContain('Verdict  soft-404: it answers 200');
  expect(stdout).toContain(`Shortest path:\n  ${full('/')}\n  ${full('/a')}\n  ${full('/withdrawn')} (soft-404)\n`);
  expect((await why('/a')).stdout).toContain('=1+1\\u001b[31m');
  expect(JSON.parse((await why('/a', '--json')).stdout)).toMatchObject({ title: HOSTILE, path: ['/', '/a'].map(full) });
  expect(await why('/nowhere')).toMatchObject({ code: 1, stderr: expect.stringContaining('never saw /nowhere') });
});

test('known URLs that no link reaches are fetched and followed, and listed only on request', async () => {
  const site = await serve({
    '/': page('Home', ['/a', '/x/index.html']),
    '/a': page('A', ['/b']),
    '/b': page('B'),
    '/x/': page('X'),
    '/x/index.html': page('X'),
    '/lonely': page('Lonely', ['/lonelier', '/b']),
    '/lonelier': page('Lonelier'),
    '/list.gz': () => ({ body: gzipSync(urlset([`${site.origin}/dead`, `${site.origin}/x/`])) }),
  });
  const csv = join(folder(), 'export.csv');
  writeFileSync(csv, '\ufeffTop pages\r\n\r\nViews;Page\r\n12;/lonely\r\n3;/b\r\n', 'utf16le');
  const known = [csv, `${site.origin}/list.gz`];

  const { verdicts, records, summary, entries } = await walk(site.origin, { known });
  expect(verdicts).toMatchObject({ '/lonely': 'orphan', '/lonelier': 'orphan', '/dead': 'broken', '/x/': 'duplicate' });
  expect(records['/lonelier']).toMatchObject({ orphan: true, depth: null, from: `${site.origin}/lonely` });
  expect(summary.orphans).toEqual({ live: 2, dead: 1, conclusive: true });
  expect(entries).toEqual((await walk(site.origin)).entries);
  expect((await walk(site.origin, { known, listOrphans: true })).entries['/lonely'].priority).toBe(0.1);
  expect((await walk(site.origin, { known, maxDepth: 1 })).summary.orphans.conclusive).toBe(false);
});

test('a chain of canonicals ends at its last page, from wherever it is entered, and a loop is ignored', async () => {
  const naming = (path: string) => page('Same', [], `<link rel="canonical" href="${path}">`);
  const named = { '/c': '/b', '/b': '/a', '/d': '/c', '/a': '/a', '/x': '/y', '/y': '/x', '/z': '/x' };
  const { origin } = await serve({
    '/': page('Home', Object.keys(named)),
    ...Object.fromEntries(Object.entries(named).map(([path, canonical]) => [path, naming(canonical)])),
  });
  const { records } = await walk(origin);
  for (const path of ['/b', '/c', '/d']) expect(records[path].canonical, path).toBe(`${origin}/a`);
  for (const path of ['/x', '/y', '/z']) expect(records[path].warnings.join(), path).toContain('in a loop');
});
