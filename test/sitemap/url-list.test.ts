import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { readUrlList } from '../../src/sitemap/read/url-list.js';
import { downloadFrom, flatten, index, SITE, scratch, urlset } from './helpers.js';

const PATHS = ['/', '/caf%C3%A9', '/map/52.5,13.4', '/shop?q=tea&page=2', '/über-uns'];
const URLS = PATHS.map((path) => SITE + path);
const [A, B] = [`${SITE}/a`, `${SITE}/b`];

async function read(source, download) {
  const problems = [];
  const urls = await flatten(readUrlList(source, { download, onProblem: (message) => problems.push(message) }));
  return { urls, problems };
}

describe.each([
  ['plain.txt', URLS],
  ['sitemap.xml', URLS],
  ['search-console.csv', URLS],
  ['screaming-frog.csv', URLS],
  ['analytics.csv', PATHS],
])('%s', (name, urls) => {
  const text = readFileSync(join(import.meta.dirname, '../../fixtures/lists', name), 'utf8');
  test.each([
    ['as it is', text],
    ['with a BOM and CRLF', `\uFEFF${text.replaceAll('\n', '\r\n')}`],
    ['with CR', text.replaceAll('\n', '\r')],
    ['in UTF-16', Buffer.from(`\uFEFF${text}`, 'utf16le')],
    ['with blank rows', `\n${text.replaceAll('\n', '\n\n')}`],
    ['gzipped', gzipSync(text)],
  ])('%s', async (_, content) => {
    expect(await read(scratch().write(name, content))).toEqual({ urls, problems: [] });
  });
});

test.each([
  ['semicolons and decimal commas', 'l.csv', `Seite;CTR\n${A};1,5\n${B};2,5\n`, [A, B]],
  ['tabs, with the URLs second', 'l.tsv', `1\t${A}\n2\t${B}\n`, [A, B]],
  ['no header', 'l.csv', `${A},1\n${B},2\n`, [A, B]],
  ['a title and no header', 'l.csv', `Export\n${A},1\n${B},2\n`, [A, B]],
  ['a title that names the site', 'l.csv', `Site:,${SITE}/\n,\nViews,URL\n1,${A}\n,\n2,${B}\n`, [A, B]],
  ['a named column after another of URLs', 'l.csv', `Referrer,URL\n${B},${A}\n`, [A]],
  ['commas in every URL of a text list', 'l.txt', `${A},1\n${B},2\n`, [`${A},1`, `${B},2`]],
  ['commas in a single column', 'l.csv', `URL\n${A},1\n"${B},2"\n${B},3\n`, [`${A},1`, `${B},2`, `${B},3`]],
  ['comments and padding', 'l.txt', `# mine\n  ${A} \n# more\n${B}`, [A, B]],
  ['bare ampersands', 's.xml', urlset([`${A}?x&y`, `<![CDATA[${B}?x&y]]>`]), [`${A}?x&y`, `${B}?x&y`]],
])('a list with %s', async (_, name, content, urls) => {
  expect(await read(scratch().write(name, content))).toEqual({ urls, problems: [] });
});

test.each([
  ['l.txt', `example.com/b\n${A}\n`, 'such as "example.com/b"; start each with http'],
  ['l.txt', Buffer.from(`${A}\n${SITE}/über\n`, 'latin1'), 'save the file as UTF-8'],
  ['l.csv', `From,To\n${A},${B}\n`, 'column "From" was read'],
  ['l.csv', `URL,Views\n${A},x,1\n`, 'more cells than the header, first row 2'],
  ['s.xml', urlset([A, B]).slice(0, -20), 'cut short'],
])('what %s loses is said: %#', async (name, content, problem) => {
  expect(await read(scratch().write(name, content))).toEqual({
    urls: [A],
    problems: [expect.stringContaining(problem)],
  });
});

test.each([
  ['', 'holds no URLs'],
  ['Name,Views\nHome,1\n', 'holds no URLs'],
  ['<!DOCTYPE html>\n<html><p>Not found<br></html>', 'a web page, not a sitemap'],
  ['PK\x03\x04\x14\0\0\0', 'save it as CSV'],
  [`URL,Title\n${A},x\n${B},"open\n`, 'Row 3 never ends'],
  [gzipSync(`${A}\n`).subarray(0, 15), 'gzip data is damaged'],
])('an unusable list is refused with its cause: %#', async (content, message) => {
  await expect(read(scratch().write('list.csv', content))).rejects.toThrow(message);
});

test('a missing file is named', async () => {
  await expect(read(scratch().path('absent.txt'))).rejects.toThrow(/Cannot read .*absent.txt: there is no such file/);
});

test('long lists lose nothing between chunks', async () => {
  const folder = scratch();
  const urls = Array.from({ length: 20_000 }, (_, n) => `${SITE}/é?${n}&a&b&c`);
  const xml = urlset(urls.map((url) => url.replaceAll('&', '&amp;')));
  for (const content of [xml, urls.join('\r\n'), `URL,N\n${urls.join(',"1\n2"\n')},3`]) {
    expect(await read(folder.write('list', content))).toEqual({ urls, problems: [] });
  }
});

test("an index's sitemaps are read from beside it, or else downloaded", async () => {
  const folder = scratch();
  folder.write('blog/sitemap.xml', urlset([A]));
  const children = ['blog/sitemap.xml', 'shop/sitemap.xml', 'gone.xml'].map((path) => `${SITE}/${path}`);
  const download = downloadFrom({ [children[1]]: gzipSync(`${B}\n`) });
  expect(await read(folder.write('sitemap.xml', index(children)), download)).toEqual({
    urls: [A, B],
    problems: [`${SITE}/gone.xml answered 404.`],
  });
});

test('a downloaded index can neither loop nor name a local file', async () => {
  const local = scratch().write('local.xml', urlset([B]));
  const source = `${SITE}/index.xml`;
  const download = downloadFrom({
    [source]: index([source, `file://${local}`, '/part.xml']),
    [`${SITE}/part.xml`]: urlset([A]),
  });
  expect((await read(source, download)).urls).toEqual([A]);
});
