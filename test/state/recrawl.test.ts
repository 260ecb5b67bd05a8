import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { serveFiles } from '../support/editable.js';
import { folder, locs, sitewalk, walk } from '../support/run.js';
import { flatSite, page } from '../support/server.js';

const DATES = { all: '2020-01-02T03:04:05Z' };
const files = () => ({
  '/': page('Home', ['/a', '/b?ref=x', '/private/c', '<nav><a href="/d">d</a></nav>']),
  '/a': page('A', ['/a/deep', '<img src="/a.png">']),
  '/a/deep': page('Deep'),
  '/b': page('B'),
  '/b?ref=x': page('B'),
  '/private/c': page('C', ['/behind']),
  '/behind': page('Behind'),
  '/d': page('D', ['/e'], '<meta name="robots" content="noindex,nofollow">'),
  '/e': page('E'),
});

test('an unchanged site answers 304, and gives the same bytes', async () => {
  const site = await serveFiles(files(), { ...DATES });
  const cwd = folder();
  const first = (await sitewalk([site.origin, '--state', 's.db'], { cwd })).read('sitemap.xml');
  site.requests.length = 0;
  const second = await sitewalk([site.origin, '--state', 's.db'], { cwd });
  expect(site.requests.filter(({ status }) => status === 200).map(({ target }) => target)).toEqual(['/']);
  expect(second.read('sitemap.xml')).toBe(first);
  expect(second.stderr).toMatch(/0 added, 0 removed, 0 changed, 0 newly broken\n.*Kept sitemap.xml/s);
});

test.for([
  ['a link is gone', { '/': page('Home', ['/private/c']) }, {}, {}],
  ['robots.txt closes a folder', { '/robots.txt': 'User-agent: *\nDisallow: /private' }, {}, {}],
  ['a header says noindex', { '/a': { body: files()['/a'], headers: { 'x-robots-tag': 'noindex' } } }, {}, {}],
  ['the scope widens', {}, { exclude: '/a', maxDepth: 1 }, {}],
  ['rules are set aside', {}, {}, { ignore: 'noindex,nofollow' }],
  ['a parameter is dropped', { '/a/deep': page('Deep') }, { dropParam: 'ref' }, {}],
  ['links are picked by a selector', {}, { linksIn: 'nav' }, {}],
  ['images are asked for', {}, {}, { images: true }],
])('a re-crawl lists what a fresh one would when %s', async ([, edits, before, after]) => {
  const site = await serveFiles(files(), { ...DATES });
  const state = join(folder(), 's.db');
  const first = await walk(site.origin, { state, ...before });
  Object.assign(site.files, edits);
  if (edits['/']) site.dates['/'] = '2021-01-01';
  const { entries } = await walk(site.origin, { state, ...after });
  expect(entries).toEqual((await walk(site.origin, after)).entries);
  expect(entries).not.toEqual(first.entries);
});

test('changes are told against the last run that was not refused', async () => {
  const site = await serveFiles({ ...flatSite(10), '/new': page('New') }, { ...DATES });
  const cwd = folder();
  const run = () => sitewalk([site.origin, '--state', 's.db', '--json', '--report', 'r.jsonl'], { cwd });
  expect(JSON.parse((await run()).stdout).changes).toBeNull();
  const home = site.files['/'];
  Object.assign(site.files, { '/': page('Home', ['/page/1']), '/page/1': page('Edited') });
  expect((await run()).code).toBe(1);

  Object.assign(site.files, { '/': home.replace('/page/2', '/new'), '/page/3': undefined });
  const third = await run();
  const changed = third
    .read('r.jsonl')
    .trim()
    .split('\n')
    .map(JSON.parse)
    .filter(({ change }) => change);
  expect(changed.map(({ url, change }) => `${change} ${url.slice(site.origin.length)}`)).toEqual([
    'added /new',
    'changed /page/1',
    'removed /page/2',
    'broken /page/3',
  ]);
  expect(JSON.parse(third.stdout).changes).toEqual({ added: 1, removed: 1, changed: 1, broken: 1 });
});

test('--offline writes again with no request, and leaves the state as it is', async () => {
  const site = await serveFiles(files(), { ...DATES });
  const cwd = folder();
  const first = await sitewalk([site.origin, '--state', 's.db', '--omit', '/behind', '--report', 'a.csv'], { cwd });
  const stored = readFileSync(join(cwd, 's.db'));
  site.requests.length = 0;
  const offline = (...args) => sitewalk(['--state', 's.db', '--offline', ...args], { cwd });

  const again = await offline('-o', 'again.xml', '--report', 'b.csv');
  expect([again.read('again.xml'), again.read('b.csv')]).toEqual([first.read('sitemap.xml'), first.read('a.csv')]);
  const shaped = await offline('-o', '-', '--exclude', '/a/*', '--images', '--public-url', 'example.com');
  expect(locs(shaped.stdout, 'https://example.com')).toEqual(['/', '/a', '/b?ref=x', '/private/c']);
  expect(shaped.stdout).toContain('<image:loc>https://example.com/a.png</image:loc>');
  expect((await offline('--drop-param', 'ref')).stderr).toContain('made without this --drop-param');
  expect(site.requests).toEqual([]);
  expect(readFileSync(join(cwd, 's.db')).equals(stored)).toBe(true);
});
