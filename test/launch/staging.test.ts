import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { check } from '../../src/index.js';
import { folder, locs, sitewalk, walk } from '../support/run.js';
import { flatSite, page, redirect, serve } from '../support/server.js';

test('--public-url understands the public host, never requests it, and publishes no staging address', async () => {
  const production = await serve({});
  const PUBLIC = `${production.origin}/shop`;
  const alternates = `<link rel="alternate" hreflang="en" href="${PUBLIC}/a"><link rel="alternate" hreflang="de" href="/de/a">`;
  const staging = await serve({
    '/robots.txt': redirect(`${production.origin}/robots.txt`),
    '/': page(
      'Home',
      [`${PUBLIC}/a`, '/old', `${production.origin}/outside`],
      `<link rel="canonical" href="${PUBLIC}">`,
    ),
    '/a': page(
      'A',
      ['<img src="/one.png">', `<img src="${PUBLIC}/two.png">`],
      `<link rel="canonical" href="${PUBLIC}/a">${alternates}`,
    ),
    '/de/a': page('Ah', [], alternates),
    '/old': redirect(`${PUBLIC}/b`),
    '/b': page('B'),
  });
  const run = await sitewalk([
    staging.origin,
    '--public-url',
    PUBLIC,
    '--images',
    '--hreflang',
    '--max-entries',
    '3',
    '--update-robots',
    'robots.txt',
  ]);
  const files = ['sitemap.xml', 'sitemap-1.xml', 'sitemap-2.xml'].map(run.read);
  expect(files.map((xml) => locs(xml, PUBLIC))).toEqual([
    ['/sitemap-1.xml', '/sitemap-2.xml'],
    ['/', '/a', '/b'],
    ['/de/a'],
  ]);
  expect(files[1]).toMatch(/shop\/one\.png.*shop\/two\.png/s);
  expect(files.join()).not.toContain(staging.origin);
  expect(run.read('robots.txt')).toBe(`Sitemap: ${PUBLIC}/sitemap.xml\n`);
  expect(await check(join(run.cwd, 'sitemap.xml'))).toMatchObject({ urls: 4, problems: [{ code: 'loopback' }] });
  expect(production.requests).toEqual([]);
});

test('a staging folder is published as the public address', async () => {
  const site = await serve({
    '/mysite/': page('Home', ['a', 'https://www.example.com/b']),
    '/mysite/a': page('A'),
    '/mysite/b': page('B'),
  });
  const { entries } = await walk(`${site.origin}/mysite/`, { publicUrl: 'example.com' });
  expect(Object.keys(entries)).toEqual(['https://example.com/', 'https://example.com/a', 'https://example.com/b']);
});

test('production’s rules replace staging’s, and pages that are private there stay out', async () => {
  const blanket = (body) => ({ body, headers: { 'x-robots-tag': 'noindex, nofollow' } });
  const site = await serve({
    '/robots.txt': 'User-agent: *\nDisallow: /',
    '/': blanket(page('Home', ['/a', '/admin/', '/thanks'])),
    '/a': blanket(page('A')),
    '/thanks': blanket(page('Thanks', [], '<meta name="robots" content="noindex">')),
  });
  const robots = join(folder(), 'robots.txt');
  writeFileSync(robots, '\ufeffUser-agent: *\r\nDisallow: /admin/\r\n', 'utf16le');
  const { verdicts } = await walk(site.origin, { robots, ignore: 'x-robots-tag' });
  expect(verdicts).toEqual({ '/': 'listed', '/a': 'listed', '/admin/': 'blocked', '/thanks': 'noindex' });
});

test('--resolve crawls a host that DNS does not know yet', async () => {
  const site = await serve(flatSite(1));
  const { summary } = await walk(`http://new.test:${site.port}`, { resolve: `new.test:${site.port}:127.0.0.1` });
  expect([summary.verdicts.listed, site.requests[0].headers.host]).toEqual([2, `new.test:${site.port}`]);
});

