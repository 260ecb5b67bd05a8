import { gzipSync } from 'node:zlib';
import { SitemapStream, streamToPromise } from 'sitemap';
import { expect, test } from 'vitest';
import { checkSitemap } from '../../src/sitemap/validate/check.js';
import {
  downloadFrom,
  index,
  NAMESPACE,
  needXmllint,
  pages,
  SITE,
  scratch,
  urlset,
  xmllintAccepts,
} from './helpers.js';

const GOOD = `<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="${NAMESPACE}">
<url>
<loc>${SITE}/a?b=1&amp;c=2</loc>
<lastmod>2024-05-01</lastmod>
<changefreq>daily</changefreq>
<priority>0.5</priority>
</url>
</urlset>
`;

const SPOILT = [
  ['<?xml', '\n<?xml', 'xml', 2],
  ['</lastmod>', '</lastMod>', 'xml', 5],
  ['</urlset>\n', '', 'xml', 9],
  ['&amp;', '&', 'escaping', 4],
  ['&amp;', '&nbsp;', 'escaping', 4],
  ['<url>', '<url><!-- \x01 -->', 'escaping', 3],
  ['UTF-8', 'nonsense', 'encoding', 1],
  ['0.9', '0.84', 'namespace', 2],
  [` xmlns="${NAMESPACE}"`, '', 'namespace', 2],
  [/urlset/g, 'urls', 'root', 2],
  [/changefreq/g, 'frequency', 'unknown-tag', 6],
  [/<loc>.*/, '', 'missing', 3],
  [/<url>.*<\/url>/s, '', 'missing', 2],
  [/<priority>.*/, '$&$&', 'too-many', 7],
  ['<url>', '<url id="1">', 'attribute', 3],
  ['</loc>\n', '</loc>,\n', 'stray-text', 5],
  ['b=1', 'b[]=1', 'url', 4],
  ['b=1', '100%', 'url', 4],
  ['b=1', 'x'.repeat(2048), 'url', 4],
  ['2024-05-01', '2023-02-29', 'date', 5],
  ['2024-05-01', '2024-05-01T10:00', 'date', 5],
  ['daily', 'Daily', 'value', 6],
  ['0.5', '1.1', 'value', 7],
  ['0.5', '1.00000000000000001', 'value', 7],
  ['<url>', '<url><![CDATA[ ]]>', 'stray-text', 3],
  ['xmlns="', 'xmlns=" ', 'namespace', 2],
  ['0.5', '1e-7', 'value', 7],
];

const summary = ({ problems }) => problems.map(({ severity, code, line }) => `${severity} ${code} ${line}`);
const checkText = (content) => checkSitemap(scratch().write('sitemap', content));

test('a good file passes, and its URLs are handed on', async () => {
  const file = scratch().write('s.xml.gz', gzipSync(`\uFEFF${GOOD}`));
  const seen = [];
  const result = await checkSitemap(file, { onUrl: (...found) => seen.push(found) });
  expect(result).toEqual({ files: 1, urls: 1, errors: 0, warnings: 0, problems: [] });
  expect(seen).toEqual([[`${SITE}/a?b=1&c=2`, file, 4]]);
});

test.each(SPOILT)('spoilt file %# has one error, on its line', async (from, to, code, line) => {
  expect(summary(await checkText(GOOD.replace(from, to)))).toEqual([`error ${code} ${line}`]);
});

test.each([
  [/(<lastmod>.*)\n(.*)/, '$2\n$1', 'order', 6],
  ['2024-05-01', '2024-05-01T10:00+01:00', 'date', 5],
  ['2024-05-01', '2024-05', 'date', 5],
  ['2024-05-01', '2024', 'date', 5],
  [SITE, 'http://localhost:3000', 'loopback', 4],
  [SITE, 'http://[::1]:3000', 'loopback', 4],
])('doubtful file %# has one warning', async (from, to, code, line) => {
  expect(summary(await checkText(GOOD.replace(from, to)))).toEqual([`warning ${code} ${line}`]);
});

test('xmllint agrees on the good file and on every spoilt one', (context) => {
  needXmllint(context);
  const folder = scratch();
  expect(xmllintAccepts(folder.write('s.xml', GOOD))).toBe(true);
  expect(SPOILT.filter(([from, to]) => xmllintAccepts(folder.write('s.xml', GOOD.replace(from, to))))).toEqual([]);
});

async function writtenByPeer() {
  const stream = new SitemapStream({ hostname: SITE, xslUrl: `${SITE}/style.xsl` });
  const video = { thumbnail_loc: `${SITE}/t.jpg`, title: 'A & B', description: 'C', player_loc: `${SITE}/p` };
  stream.end({
    url: '/é',
    lastmod: '2024-05-01',
    changefreq: 'weekly',
    priority: 0.3,
    img: [{ url: '/i.png', caption: 'An image' }],
    video: [{ ...video, duration: 60, tag: ['x', 'y'], rating: 4.5, family_friendly: 'yes', live: 'no' }],
    links: [{ lang: 'de', url: '/de' }],
    androidLink: 'android-app://com.example/page',
    news: { publication: { name: 'Times', language: 'en' }, publication_date: '2024-05-01', title: 'News' },
  });
  return String(await streamToPromise(stream));
}

test('what the sitemap package writes passes, extensions included', async () => {
  expect(await checkText(await writtenByPeer())).toMatchObject({ urls: 1, problems: [] });
});

