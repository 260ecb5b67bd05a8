import { SitewalkError } from '../../errors.js';
import { areTwins, detached, isLoopback } from '../../url/key.js';
import { grouped } from '../../words.js';
import { isWebUrl, legalUrl, rootOf } from '../loc.js';
import { folderUrlOf, MAX_FILE_BYTES, MAX_FILE_ENTRIES, quoted } from '../protocol.js';
import { ChildLocator, ContentError, type Download, detectXml, readBytes, readLines } from '../read/source.js';
import { readXml } from '../read/xml-reader.js';
import { error, type Problem, ProblemLog, type Report, warning } from './problems.js';
import { Validator } from './validator.js';
import { locUrl, trimmed } from './values.js';

export type { Problem };

export interface CheckOptions {
  /** Fetches the source when it is a URL, and those of an index's sitemaps that do not lie beside it. */
  download?: Download;
  /** Called once for each distinct http(s) page URL, on whichever host. */
  onUrl?: (url: string, file: string, line: number) => void;
  /** The sitemaps that a site's robots.txt names. One that names the source may be listed from another host. */
  announced?: (root: string) => Promise<readonly string[]>;
  /** Told the root of the site that the sitemap is for, once all is read. */
  onSite?: (root: string) => void;
}

export interface CheckResult {
  /** How many files were read, an index included. */
  files: number;
  /** How many page entries they hold. */
  urls: number;
  errors: number;
  warnings: number;
  /** The first few problems of each kind. The counts above include them all. */
  problems: Problem[];
}

interface SitemapFile {
  location: string;
  report: Report;
  /** The URL of the folder that it is served from, where that is known. */
  folder: string | undefined;
  entries: number;
  /** The line that reading has reached. */
  line: number;
  isIndex: boolean;
  children: { url: string; line: number }[];
}

/** A Set holds at most 2^24 values, so the URLs seen are forgotten whenever there are this many. */
const MAX_REMEMBERED_URLS = 5_000_000;
const NO_URLS = error('missing', 'The file lists no URLs; add at least one');
const NOT_UTF8 = 'The text is not UTF-8; save the file in that encoding';

/** Validates a sitemap (XML, a feed or text, gzipped or not), or an index and its sitemaps. It throws only if `source` cannot be read. */
export async function checkSitemap(source: string, options: CheckOptions = {}): Promise<CheckResult> {
  return new SitemapChecker(options).run(source);
}

class SitemapChecker {
  readonly #options: CheckOptions;
  readonly #log = new ProblemLog();
  readonly #seenPages = new Set<string>();
  readonly #seenSitemaps = new Set<string>();
  /** The site's origin, with its slash. It is the source's own, or else that of the first URL listed. */
  #root: string | undefined;
  /** The entries on another site than the source's, when that of the first page is. They stand if it names the source. */
  #guest: { root: string; entries: { url: string; report: Report; line: number }[] } | undefined;
  #files = 0;
  #urls = 0;

  constructor(options: CheckOptions) {
    this.#options = options;
  }

