import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { index, urlset } from '../sitemap/helpers.js';
import { folder, locs, sitewalk, walk } from '../support/run.js';
import { flatSite, page, range, redirect, serve, word } from '../support/server.js';

test.for(['/shed', '/shed/', '/', '/shed/a'])(
  'a site served under its public folder gets it once, from %s',
  async (path) => {
    const site = await serve({
      '/': redirect('/shed/', 302),
      '/shed': redirect('/shed/'),
      '/shed/': page('Home', ['a']),
      '/shed/a': page('A', ['/shed/', 'https://example.test/shed/b']),
      '/shed/b': page('B'),
    });
    const { listed } = await walk(site.origin + path, { publicUrl: 'example.test/shed' });
    expect(listed).toEqual(['', 'a', 'b'].map((name) => `https://example.test/shed/${name}`));
  },
);

test.for(['localhost', '[::1]', '0.0.0.0'])(
  '%s on the same port is the same site, and is not requested',
  async (host) => {
    const own = (path) => `http://${host}:${site.port}${path}`;
    const pageAt = (path, title, links) => () =>
      page(title, links.map(own), `<link rel="canonical" href="${own(path)}">`);
    const site = await serve({ '/': pageAt('/', 'Home', ['/a']), '/a': pageAt('/a', 'A', []) });
    expect((await walk(site.origin)).listed).toEqual(['/', '/a']);
    expect(new Set(site.requests.map(({ headers }) => headers.host))).toEqual(new Set([`127.0.0.1:${site.port}`]));
  },
);

test('an index in --known is read from staging, wherever it says that its sitemaps are', async () => {
  const production = await serve({ '/live.txt': '/b' });
  const staging = await serve({
    '/': page('Home'),
    '/index.xml': index([`${production.origin}/part.xml`]),
    '/away.xml': redirect(`${production.origin}/part.xml`),
    '/part.xml': urlset([`${production.origin}/a`]),
    '/a': page('A'),
    '/b': page('B'),
  });
  const file = join(folder(), 'index.xml');
  writeFileSync(file, index([`${production.origin}/part.xml`]));
  const run = (known) => walk(staging.origin, { publicUrl: production.origin, known });
  for (const known of [file, `${staging.origin}/index.xml`]) expect((await run(known)).verdicts['/a']).toBe('orphan');
  await expect(run(`${staging.origin}/away.xml`)).rejects.toThrow('away.xml');
  expect(production.requests).toEqual([]);
  expect((await run(`${production.origin}/live.txt`)).verdicts['/b']).toBe('orphan');
});

test('a state file follows the public address from port to port', async () => {
  const tagged = (request) =>
    request.headers['if-none-match'] ? { status: 304 } : { body: page('Home'), headers: { etag: '"1"' } };
  const routes = { '/': page('Start', ['/a']), '/a': tagged };
  const [first, second] = [await serve(routes), await serve(routes)];
  const state = join(folder(), 's.db');
  await walk(first.origin, { state, publicUrl: 'example.test' });
  const { summary } = await walk(second.origin, { state, publicUrl: 'example.test' });
  expect(summary.changes).toEqual({ added: 0, removed: 0, changed: 0, broken: 0 });
  expect(second.requests.find(({ target }) => target === '/a').status).toBe(304);
  await expect(walk(first.origin, { state, publicUrl: 'other.test' })).rejects.toThrow('belongs to');
});

describe('lastmod', () => {
  const [BUILD, OWN] = ['2025-03-03T09:00:00Z', '2021-01-09T12:00:00Z'];
  const serveStamped = (secondsApart) => {
    const stamped = (n, body) => ({
      body,
      headers: { 'last-modified': new Date(Date.parse(BUILD) + n * secondsApart * 1000).toUTCString() },
    });
    return serve({
      '/': stamped(0, page('Home', ['/a', '/b'])),
      '/a': stamped(1, page('A', [], `<meta property="article:modified_time" content="${OWN}">`)),
      '/b': stamped(2, page('B')),
    });
  };
  const sourcesOf = async (url, options) =>
    Object.values((await walk(url, options)).records).map(({ lastmodSource }) => lastmodSource);

  test('is the page’s own where most headers have the time of one build', async () => {
    expect(await sourcesOf((await serveStamped(40)).origin)).toEqual(['header', 'page', 'header']);
    expect(await sourcesOf((await serveStamped(86_400)).origin)).toEqual(['header', 'header', 'header']);
  });

  test('comes from the one source that --lastmod names, online or offline, whatever the state file has', async () => {
    const { origin } = await serveStamped(0);
    const state = join(folder(), 's.db');
    expect(await sourcesOf(origin, { state, lastmod: 'header' })).toEqual(['header', 'header', 'header']);
    expect(await sourcesOf(origin, { state, lastmod: 'page', offline: true })).toEqual([null, 'page', null]);
    expect(await sourcesOf(origin, { state, lastmod: 'none' })).toEqual([null, null, null]);
    expect(await sourcesOf(origin, { state })).toEqual(['header', 'page', 'header']);
  });
});

