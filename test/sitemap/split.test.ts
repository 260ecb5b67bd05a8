import { utimesSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readPublished } from '../../src/sitemap/write/published.js';
import { writeSitemap } from '../../src/sitemap/write/write.js';
import { flatten, index, pages, SITE, scratch, valuesOf } from './helpers.js';

const urlsOf = (entries) => entries.map(({ url }) => url);

test('the 50,001st URL starts a second part', async () => {
  const folder = scratch();
  const output = folder.path('sitemap.xml');
  expect((await writeSitemap(pages(50_000), { output })).files).toHaveLength(1);
  const { files } = await writeSitemap(pages(50_001), { output });
  expect(files.map(({ urls }) => urls)).toEqual([0, 50_000, 1]);
  expect(valuesOf('loc', folder.read('sitemap.xml'))).toEqual([`${SITE}/sitemap-1.xml`, `${SITE}/sitemap-2.xml`]);
});

test('the byte limit is exact, with namespaces and non-ASCII text counted', async () => {
  const output = scratch().path('sitemap.xml');
  const video = { thumbnailUrl: `${SITE}/t.jpg`, title: '茶'.repeat(20), description: 'é', contentUrl: `${SITE}/v` };
  const entries = [...pages(3), { url: `${SITE}/film`, videos: [video] }];
  const { bytes } = (await writeSitemap(entries, { output })).files[0];
  expect((await writeSitemap(entries, { output, maxBytes: bytes })).files).toHaveLength(1);
  expect((await writeSitemap(entries, { output, maxBytes: bytes - 1 })).files).toHaveLength(3);
  await expect(writeSitemap(entries, { output, maxBytes: 300 })).rejects.toThrow(/Entry 4 .* does not fit/);
});

test('only parts that the previous index named, under our naming, are removed', async () => {
  const folder = scratch();
  const others = ['news.xml', 'sitemap-7.xml', 'sitemap-news.xml'];
  for (const name of [...others, 'sitemap-1.xml', 'sitemap-blog-1.xml']) folder.write(name, 'old');
  const named = ['news.xml', 'sitemap-news.xml', 'sitemap-1.xml', 'sitemap-blog-1.xml', 'sitemap-9.xml'];
  const output = folder.write('sitemap.xml', index(named.map((name) => `${SITE}/${name}`)));
  const { removed, warnings } = await writeSitemap(pages(1), { output });
  expect(removed).toEqual([folder.path('sitemap-1.xml'), folder.path('sitemap-blog-1.xml')]);
  expect(warnings).toEqual([]);
  expect(folder.names()).toEqual([...others, 'sitemap.xml']);
});

test('gzipped parts are read back in order, and removed when the site shrinks', async () => {
  const folder = scratch();
  const options = { output: folder.path('map.xml.gz'), maxEntries: 1 };
  await writeSitemap(pages(12), options);
  expect(await flatten(readPublished(options.output))).toEqual(urlsOf(pages(12)));
  await writeSitemap(pages(2), options);
  expect(folder.names()).toEqual(['map-1.xml.gz', 'map-2.xml.gz', 'map.xml.gz']);
});

test('text splits into numbered files, and what is left over is only pointed out', async () => {
  const folder = scratch();
  const output = folder.write('sitemap.txt', `${SITE}/old\n`);
  utimesSync(output, 1000, 1000);
  const { url, warnings } = await writeSitemap(pages(3), { output, maxEntries: 2 });
  expect(folder.snapshot()).toEqual({
    'sitemap-1.txt': `${SITE}/0\n${SITE}/1\n`,
    'sitemap-2.txt': `${SITE}/2\n`,
    'sitemap.txt': `${SITE}/old\n`,
  });
  expect(url).toBeNull();
  expect(warnings).toEqual([expect.stringContaining(output)]);
  expect(await flatten(readPublished(output))).toEqual(urlsOf(pages(3)));
});

