import { readFileSync, statSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { checkSitemap } from '../../src/sitemap/validate/check.js';
import { checkOutput, writeSitemap, writeSitemapIndex } from '../../src/sitemap/write/write.js';
import { NAMESPACE, needXmllint, pages, SITE, scratch, valuesOf, xmllintAccepts } from './helpers.js';

test('entries are written in the order given, with every field', async () => {
  const folder = scratch();
  const output = folder.path('sitemap.xml');
  async function* entries() {
    yield { url: `${SITE}/z`, lastmod: new Date('2024-05-01T10:00:00.123Z'), changefreq: 'daily', priority: 1 };
    yield { url: `${SITE}/a`, lastmod: '2024-02-29', priority: 1e-7 };
  }
  const result = await writeSitemap(entries(), { output });
  expect(folder.read('sitemap.xml')).toBe(`<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="${NAMESPACE}">
<url><loc>${SITE}/z</loc><lastmod>2024-05-01T10:00:00Z</lastmod><changefreq>daily</changefreq><priority>1.0</priority></url>
<url><loc>${SITE}/a</loc><lastmod>2024-02-29</lastmod><priority>0.0</priority></url>
</urlset>
`);
  const url = `${SITE}/sitemap.xml`;
  const files = [{ path: output, url, urls: 2, bytes: statSync(output).size, changed: true }];
  expect(result).toEqual({ urls: 2, url, files, removed: [], warnings: [] });
});

test.each([
  [`${SITE}/a b/é?f[x]=1|2`, `${SITE}/a%20b/%C3%A9?f%5Bx%5D=1%7C2`],
  [`${SITE}/%c3%a9/100%/^`, `${SITE}/%c3%a9/100%25/%5E`],
  [`${SITE}/it's?a=1&b=2`, `${SITE}/it&apos;s?a=1&amp;b=2`],
  ['HTTPS://Example.com:443', `${SITE}/`],
  [`${SITE}/a/../b`, `${SITE}/b`],
  ['https://bücher.example/', 'https://xn--bcher-kva.example/'],
])('%s is written as %s', async (url, written) => {
  const folder = scratch();
  await writeSitemap([{ url }], { output: folder.path('s.xml') });
  expect(valuesOf('loc', folder.read('s.xml'))).toEqual([written]);
});

test('any path gives a file that the schema accepts', async (context) => {
  needXmllint(context);
  const output = scratch().path('s.xml');
  const paths = ['binary', 'binary-ascii'].flatMap((unit) =>
    fc.sample(fc.string({ unit }), { seed: 1, numRuns: 1000 }),
  );
  await writeSitemap(
    paths.map((path) => ({ url: `${SITE}/${path}` })),
    { output },
  );
  expect(xmllintAccepts(output)).toBe(true);
  expect((await checkSitemap(output)).errors).toBe(0);
});

test('extensions are escaped, and only the namespaces in use are declared', async () => {
  const folder = scratch();
  const output = folder.path('s.xml');
  const video = { thumbnailUrl: `${SITE}/t.jpg`, title: 'A & <B>\x01', description: 'é', playerUrl: `${SITE}/p?a&b` };
  const entry = {
    url: `${SITE}/`,
    videos: [video],
    alternates: [{ hreflang: 'de', url: `${SITE}/de/` }],
    extensions: [{ name: 'shop:offer', attributes: { note: '"x"' }, content: [{ name: 'shop:price', content: '<9' }] }],
  };
  await writeSitemap([entry], { output, namespaces: { shop: `${SITE}/ns` } });
  const xml = folder.read('s.xml');
  expect(xml).toContain('<video:title>A &amp; &lt;B&gt; </video:title>');
  expect(xml).toContain('<shop:offer note="&quot;x&quot;"><shop:price>&lt;9</shop:price></shop:offer>');
  expect(xml.match(/xmlns:\w+/g)).toEqual(['xmlns:shop', 'xmlns:video', 'xmlns:xhtml']);
  expect(await checkSitemap(output)).toMatchObject({ errors: 0, warnings: 1 });
});

test.each([
  [{ url: '/relative' }, 'Entry 6 ("/relative") is invalid: its url'],
  [{ url: 'https://me:secret@example.com/' }, 'Entry 6 ("https://example.com/") is invalid'],
  [{ url: 'https://example.org/' }, 'one sitemap for each scheme and host'],
  [{ url: `${SITE}/${'é'.repeat(400)}` }, 'over 2,047 characters'],
  [{ lastmod: '2023-02-29' }, 'its lastmod is "2023-02-29"'],
  [{ lastmod: '2024-05-01T10:00:00' }, 'its lastmod'],
  [{ lastmod: new Date(Number.NaN) }, 'its lastmod is Invalid Date'],
  [{ changefreq: 'often' }, 'its changefreq'],
  [{ priority: Number.NaN }, 'its priority'],
  [{ images: ['logo.png'] }, 'its image'],
  [{ images: Array(1001).fill(`${SITE}/i.png`) }, '1,001 images'],
  [{ videos: [{}] }, 'no thumbnail'],
  [{ alternates: [{ hreflang: 'en_US', url: SITE }] }, 'its hreflang'],
  [{ extensions: [{ name: 'shop:price' }] }, 'no declared prefix'],
  [{ extensions: [{ name: 'a><b' }] }, 'cannot be an XML name'],
])('invalid entry %# is named, and the old files stay', async (fields, message) => {
  const folder = scratch();
  const options = { output: folder.path('sitemap.xml'), maxEntries: 2 };
  await writeSitemap(pages(3, { priority: 1 }), options);
  const before = folder.snapshot();
  await expect(writeSitemap([...pages(5), { url: `${SITE}/bad`, ...fields }], options)).rejects.toThrow(message);
  expect(folder.snapshot()).toEqual(before);
});

test('no entries, or an abort midway, leave nothing behind', async () => {
  const folder = scratch();
  const controller = new AbortController();
  const options = { output: folder.path('sitemap.xml'), maxEntries: 2, signal: controller.signal };
  await expect(writeSitemap([], options)).rejects.toThrow('no entries');
  function* entries() {
    yield* pages(9);
    controller.abort();
  }
  await expect(writeSitemap(entries(), options)).rejects.toMatchObject({ code: 'interrupted' });
  expect(folder.names()).toEqual([]);
});

test.each([
  [{ maxEntries: 50_001 }, 'from 1 to 50,000'],
  [{ maxBytes: 52_428_801 }, 'to 52,428,800'],
  [{ splitBy: 'month' }, 'section or year'],
  [{ output: '-', splitBy: 'year' }, 'several files'],
  [{ baseUrl: '/docs/' }, 'full http or https URL'],
  [{ namespaces: { image: `${SITE}/mine` } }, 'standard extension'],
])('checkOutput refuses %o', async (options, message) => {
  await expect(checkOutput(options)).rejects.toMatchObject({
    code: 'usage',
    message: expect.stringContaining(message),
  });
});

test('gzip holds the same text, with no time or system in its header', async () => {
  const folder = scratch();
  await writeSitemap(pages(3), { output: folder.path('s.xml') });
  await writeSitemap(pages(3), { output: folder.path('s.xml.gz') });
  const stored = readFileSync(folder.path('s.xml.gz'));
  expect(gunzipSync(stored).toString()).toBe(folder.read('s.xml'));
  expect(stored.subarray(0, 10).toString('hex')).toBe('1f8b0800000000000003');
});

test.each(['s.xml', 's.xml.gz', 's.txt'])('an unchanged %s is not rewritten', async (name) => {
  const output = scratch().path(name);
  await writeSitemap(pages(3), { output });
  const { ino } = statSync(output);
  expect((await writeSitemap(pages(3), { output })).files[0].changed).toBe(false);
  expect(statSync(output).ino).toBe(ino);
});

test("stdout takes one file's worth, or nothing", async () => {
  const printed = [];
  const write = vi.spyOn(process.stdout, 'write').mockImplementation((bytes, done) => {
    printed.push(String(bytes));
    done();
    return true;
  });
  onTestFinished(() => write.mockRestore());
  await expect(writeSitemap(pages(3), { output: '-', maxEntries: 2 })).rejects.toThrow('stdout takes one file');
  expect(printed).toEqual([]);
  expect((await writeSitemap(pages(2), { output: '-', maxEntries: 2 })).url).toBeNull();
  expect(valuesOf('loc', printed.join(''))).toEqual([`${SITE}/0`, `${SITE}/1`]);
});

test("URLs outside the sitemap's folder are written, with a warning", async () => {
  const entries = [{ url: `${SITE}/docs/a` }, { url: `${SITE}/about` }];
  const result = await writeSitemap(entries, { output: scratch().path('my map.xml'), baseUrl: `${SITE}/docs` });
  expect(result.url).toBe(`${SITE}/docs/my%20map.xml`);
  expect(result.warnings).toEqual([expect.stringContaining(`1 URL outside it, such as ${SITE}/about`)]);
});

test('an index over existing sitemaps lists them, but never itself', async () => {
  const folder = scratch();
  const output = folder.path('sitemap.xml');
  const sitemaps = [{ url: `${SITE}/a/sitemap.xml`, lastmod: '2024-05-01' }, { url: `${SITE}/b/sitemap.xml` }];
  await writeSitemapIndex(sitemaps, { output });
  expect(valuesOf('sitemap', folder.read('sitemap.xml'))).toEqual([
    `<loc>${SITE}/a/sitemap.xml</loc><lastmod>2024-05-01</lastmod>`,
    `<loc>${SITE}/b/sitemap.xml</loc>`,
  ]);
  await expect(writeSitemapIndex([{ url: `${SITE}/sitemap.xml` }], { output })).rejects.toThrow('the index itself');
});
