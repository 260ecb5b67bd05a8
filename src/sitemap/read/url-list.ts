import { pipeline } from 'node:stream';
import { DecodeStream } from 'encoding-sniffer';
import { SitewalkError } from '../../errors.js';
import { counted } from '../../words.js';
import { isListable, isWebUrl } from '../loc.js';
import { quoted } from '../protocol.js';
import { ChildLocator, type Download, detectXml, readBytes, readLines } from './source.js';

export type { Download };

export interface UrlListOptions {
  /** Fetches the source when it is a URL, and those of an index's sitemaps that do not lie beside it. */
  download?: Download;
  /** Told, in a sentence, about whatever was skipped or guessed. */
  onProblem?: (message: string) => void;
}

/** Far beyond any real list, and short of the longest string that Node can hold. */
const MAX_LIST_BYTES = 1 << 28;
/** Indexes should not nest at all, but some sites' do. */
const MAX_INDEX_DEPTH = 3;
const MAX_FILES = 50_001;

/**
 * The URLs and root-relative paths in a sitemap, an index's sitemaps, a text list or a table, in batches.
 * It throws when the source cannot be read or holds none; a fault in only a part of it goes to `onProblem`.
 */
export async function* readUrlList(source: string, options: UrlListOptions = {}): AsyncGenerator<string[]> {
  // Held back until there is a URL: without any, the first problem is the reason why.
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
  /** What the source is taken for when it is not XML. An index's sitemaps are never tables. */
  readonly #textFormat: 'table' | 'lines';
  readonly #seen = new Set<string>();

  constructor(options: UrlListOptions, textFormat: 'table' | 'lines') {
    this.#options = options;
    this.#textFormat = textFormat;
  }

  async *read(location: string, depth = 0): AsyncGenerator<string[]> {
    const bytes = readBytes(location, MAX_LIST_BYTES, this.#options.download);
    const { isXml, text } = await detectXml(pipeline(bytes, new DecodeStream({ defaultEncoding: 'utf-8' }), () => {}));
    const skipped = new Skipped();
    const report = (problem: string) => this.#options.onProblem?.(`${location}: ${problem}.`);
    const children: string[] = [];
    if (isXml) yield* readXmlUrls(text, { children, skipped, report });
    else if (depth === 0 && this.#textFormat === 'table') {
      const { readTable } = await import('./csv.js');
      for await (const cells of readTable(text, location, report)) yield skipped.sift(cells);
    } else {
      for await (const lines of readLines(text)) yield skipped.sift(lines);
    }
    for (const problem of skipped.problems()) report(problem);
    if (children.length > 0 && depth >= MAX_INDEX_DEPTH)
      report('Indexes are nested too deeply; name this one directly');
    else yield* this.#readChildren(location, children, depth + 1);
  }

  async *#readChildren(index: string, urls: string[], depth: number): AsyncGenerator<string[]> {
    const locator = new ChildLocator(index);
    for (const written of urls) {
      // Always a URL, so that no index can point at a file of its choosing.
      const url = URL.parse(written, isWebUrl(index) ? index : undefined)?.href ?? '';
      if (!isWebUrl(url)) {
        this.#options.onProblem?.(
          `${index}: The sitemap ${quoted(written)} was skipped; it needs a full http or https URL.`,
        );
        continue;
      }
      if (this.#seen.has(url)) continue;
      if (this.#seen.add(url).size > MAX_FILES) {
        return void this.#options.onProblem?.(`${index}: Reading stopped after ${counted(MAX_FILES, 'sitemap')}.`);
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
  { children, skipped, report }: { children: string[]; skipped: Skipped; report: (problem: string) => void },
): AsyncGenerator<string[]> {
  const { readXmlEntries } = await import('./xml-entries.js');
  const batches = readXmlEntries(text, ({ isFatal, line, message }) => {
    if (isFatal) report(`Reading stopped at line ${line}. ${message}`);
  });
  for await (const entries of batches) {
    const urls = entries.map(({ url }) => url);
    if (entries[0].isSitemap) for (const url of urls) children.push(url);
    else yield skipped.sift(urls);
  }
}

const SKIP_REASONS = {
  garbled: 'with characters that are not UTF-8',
  foreign: 'that cannot be a URL or a path',
};
const SKIP_REMEDIES = {
  garbled: 'save the file as UTF-8',
  foreign: 'start each with http://, https:// or /',
};

/** Counts what a list holds besides URLs, so that each cause is reported once. */
class Skipped {
  readonly #found = new Map<keyof typeof SKIP_REASONS, { count: number; example: string }>();

  /** The URLs and paths among these values. Blanks and comments go without a word. */
  sift(values: string[]): string[] {
    const urls = [];
    for (const raw of values) {
      const value = raw.trim();
      if (value === '' || value.startsWith('#')) continue;
      const cause = !isListable(value) ? 'foreign' : value.includes('\uFFFD') ? 'garbled' : undefined;
      if (!cause) {
        urls.push(value);
        continue;
      }
      const found = this.#found.get(cause) ?? { count: 0, example: value };
      found.count++;
      this.#found.set(cause, found);
    }
    return urls;
  }

  problems(): string[] {
    return [...this.#found].map(
      ([cause, { count, example }]) =>
        `Skipped ${counted(count, 'value')} ${SKIP_REASONS[cause]}, such as ${quoted(example)}; ${SKIP_REMEDIES[cause]}`,
    );
  }
}
