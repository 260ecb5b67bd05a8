import { join } from 'node:path';
import { SitewalkError } from '../../errors.js';
import { detached, type SiteUrls } from '../../url/key.js';
import { counted } from '../../words.js';
import { isListable, isWebUrl } from '../loc.js';
import { quoted } from '../protocol.js';
import { FilePaths, filesIn, isFolder } from './files-as-urls.js';
import { type LineReader, lineReaderFor } from './line-formats.js';
import { OwnSite } from './own-site.js';
import { ChildLocator, type Download, detectXml, readLines, sampleOf } from './source.js';
import { readText } from './text.js';

export interface UrlListOptions {
  /** Fetches the source when it is a URL, and those of an index's sitemaps that do not lie beside it. */
  download?: Download;
  /** Receives one sentence for each thing that was skipped or guessed. */
  onProblem?: (message: string) => void;
  /** The site that the list is about. It decides between columns, and completes URLs that lack a scheme. */
  siteUrls?: SiteUrls;
}

/** This is far more than any real list needs, and less than the longest string that Node can hold. */
const MAX_LIST_BYTES = 1 << 28;
/** Indexes should not nest at all, but some sites' do. */
const MAX_INDEX_DEPTH = 3;
const MAX_FILES = 50_001;

/**
 * The URLs and root-relative paths in a sitemap, an index's sitemaps, a feed, a list, a table, a log or a folder, in batches.
 * It throws when the source cannot be read or holds none; a fault in only a part of it goes to `onProblem`.
 */
export async function* readUrlList(source: string, options: UrlListOptions = {}): AsyncGenerator<string[]> {
  // Problems wait until a URL is found. If none is, the first problem becomes the error.
  const early: string[] = [];
  let hasUrls = false;
  const onProblem = (message: string) => (hasUrls ? options.onProblem?.(message) : early.push(message));
  for await (const urls of new ListReader({ ...options, onProblem }, 'table').read(source)) {
    if (urls.length === 0) continue;
    hasUrls = true;
    for (const message of early.splice(0)) onProblem(message);
    yield urls;
  }
  if (hasUrls) return;
  const advice =
    'give a sitemap, a feed, an access log, a document root, a list with one URL on each line, or a CSV file with a column of URLs or paths';
  throw new SitewalkError('input', early[0] ?? `${source} holds no URLs; ${advice}.`);
}

/** Reads one source and the sitemaps that it leads to. */
export class ListReader {
  readonly #options: UrlListOptions;
  /** A source that is not XML is read in this format. An index's sitemaps are always read as lines. */
  readonly #textFormat: 'table' | 'lines';
  readonly #site: OwnSite;
  readonly #seen = new Set<string>();

  constructor(options: UrlListOptions, textFormat: 'table' | 'lines') {
    this.#options = options;
    this.#textFormat = textFormat;
    this.#site = new OwnSite(options.siteUrls);
  }