test('an image keeps its query as it is, and the logo is listed once', async () => {
  const signed = '/img/k%2fa.jpg?order=asc&w=800&s=af3dc18fc6bfb2afb521e587c348b904';
  const pictured = (n, links = []) =>
    page(word(n), [...links, '<img src="/logo.svg">', `<img src="/${n}.jpg?PHPSESSID=1">`]);
  const site = await serve({
    '/': pictured(0, ['/1', '/2', '/3', `<img src="${signed}">`]),
    ...Object.fromEntries(range(3, 1).map((n) => [`/${n}`, pictured(n)])),
  });
  const { entries } = await walk(site.origin, { images: true, dropParam: 'w' });
  expect(Object.values(entries).map(({ images }) => images.map((url) => url.replace(site.origin, '')))).toEqual([
    [signed, '/logo.svg', '/0.jpg'],
    ['/1.jpg'],
    ['/2.jpg'],
    ['/3.jpg'],
  ]);
});

test('an alternate on another host is written as stated, with no request', async () => {
  const german = await serve({});
  const alternate = (code, href) => `<link rel="alternate" hreflang="${code}" href="${href}">`;
  const site = await serve({
    '/': page('Home', ['/a'], alternate('en', '/') + alternate('de', `${german.origin}/`)),
    '/a': page('A', [], alternate('de', `${german.origin}/a`)),
  });
  const { entries, records } = await walk(site.origin, { hreflang: true });
  expect(entries['/'].alternates.map(({ url }) => url)).toEqual([`${site.origin}/`, `${german.origin}/`]);
  expect([entries['/a'].alternates, records['/a'].warnings]).toEqual([
    undefined,
    [expect.stringContaining('its own language')],
  ]);
  expect(german.requests).toEqual([]);
});

describe('several start URLs', () => {
  const ROUTES = {
    '/': page('Home', ['/docs/']),
    '/docs/': page('Docs', ['a', '/']),
    '/docs/a': page('Apples'),
    '/blog/': page('Blog', ['b', '/']),
    '/blog/b': page('Boats'),
    '/offer': redirect('/landing'),
    '/landing': page('Landing'),
  };

  test('cover what each would alone', async () => {
    const site = await serve(ROUTES);
    const run = await sitewalk([
      `${site.origin}/docs/`,
      `127.0.0.1:${site.port}/blog/`,
      '--public-url',
      'example.test',
      '-o',
      '-',
    ]);
    expect(locs(run.stdout, 'https://example.test')).toEqual(['/blog/', '/blog/b', '/docs/', '/docs/a']);
    const { listed, records } = await walk([site.origin, new URL('/offer', site.origin)]);
    expect([listed, records['/landing'].depth]).toEqual([['/', '/docs/', '/docs/a', '/landing'], 0]);
  });

  test('must be on one site, which is checked before any request', async () => {
    const [site, other] = [await serve(ROUTES), await serve(ROUTES)];
    expect(await sitewalk([site.origin, other.origin])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('share one site'),
    });
    expect([site.requests, other.requests]).toEqual([[], []]);
  });
});

test('--min-urls refuses a smaller result, even with --force', async () => {
  const { origin } = await serve(flatSite(2));
  const run = await sitewalk([origin, '--min-urls', '4', '--force']);
  expect([run.code, existsSync(join(run.cwd, 'sitemap.xml'))]).toEqual([1, false]);
  expect(run.stderr).toContain('3 URLs is fewer than --min-urls 4');
  expect((await sitewalk([origin, '--min-urls', '3'])).code).toBe(0);
});

test('writing loopback URLs asks for --public-url', async () => {
  const { origin } = await serve(flatSite(2));
  expect((await sitewalk([origin])).stderr).toContain('you probably want --public-url');
  expect((await sitewalk([origin, '--public-url', 'example.test'])).stderr).not.toContain('--public-url');
});
