import { readFile } from 'node:fs/promises';
import { fileError, SitewalkError } from '../../errors.js';
import { ifPresent, replaceFile } from '../files.js';
import { legalUrl, URL_ADVICE } from '../loc.js';
import { quoted } from '../protocol.js';

// The file is handled as Latin-1, one character for each byte, so that whatever it holds is written back unchanged.
const SITEMAP_LINE = /^((?:\xEF\xBB\xBF)?[ \t]*sitemap[ \t]*:[ \t]*)([^ \t\r\n#]*)/gim;

/** Makes a robots.txt file name this sitemap, creating the file if need be. Every other byte stays. */
export async function updateRobotsFile(path: string, sitemapUrl: string): Promise<'added' | 'corrected' | 'unchanged'> {
  const url = legalUrl(sitemapUrl);
  if (!url) throw new SitewalkError('usage', `robots.txt cannot name ${quoted(sitemapUrl)}; ${URL_ADVICE}.`);
  const text = await readRobots(path);
  const lines = [...text.matchAll(SITEMAP_LINE)].map(({ 1: label, 2: value, index }) => ({
    start: index + label.length,
    end: index + label.length + value.length,
    value: Buffer.from(value, 'latin1').toString(),
  }));
  if (lines.some(({ value }) => legalUrl(value) === url)) return 'unchanged';

  const stale = findStale(lines, new URL(url));
  const updated = stale ? text.slice(0, stale.start) + url + text.slice(stale.end) : withLine(text, `Sitemap: ${url}`);
  await replaceFile(path, [Buffer.from(updated, 'latin1')]);
  return stale ? 'corrected' : 'added';
}

async function readRobots(path: string): Promise<string> {
  const text = await ifPresent(readFile(path, 'latin1')).catch((error) => {
    throw fileError('read', path, error);
  });
  if (text?.includes('\0')) throw new SitewalkError('input', `${path} is not UTF-8 text; save it in that encoding.`);
  return text ?? '';
}

/**
 * Finds the line that names this sitemap by an old URL: the same path, gzipped or not, with or without `www.`.
 * A line for another host, such as staging, counts only if no other has that path, since several mean several sites.
 */
function findStale<Line extends { value: string }>(lines: Line[], sitemap: URL): Line | undefined {
  const pathOf = (url: URL | null) => url && url.pathname.replace(/\.gz$/, '') + url.search;
  const siteOf = (url: URL | null) => url?.hostname.replace(/^www\./, '');
  const parse = ({ value }: Line) => URL.parse(value, sitemap.origin);
  const samePath = lines.filter((line) => line.value === '' || pathOf(parse(line)) === pathOf(sitemap));
  return samePath.length === 1 ? samePath[0] : samePath.find((line) => siteOf(parse(line)) === siteOf(sitemap));
}

function withLine(text: string, line: string): string {
  const lineEnd = /\r\n|\n|\r/.exec(text)?.[0] ?? '\n';
  const isAtLineStart = text === '' || text.endsWith('\n') || text.endsWith('\r');
  return `${text}${isAtLineStart ? '' : lineEnd}${line}${lineEnd}`;
}