  async *read(location: string, depth = 0): AsyncGenerator<string[]> {
    const report = (problem: string) => this.#report(location, problem);
    const isUsersOwn = depth === 0 && this.#textFormat === 'table';
    if (isUsersOwn && (await isFolder(location))) return yield* readFolder(location, this.#site, report);
    let maxBytes = MAX_LIST_BYTES;
    const { isXml, text } = await detectXml(readText(location, () => maxBytes, this.#options.download));
    const filter = new UrlFilter(this.#site);
    const children: string[] = [];
    if (isXml) yield* readXmlUrls(text, { children, filter, report });
    else if (isUsersOwn) {
      const { sample, all } = await sampleOf(text);
      const reader = lineReaderFor(sample, this.#site);
      if (reader?.isLog && !isWebUrl(location)) maxBytes = Number.POSITIVE_INFINITY;
      const { readTable } = await import('./csv.js');
      const batches = reader
        ? readRecords(all, reader, report)
        : readTable(all, sample, { location, site: this.#site, report });
      for await (const values of batches) yield filter.keep(values);
    } else {
      for await (const lines of readLines(text)) yield filter.keep(lines);
    }
    for (const problem of filter.problems()) report(problem);
    if (children.length > 0 && depth >= MAX_INDEX_DEPTH)
      report('Indexes are nested too deeply; name this one directly');
    else yield* this.#readChildren(location, children, depth + 1);
  }

  #report(location: string, problem: string): void {
    this.#options.onProblem?.(`${location}: ${problem}.`);
  }

  async *#readChildren(index: string, urls: string[], depth: number): AsyncGenerator<string[]> {
    const locator = new ChildLocator(index);
    for (const written of urls) {
      // Only web URLs are accepted, so that an index cannot name an arbitrary local file.
      const url = URL.parse(written, isWebUrl(index) ? index : undefined)?.href ?? '';
      if (!isWebUrl(url)) {
        this.#report(index, `The sitemap ${quoted(written)} was skipped; it needs a full http or https URL`);
        continue;
      }
      if (this.#seen.has(url)) continue;
      if (this.#seen.add(url).size > MAX_FILES) {
        return this.#report(index, `Reading stopped after ${counted(MAX_FILES, 'sitemap')}`);
      }
      try {
        yield* this.read(await locator.locate(url), depth);
      } catch (error) {
        if (!(error instanceof SitewalkError) || error.code === 'interrupted') throw error;
        this.#options.onProblem?.(error.message);
      }
    }
  }
}

/** A folder that holds the typed folder is the whole site's root. Any other stands for the typed folder. */
async function* readFolder(root: string, site: OwnSite, report: (problem: string) => void): AsyncGenerator<string[]> {
  const paths = new FilePaths((await isFolder(join(root, site.folder))) ? '/' : site.folder);
  for await (const files of filesIn(root)) yield files.flatMap((file) => paths.of(file) ?? []);
  const problem = paths.problem();
  if (problem) report(problem);
}

/** Each URL comes once. */
async function* readRecords(
  text: AsyncIterable<string>,
  reader: LineReader,
  report: (problem: string) => void,
): AsyncGenerator<string[]> {
  const seen = new Set(['']);
  const unread = { count: 0, example: '' };
  for await (const lines of readLines(text)) {
    const urls: string[] = [];
    for (const line of lines.map((raw) => raw.trim())) {
      const url = reader.read(line);
      if (url === undefined && /^[^#]/.test(line) && unread.count++ === 0) unread.example = line;
      if (url === undefined || seen.has(url)) continue;
      // A slice would keep its whole chunk of the log alive.
      const copy = detached(url);
      seen.add(copy);
      urls.push(copy);
    }
    yield urls;
  }
  if (reader.isLog && seen.size === 1) report('This log has no GET of a page that answered 200 or 304');
  if (unread.count > 0)
    report(`Skipped ${counted(unread.count, 'line')} unlike the rest, such as ${quoted(unread.example)}`);
  const problem = reader.problem?.();
  if (problem) report(problem);
}

async function* readXmlUrls(
  text: AsyncIterable<string>,
  { children, filter, report }: { children: string[]; filter: UrlFilter; report: (problem: string) => void },
): AsyncGenerator<string[]> {
  const { readXmlEntries } = await import('./xml-entries.js');
  const batches = readXmlEntries(text, ({ isFatal, line, message }) => {
    if (isFatal) report(`Reading stopped at line ${line}. ${message}`);
  });
  for await (const entries of batches) {
    const urls = entries.map(({ url }) => url);
    if (entries[0].isSitemap) for (const url of urls) children.push(url);
    else yield filter.keep(urls);
  }
}

const NOT_UTF8 = { reason: 'with characters that are not UTF-8', remedy: 'save the file as UTF-8' };
const NOT_URL = { reason: 'that cannot be a URL or a path', remedy: 'start each with http://, https:// or /' };

/** Keeps the URLs of a list and counts its other values, so that each cause is reported once. */
class UrlFilter {
  readonly #skipped = new Map<typeof NOT_URL, { count: number; example: string }>();
  readonly #site: OwnSite;

  constructor(site: OwnSite) {
    this.#site = site;
  }

  /** Returns the URLs and paths among these values. Blank lines and comments are dropped silently. */
  keep(values: string[]): string[] {
    const urls = [];
    for (const raw of values) {
      const value = this.#site.withScheme(raw.trim());
      if (value === '' || value.startsWith('#')) continue;
      const cause = !isListable(value) ? NOT_URL : value.includes('\uFFFD') ? NOT_UTF8 : undefined;
      const earlier = cause && this.#skipped.get(cause);
      if (earlier) earlier.count++;
      else if (cause) this.#skipped.set(cause, { count: 1, example: value });
      else urls.push(value);
    }
    return urls;
  }

  problems(): string[] {
    return [...this.#skipped].map(
      ([{ reason, remedy }, { count, example }]) =>
        `Skipped ${counted(count, 'value')} ${reason}, such as ${quoted(example)}; ${remedy}`,
    );
  }
}
