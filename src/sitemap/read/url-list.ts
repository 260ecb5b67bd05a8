import { pipeline } from 'node:stream';
import { DecodeStream } from 'encoding-sniffer';
import { SitewalkError } from '../../errors.js';
import { counted } from '../../words.js';
import { isListable, isWebUrl } from '../loc.js';
import { quoted } from '../protocol.js';
import { ChildLocator, type Download, detectXml, readBytes, readLines } from './source.js';

export interface UrlListOptions {
  /** Fetches the source when it is a URL, and those of an index's sitemaps that do not lie beside it. */
  download?: Download;
  /** Receives one sentence for each thing that was skipped or guessed. */
  onProblem?: (message: string) => void;
}

/** This is far more than any real list needs, and less than the longest string that Node can hold. */
const MAX_LIST_BYTES = 1 << 28;
/** Indexes should not nest at all, but some sites' do. */
const MAX_INDEX_DEPTH = 3;
const MAX_FILES = 50_001;

/**
 * The URLs and root-relative paths in a sitemap, an index's sitemaps, a text list or a table, in batches.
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
  const advice = 'give a sitemap, a list with one URL on each line, or a CSV file with a column of URLs or paths';
  throw new SitewalkError('input', early[0] ?? `${source} holds no URLs; ${advice}.`);
}

/** Reads one source and the sitemaps that it leads to. */
export class ListReader {
  readonly #options: UrlListOptions;
  /** A source that is not XML is read in this format. An index's sitemaps are always read as lines. */
  readonly #textFormat: 'table' | 'lines';
  readonly #seen = new Set<string>();

  constructor(options: UrlListOptions, textFormat: 'table' | 'lines') {
    this.#options = options;
    this.#textFormat = textFormat;
  }

  async *read(location: string, depth = 0): AsyncGenerator<string[]> {
    const bytes = readBytes(location, MAX_LIST_BYTES, this.#options.download);
    const { isXml, text } = await detectXml(pipeline(bytes, new DecodeStream({ defaultEncoding: 'utf-8' }), () => {}));
    const filter = new UrlFilter();
    const report = (problem: string) => this.#report(location, problem);
    const children: string[] = [];
    if (isXml) yield* readXmlUrls(text, { children, filter, report });
    else if (depth === 0 && this.#textFormat === 'table') {
      const { readTable } = await import('./csv.js');
      for await (const cells of readTable(text, location, report)) yield filter.keep(cells);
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

  /** Returns the URLs and paths among these values. Blank lines and comments are dropped silently. */
  keep(values: string[]): string[] {
    const urls = [];
    for (const raw of values) {
      const value = raw.trim();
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