test('changefreq and priority follow patterns, and auto follows age', async () => {
  const aged = (title, days, links) => ({
    body: page(title, links),
    headers: { 'last-modified': new Date(Date.now() - days * 864e5).toUTCString() },
  });
  const site = await serve({
    '/': aged('Home', 1, ['/news?id=1', '/old', '/undated']),
    '/news?id=1': aged('News', 9),
    '/old': aged('Old', 900),
    '/undated': page('No date'),
  });
  const valuesOf = async (field, options) =>
    Object.values((await walk(site.origin, options)).entries).map((entry) => entry[field]);
  expect(await valuesOf('changefreq', {})).toEqual([undefined, undefined, undefined, undefined]);
  expect(await valuesOf('changefreq', { changefreq: 'auto' })).toEqual(['daily', 'weekly', 'yearly', undefined]);
  expect(await valuesOf('changefreq', { changefreq: ['monthly', '/news?id=*=hourly'] })).toEqual([
    'monthly',
    'hourly',
    'monthly',
    'monthly',
  ]);
  expect(await valuesOf('priority', { priority: '/old=0.2' })).toEqual([1, 0.8, 0.2, 0.8]);
});

test('only mutual, listed alternates are written, and the rest are flagged', async () => {
  const alternates = (pairs) =>
    Object.entries(pairs)
      .map(([code, href]) => `<link rel="alternate" hreflang="${code}" href="${href}">`)
      .join('');
  const site = await serve({
    '/': page('Home', [], alternates({ en: '/', de: '/de', fr: '/fr', es: '/es', en_US: '/de' })),
    '/de': page('Start', [], alternates({ en: '/' })),
    '/fr': page('Accueil'),
  });
  const { entries, records } = await walk(site.origin, { hreflang: true });
  const codes = (path) => entries[path].alternates?.map(({ hreflang }) => hreflang).sort();
  expect(['/', '/de', '/fr'].map(codes)).toEqual([['de', 'en'], ['de', 'en'], undefined]);
  expect(records['/'].warnings.map((warning) => warning.split(': ').at(-1))).toEqual([
    'that page is not listed',
    'that is no language code',
    'that page does not link back',
  ]);
});

test('videos are written only with the required fields', async () => {
  const described = {
    '@type': 'VideoObject',
    name: `Tea\u0001 ${'x'.repeat(200)}`,
    description: 'How',
    thumbnailUrl: ['/t.jpg'],
    embedUrl: 'https://example.com/e',
    duration: 'PT1M5S',
  };
  const site = await serve({
    '/': page('Home', ['/tag', '/bare'], `<script type="application/ld+json">${JSON.stringify(described)}</script>`),
    '/tag': page(
      'Tag',
      ['<video poster="p.jpg"><source src="v.mp4"></video>'],
      '<meta name="description" content="A film">',
    ),
    '/bare': page('Bare', ['<video src="v.mp4"></video>']),
  });
  const run = await sitewalk([site.origin, '--videos']);
  const xml = run.read('sitemap.xml');
  expect(xml.match(/<video:video>/g)).toHaveLength(2);
  expect(xml).toContain('<video:duration>65<');
  expect(xml).toContain(`<video:content_loc>${site.origin}/v.mp4<`);
  expect((await check(join(run.cwd, 'sitemap.xml'))).problems).toMatchObject([{ code: 'loopback' }]);
});

test('an index names its parts in the typed folder, or where --base-url says', async () => {
  const site = await serve({ '/docs/': page('Docs', ['a/1', 'b/1']), '/docs/a/1': page('A'), '/docs/b/1': page('B') });
  const run = (...args) => sitewalk([`${site.origin}/docs/`, '--split-by', 'section', ...args]);
  expect(locs((await run()).read('sitemap.xml'), site.origin)).toEqual(
    expect.arrayContaining([expect.stringMatching(/^\/docs\/sitemap-a/)]),
  );
  const elsewhere = await run('--base-url', `${site.origin}/maps`);
  expect(locs(elsewhere.read('sitemap.xml'), site.origin).every((loc) => loc.startsWith('/maps/'))).toBe(true);
  expect(elsewhere.stderr).toContain('outside');
});