test('an absent or damaged sitemap has no published URLs', async () => {
  const folder = scratch();
  for (const output of [
    '-',
    folder.path('no/s.txt'),
    folder.write('a.xml', '<html>'),
    folder.write('b.gz', '\x1f\x00x'),
  ]) {
    expect(await flatten(readPublished(output))).toEqual([]);
  }
});

test("an index's lastmod is its part's newest, and moves exactly when the part changes", async () => {
  vi.useFakeTimers({ toFake: ['Date'], now: new Date('2025-01-01T00:00:00Z') });
  onTestFinished(() => vi.useRealTimers());
  const folder = scratch();
  const datesAfter = async (...lastmods) => {
    const entries = lastmods.map((lastmod, n) => ({ url: `${SITE}/${n}`, lastmod }));
    await writeSitemap(entries, { output: folder.path('sitemap.xml'), maxEntries: 2 });
    return valuesOf('lastmod', folder.read('sitemap.xml'));
  };
  const newest = '2024-04-30T23:00:00-05:00';
  expect(await datesAfter('2024-05-01', newest, undefined)).toEqual([newest]);
  expect(await datesAfter('2024-05-01', newest, '2020-01-01')).toEqual([newest, '2020-01-01']);
  expect(await datesAfter('2024-04-01', newest, '2020-01-01')).toEqual(['2025-01-01T00:00:00Z', '2020-01-01']);
  expect(await datesAfter('2024-03-01', newest, '2020-01-01')).toEqual(['2025-01-01T00:00:01Z', '2020-01-01']);
  vi.setSystemTime(new Date('2025-06-01'));
  expect(await datesAfter('2024-03-01', newest, '2020-01-01')).toEqual(['2025-01-01T00:00:01Z', '2020-01-01']);
});

test("by year, a new page leaves the archive's files alone", async () => {
  const folder = scratch();
  const options = { output: folder.path('sitemap.xml'), splitBy: 'year' };
  const entries = ['2024-01-01', '2022-06-01', undefined].map((lastmod, n) => ({ url: `${SITE}/${n}`, lastmod }));
  await writeSitemap(entries, options);
  const added = { url: `${SITE}/new`, lastmod: '2024-07-01', images: [`${SITE}/i.png`] };
  const { files } = await writeSitemap([added, ...entries], options);
  expect(files.map(({ url, changed }) => [url.slice(SITE.length), changed])).toEqual([
    ['/sitemap.xml', true],
    ['/sitemap-1.xml', false],
    ['/sitemap-2022-1.xml', false],
    ['/sitemap-2024-1.xml', true],
  ]);
});

test('sections lie below the base, and their names are safe and distinct in any letter case', async () => {
  const folder = scratch();
  const sections = ['blog', 'Blog', 'blog-1', '..%2F..%2Fetc', 'новости', 'x'.repeat(300), 'a:b*c'];
  const entries = ['page?next=/a/', ...sections.map((name) => `${name}/p`)].map((path) => ({
    url: `${SITE}/en/${path}`,
  }));
  await writeSitemap(entries, { output: folder.path('s.xml'), splitBy: 'section', baseUrl: `${SITE}/en/` });
  const parts = folder.names().filter((name) => name !== 's.xml');
  expect(parts).toHaveLength(entries.length);
  expect(parts).toEqual(expect.arrayContaining(['s-1.xml', 's-blog-1.xml', 's-blog-1-1.xml']));
  for (const name of parts) expect(name).toMatch(/^[a-z\d-]{3,60}\.xml$/);
  expect(valuesOf('loc', folder.read('s.xml'))).toContain(`${SITE}/en/s-blog-1.xml`);
});

test('interleaved sections too large for memory keep every URL, in order', async () => {
  const folder = scratch();
  const entries = Array.from({ length: 20_000 }, (_, n) => ({ url: `${SITE}/s${n % 50}/${n}/${'x'.repeat(1900)}` }));
  const { files } = await writeSitemap(entries, { output: folder.path('s.txt'), splitBy: 'section' });
  expect(files).toHaveLength(50);
  expect(folder.read('s-s7-1.txt').trimEnd().split('\n')).toEqual(urlsOf(entries.filter((_, n) => n % 50 === 7)));
});