test.each([
  ['sitemap-image/1.1', 'sitemap-image/1.0', 'error namespace'],
  [/<image:loc>.*<\/image:loc>/, '', 'error missing'],
  [/<video:player_loc>.*<\/video:player_loc>/, '', 'error missing'],
  ['>60<', '>28801<', 'error value'],
  ['>60<', '>0<', 'error value'],
  ['A &amp; B', ' ', 'error value'],
  [`${SITE}/p<`, `${SITE}/%C3%A9<`, 'error value'],
  ['<video:tag>x</video:tag>', '$&'.repeat(32), 'error too-many'],
  ['hreflang="de"', 'hreflang="de_DE"', 'error value'],
  ['hreflang="de"', 'hreflang="en-UK"', 'warning value'],
  ['>en<', '>English<', 'error value'],
])('a spoilt extension is found: %s', async (from, to, found) => {
  expect(summary(await checkText((await writtenByPeer()).replace(from, to)))).toEqual([`${found} 1`]);
});

test('a file holds 1,000 news entries', async () => {
  const xml = await writtenByPeer();
  const repeated = (count) =>
    xml.replace(/<url>.*<\/url>/, (entry) =>
      pages(count)
        .map((_, n) => entry.replace('%C3%A9', n))
        .join(''),
    );
  expect(summary(await checkText(repeated(1000)))).toEqual([]);
  expect(summary(await checkText(repeated(1001)))).toEqual(['error too-many 1']);
});

test('a text sitemap is held to the same rules', async () => {
  const lines = [`${SITE}/a`, '', '/relative', 'https://example.org/', `${SITE}/a`];
  expect(summary(await checkText(lines.join('\r\n')))).toEqual([
    'error url 3',
    'error foreign-host 4',
    'warning duplicate 5',
  ]);
  expect(summary(await checkText(''))).toEqual(['error missing 1']);
});

test('a feed is a sitemap of its items’ links', async () => {
  const rss = (...links) =>
    `<rss><channel><link>/</link>${links.map((link) => `\n<item><link>${link}</link></item>`).join('')}</channel></rss>`;
  expect(summary(await checkText(rss(`${SITE}/a`, '/b')))).toEqual(['error url 3']);
  expect(summary(await checkText(rss()))).toEqual(['error missing 1']);
  const atom = `<feed xmlns="http://www.w3.org/2005/Atom"><entry><link href="${SITE}/a"/></entry></feed>`;
  expect(await checkText(atom)).toMatchObject({ urls: 1, problems: [] });
});

test('other encodings are named', async () => {
  expect(summary(await checkText(Buffer.from(GOOD.replace('</url>', '<!--é--></url>'), 'latin1')))).toEqual([
    'error encoding 8',
  ]);
  expect(summary(await checkText(Buffer.from(`\uFEFF${GOOD}`, 'utf16le')))).toEqual(['error encoding 1']);
});

test('declared entities are never expanded', async () => {
  const xml = `<!DOCTYPE urlset [<!ENTITY big "expanded">]>${urlset([`${SITE}/&big;`])}`;
  const seen = [];
  const result = await checkSitemap(scratch().write('s.xml', xml), { onUrl: (url) => seen.push(url) });
  expect([summary(result), seen]).toEqual([['error xml 1', 'error escaping 2'], [`${SITE}/&big;`]]);
});

test('limits on count, size and depth', async () => {
  expect(summary(await checkText(urlset(pages(50_001).map(({ url }) => url))))).toEqual(['error too-many 50002']);
  const megabyte = gzipSync(Buffer.alloc(1 << 20, ' '));
  expect(summary(await checkText(Buffer.concat([gzipSync(GOOD), ...Array(4000).fill(megabyte)])))).toEqual([
    'error too-large 4',
  ]);
  expect(summary(await checkText(GOOD.replace('</url>', '<a>'.repeat(100_000))))).toEqual([
    'error unknown-tag 8',
    'error xml 8',
  ]);
});

test('a repeated fault is counted in full but does not hide another', async () => {
  const result = await checkText(urlset([...pages(500).map(({ url }) => `${url}[`), 'https://example.org/']));
  expect(result.errors).toBe(501);
  expect(result.problems).toHaveLength(21);
  expect(result.problems.at(-1).code).toBe('foreign-host');
});

test("an index's sitemaps are checked too", async () => {
  const [source, first, second, nested, gone] = ['index', 'a', 'docs/b', 'nested', 'gone'].map(
    (name) => `${SITE}/${name}.xml`,
  );
  const download = downloadFrom({
    [source]: index([first, second, nested, gone]),
    [first]: urlset([`${SITE}/docs/x`]),
    [second]: gzipSync(urlset([`${SITE}/docs/x`, `${SITE}/y`])),
    [nested]: index([source]),
  });
  const result = await checkSitemap(source, { download });
  expect(result).toMatchObject({ files: 4, urls: 3, errors: 2, warnings: 2 });
  expect(result.problems.map(({ file, line, code }) => [file, line, code])).toEqual([
    [second, 2, 'duplicate'],
    [second, 3, 'folder'],
    [source, 4, 'nested-index'],
    [source, 5, 'unreadable'],
  ]);
});

test('a local index is checked with the files beside it, and says which it could not find', async () => {
  const folder = scratch();
  folder.write('a.xml', GOOD);
  const result = await checkSitemap(folder.write('index.xml', index([`${SITE}/a.xml`, `${SITE}/b.xml`])));
  expect([result.urls, summary(result)]).toEqual([1, ['warning unreadable 3']]);
});