  async run(source: string): Promise<CheckResult> {
    const url = isWebUrl(source) ? URL.parse(source) : undefined;
    if (url) this.#root = `${url.origin}/`;
    const { children, report } = await this.#read(source, url ? url.origin + url.pathname : undefined);
    const locator = new ChildLocator(source);
    for (const { url, line } of children) await this.#readChild(url, await locator.locate(url), report, line);
    const site = url && (await this.#admitGuest(url)) ? this.#guest?.root : this.#root;
    if (site) this.#options.onSite?.(site);
    const { errors, warnings, problems } = this.#log;
    return { files: this.#files, urls: this.#urls, errors, warnings, problems };
  }

  async #admitGuest(source: URL): Promise<boolean> {
    if (!this.#guest) return false;
    const { root, entries } = this.#guest;
    const named = (await this.#options.announced?.(root)) ?? [];
    const isSource = (url: URL | null): boolean =>
      url !== null && areTwins(url, source) && url.pathname + url.search === source.pathname + source.search;
    if (named.some((text) => isSource(URL.parse(text)))) return true;
    const remedy = `serve the sitemap from ${root}, or name it in ${root}robots.txt`;
    for (const { url, report, line } of entries)
      report(error('foreign-host', `${quoted(url)} is not on ${this.#root}; ${remedy}`), line);
    return false;
  }

  #checkPlace(url: string, line: number, { report, folder, isIndex }: SitemapFile): void {
    if (this.#root === undefined) {
      this.#root = rootOf(url);
      if (isLoopback(new URL(url).hostname))
        report(
          warning('loopback', `The URLs are on ${this.#root}, which no engine can reach; list the public ones`),
          line,
        );
    }
    const isForeign = !url.startsWith(this.#root);
    if (isForeign && !isIndex && this.#urls === 1 && folder) this.#guest = { root: rootOf(url), entries: [] };
    if (this.#guest && url.startsWith(this.#guest.root)) this.#guest.entries.push({ url, report, line });
    else if (isForeign) {
      const message = `${quoted(url)} is not on ${this.#root}; a sitemap covers one scheme and host`;
      report(error('foreign-host', message), line);
    } else if (folder?.startsWith(this.#root) && !url.startsWith(folder)) {
      report(warning('folder', `${quoted(url)} is outside ${folder}; serve this file from a folder above it`), line);
    }
  }

  async #readChild(url: string, location: string, report: Report, line: number): Promise<void> {
    if (isWebUrl(location) && !this.#options.download) {
      return report(warning('unreadable', `${quoted(url)} is not beside the index, and was not checked`), line);
    }
    try {
      const { isIndex } = await this.#read(location, url);
      if (isIndex)
        report(error('nested-index', `${quoted(url)} is itself an index; list its sitemaps here instead`), line);
    } catch (failure) {
      if (!(failure instanceof SitewalkError) || failure.code === 'interrupted') throw failure;
      report(error('unreadable', failure.message.replace(/\.$/, '')), line);
    }
  }

  async #read(location: string, url: string | undefined): Promise<SitemapFile> {
    const report = this.#log.reporterFor(location);
    const folder = url && folderUrlOf(url);
    const file: SitemapFile = { location, report, folder, entries: 0, line: 1, isIndex: false, children: [] };
    try {
      const { isXml, text } = await detectXml(
        decodeUtf8(readBytes(location, MAX_FILE_BYTES, this.#options.download), report),
      );
      await (isXml ? this.#readXml(text, file) : this.#readText(text, file));
    } catch (failure) {
      if (failure instanceof NotTextError) report(error('encoding', NOT_UTF8), 1);
      else if (failure instanceof ContentError) report(error(failure.kind, failure.problem), file.line);
      else throw failure;
    }
    this.#files++;
    return file;
  }

  async #readXml(text: AsyncIterable<string>, file: SitemapFile): Promise<void> {
    const validator = new Validator(file.report, (url, line) => {
      file.isIndex = validator.isIndex;
      this.#addEntry(url, line, file);
    });
    for await (const _ of readXml(text, validator)) if (validator.hasWrongRoot) break;
    if (validator.isFeed && file.entries === 0) file.report(NO_URLS, 1);
  }

  async #readText(text: AsyncIterable<string>, file: SitemapFile): Promise<void> {
    let line = 0;
    for await (const lines of readLines(text)) {
      for (const written of lines) {
        line++;
        const url = trimmed(written);
        if (url === '') continue;
        const violation = locUrl(url, 'The line');
        if (violation) file.report(violation, line);
        this.#addEntry(url, line, file);
      }
    }
    if (file.entries === 0) file.report(NO_URLS, 1);
  }

  #addEntry(written: string, line: number, file: SitemapFile): void {
    const { report, isIndex } = file;
    file.line = line;
    if (!isIndex) this.#urls++;
    if (++file.entries === MAX_FILE_ENTRIES + 1) {
      report(error('too-many', `The file has over ${grouped(MAX_FILE_ENTRIES)} entries; split it`), line);
    }
    const url = legalUrl(written, this.#root);
    if (url === undefined) {
      if (/^https?:\/\/[^/?#]*@/i.test(written))
        report(error('url', `${quoted(written)} holds credentials; remove them`), line);
      return;
    }
    const seen = isIndex ? this.#seenSitemaps : this.#seenPages;
    if (seen.size === MAX_REMEMBERED_URLS) seen.clear();
    // A slice keeps its file's text in memory. That is cheaper than copying for one file, and too much for many.
    const copy = this.#files === 0 ? url : detached(url);
    this.#checkPlace(copy, line, file);
    if (seen.size === seen.add(copy).size)
      report(warning('duplicate', `${quoted(url)} is listed again; keep one`), line);
    else if (!isIndex) this.#options.onUrl?.(copy, file.location, line);
    else if (file.entries <= MAX_FILE_ENTRIES) file.children.push({ url: copy, line });
  }
}

/** This is thrown for UTF-16 or binary data, which cannot be read at all. */
class NotTextError extends Error {}

/** Decodes as a search engine does, and reports the first line with bytes that are not UTF-8. */
async function* decodeUtf8(bytes: AsyncIterable<Uint8Array>, report: Report): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let line = 1;
  let isValid = true;
  const inspect = (text: string) => {
    if (!isValid) return text;
    const firstInvalid = text.indexOf('\uFFFD');
    if (line === 1 && text.slice(0, 8).includes('\0')) throw new NotTextError();
    const end = firstInvalid < 0 ? text.length : firstInvalid;
    for (let at = text.indexOf('\n'); at >= 0 && at < end; at = text.indexOf('\n', at + 1)) line++;
    isValid = firstInvalid < 0;
    if (!isValid) report(error('encoding', NOT_UTF8), line);
    return text;
  };
  for await (const chunk of bytes) yield inspect(decoder.decode(chunk, { stream: true }));
  yield inspect(decoder.decode());
}
