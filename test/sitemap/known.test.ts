import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { readUrlList } from '../../src/sitemap/read/url-list.js';
import { isOnSite, SiteUrls } from '../../src/url/key.js';
import { walk } from '../support/run.js';
import { page, serve, word } from '../support/server.js';
import { flatten, scratch } from './helpers.js';

const HOST = '127.0.0.1:8080';
const ORIGIN = `http://${HOST}`;
const PLAIN = ['/a.html', '/é.html', '/b,c.html', '/d e.html'];
const PATHS = PLAIN.map(encodeURI);

/** The site's own keys in a list, and what was said about it. */
async function read(source: string, folder = '/') {
  const parameters = { drop: [], keep: [] };
  const siteUrls = new SiteUrls({ origin: ORIGIN, folder, formerOrigins: [], aliases: [], parameters });
  const problems: string[] = [];
  const urls = await flatten(readUrlList(source, { siteUrls, onProblem: (message) => problems.push(message) }));
  return { keys: urls.map((url) => siteUrls.ofText(url)).filter(isOnSite), problems };
}

const lines = (paths: string[], line: (path: string, n: number) => string): string => `${paths.map(line).join('\n')}\n`;
const hit = (request: string, status = 200, host = ''): string =>
  `${host}10.0.0.1 - - [01/Dec/2026:10:00:00 +0000] "${request} HTTP/1.1" ${status} 5 "${ORIGIN}/referrer" "A (b, c)"`;

const COMBINED = [
  ...PATHS.map((path, n) => hit(`GET ${path.replace('%C3%A9', '\\xc3\\xa9')}`, n % 2 ? 304 : 200)),
  ...[hit('GET /a.html'), hit('GET /wp-login.php', 404), hit('POST /form'), hit('HEAD /head'), hit('GET /old', 301)],
  ...[hit('GET /logo.png?v=2'), hit('\\x16\\x03', 400), hit('GET /shop', 200, 'shop.example.com:443 ')],
].join('\n');

const IIS = `#Software: Microsoft Internet Information Services 10.0
#Fields: date cs-method cs-uri-stem cs-uri-query sc-status
${lines(PATHS.slice(0, 2), (path) => `2026-12-01 GET ${path} - 200`)}2026-12-01 GET /gone - 404
2026-12-01 POST /form a=1 200
#Fields: sc-status cs-uri-stem cs-method
${lines(PATHS.slice(2), (path) => `304 ${path} GET`)}`;

const LISTS = {
  'combined.log': COMBINED,
  'iis.log': IIS,
  'wayback.txt': `${lines(PATHS, (path) => `1,0,0,127)${path} 20040101000000 ${ORIGIN}${path} text/html 200 AA 1`)}x)/ 20040101000000 ${ORIGIN}/gone text/html 404 AA 1`,
  'count-after.txt': lines(PATHS, (path) => `${ORIGIN}${path} 12`),
  'count-before.txt': lines(PATHS, (path) => `     12 ${path}`),
  'find.txt': `.\n./img\n./img/logo.png\n./.git/x.html\n${lines(PLAIN, (path) => `.${path}`)}`,
  'backlinks.csv': `Referring page URL\tLinked\n${lines(PATHS, (path, n) => `http://blog${n}.example.com/\t${ORIGIN}${path}`)}`,
  'inlinks.csv': `Source,Destination\n${lines(PATHS, (path) => `${ORIGIN}/,"${ORIGIN}${path}"`)}`,
  'no-scheme.csv': `# Export\nFull page URL,Views\n${lines(PATHS, (path) => `"${HOST}${path}",1`)}`,
  'hosts.csv': `Hostname,Page path,Views\n${lines(PLAIN, (path) => `127.0.0.1,"${path}",1`)}shop.example.com,/cart,1\n`,
  'total.csv': `Page title,Page path + query string,Views\n,,4,Grand total\n${lines(PLAIN, (path) => `T,"${path}",1`)}`,
  'rss.xml': `<rss xmlns:atom="http://www.w3.org/2005/Atom"><channel><link>${ORIGIN}/blog</link>
    ${lines(PATHS, (path) => `<item><link>${ORIGIN}${path}</link><atom:link href="${ORIGIN}/x"/></item>`)}</channel></rss>`,
  'rdf.xml': `<rdf:RDF xmlns:rdf="r" xmlns="http://purl.org/rss/1.0/">
    ${lines(PATHS, (path) => `<item><link><![CDATA[${ORIGIN}${path}]]></link></item>`)}</rdf:RDF>`,
  'atom.xml': `<feed xmlns="http://www.w3.org/2005/Atom" xml:base="${ORIGIN}/blog/"><link href="feed"/>
    ${lines(PATHS, (path) => `<entry><link rel="edit" href="edit"/><link href="..${path}"/></entry>`)}</feed>`,
};

test.for(Object.entries(LISTS))('%s is read, also gzipped and as Windows saves it', async ([name, text]) => {
  const windows = Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le');
  for (const content of [text, gzipSync(text), windows])
    expect(await read(scratch().write(name, content))).toEqual({ keys: PATHS, problems: [] });
});

test('a document root gives its pages and documents, and no script', async () => {
  const root = scratch();
  for (const name of ['index.html', 'docs/index.htm', 'docs/50% #1.pdf', 'a.css', 'cron.php', '.git/x.html'])
    root.write(name, '');
  const { keys, problems } = await read(root.path(''), '/docs/');
  expect(keys.sort()).toEqual(['/', '/docs/', '/docs/50%25%20%231.pdf']);
  expect(problems).toEqual([expect.stringContaining('Skipped 1 script, such as cron.php')]);
  expect((await read(root.path('docs'), '/docs/')).keys.sort()).toEqual(['/docs/', '/docs/50%25%20%231.pdf']);
});

test('a line that is unlike the rest of a log is mentioned, and a log without pages is refused', async () => {
  const { keys, problems } = await read(scratch().write('a.log', `${COMBINED}\nsegfault`));
  expect([keys, problems]).toEqual([PATHS, [expect.stringContaining('1 line unlike the rest, such as "segfault"')]]);
  await expect(read(scratch().write('a.log', hit('GET /x', 404)))).rejects.toThrow('no GET of a page');
});

test('a log finds the orphans of a crawl, and no false dead URL', async () => {
  const site = await serve({ '/': page('Home'), ...Object.fromEntries(PATHS.map((path, n) => [path, page(word(n))])) });
  const { summary } = await walk(site.origin, { known: scratch().write('access.log.gz', gzipSync(COMBINED)) });
  expect(summary.orphans).toEqual({ live: 4, dead: 0, conclusive: true });
});
