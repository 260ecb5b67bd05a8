import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';

const sitemapFiles = (folder) =>
  readdirSync(folder)
    .filter((name) => /^sitemap.*\.xml(\.gz)?$/.test(name))
    .sort();

/** The page entries of all the sitemap files in a folder, read without the code that wrote them. */
export function* sitemapEntries(folder) {
  for (const name of sitemapFiles(folder)) {
    const bytes = readFileSync(join(folder, name));
    const xml = String(name.endsWith('.gz') ? gunzipSync(bytes) : bytes);
    for (const [, url, lastmod] of xml.matchAll(/<url>\s*<loc>(.*?)<\/loc>\s*(?:<lastmod>(.*?)<)?/g)) {
      yield { url: url.replaceAll('&amp;', '&'), lastmod };
    }
  }
}

/** One name for a page: its path, with a folder and its index.html as one. */
export const pageOf = (url) => decodeURI(url.replace(/^https?:\/\/[^/]+|\?.*/g, '')).replace(/\/index\.html$/, '/');

export const listedPages = (folder) => Array.from(sitemapEntries(folder), ({ url }) => pageOf(url));

export function expectEqual(what, actual, expected) {
  if (actual !== expected) throw new Error(`${what} is ${actual}, not ${expected}.`);
}

/** Throws unless `actual` has each of `expected` once, and nothing else. */
export function expectPages(what, actual, expected) {
  const missing = new Set(expected);
  const extra = [...actual].filter((page) => !missing.delete(page));
  if (missing.size + extra.length === 0) return;
  const some = (pages) => `${pages.length} [${pages.slice(0, 5).join(' ')}]`;
  throw new Error(`${what}: missing ${some([...missing])}, extra or repeated ${some(extra)}.`);
}

/** A check that every folder that it is shown has the same sitemap files as the first, byte for byte. */
export function sameSitemapCheck() {
  let first;
  return ({ folder }) => {
    const hash = createHash('sha256');
    for (const name of sitemapFiles(folder)) hash.update(name).update(readFileSync(join(folder, name)));
    const digest = hash.digest('hex');
    first ??= digest;
    expectEqual('The sitemap’s digest', digest, first);
  };
}
