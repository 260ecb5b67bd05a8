import { statSync } from 'node:fs';
import { join } from 'node:path';
import { load } from 'cheerio';
import { command } from '../harness/contenders.js';
import { measure } from '../harness/measure.js';
import { scratchFolder } from '../harness/scratch.js';
import { figure, printTable } from '../harness/tables.js';
import { expectEqual, expectPages, sitemapEntries } from '../harness/verify.js';
import { JDK, POSTGRESQL, PYTHON, redatedCopy } from '../sites/documentation.js';
import { serveFolder } from '../sites/nginx.js';

const fileOf = (path) => decodeURIComponent(path.replace(/\/$/, '/index.html'));

/** The files of the pages that links reach. A folder is served from its index.html, so the two count as one. */
async function walk(start) {
  const { origin } = new URL(start);
  const urls = new Set([start]);
  const files = new Set();
  for (const url of urls) {
    const follow = (href) => {
      const target = URL.parse(href, url);
      if (target?.origin === origin) urls.add(origin + target.pathname + target.search);
    };
    const response = await fetch(url, { redirect: 'manual' });
    const body = await response.text();
    if (response.headers.has('location')) follow(response.headers.get('location'));
    if (response.status !== 200 || response.headers.get('content-type') !== 'text/html') continue;
    files.add(fileOf(new URL(url).pathname));
    for (const { attribs } of load(body)('a[href], area[href], iframe[src], frame[src]')) {
      follow(attribs.href ?? attribs.src);
    }
  }
  return files;
}

async function verifySitemap(root, reachable) {
  const folder = scratchFolder();
  await measure(command(await serveFolder(root)), folder);
  const listed = Array.from(sitemapEntries(folder), ({ url, lastmod }) => ({
    file: fileOf(new URL(url).pathname),
    lastmod,
  }));
  expectPages(
    `The sitemap of ${root}`,
    listed.map(({ file }) => file),
    reachable,
  );
  for (const { file, lastmod } of listed) {
    const wholeSeconds = Math.floor(statSync(join(root, file)).mtimeMs / 1000);
    expectEqual(`The lastmod of ${file} in seconds`, Date.parse(lastmod) / 1000, wholeSeconds);
  }
  return listed.length;
}

export async function accuracy({ quick }) {
  const rows = [];
  for (const { title, root } of quick ? [POSTGRESQL] : [POSTGRESQL, PYTHON, JDK]) {
    const reachable = await walk((await serveFolder(root())).url);
    const asInstalled = await verifySitemap(root(), reachable);
    const redated = await verifySitemap(redatedCopy(root()), reachable);
    rows.push([title, ...[reachable.size, asInstalled, redated].map(figure)]);
  }
  const head = ['Site', 'Reachable pages', 'Listed once, with the file’s date', 'The same, with all dates different'];
  printTable('Sitemaps against an independent walk', head, rows);
}
