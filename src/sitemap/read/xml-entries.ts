import { FeedLinks, isFeed } from './feed-entries.js';
import { readXml, type Tag, type TextChunks, type XmlFault, type XmlListener } from './xml-reader.js';

export interface XmlEntry {
  url: string;
  lastmod?: string;
  /** Whether it comes from an index, and so names a sitemap. */
  isSitemap: boolean;
}

const ENTRY_DEPTH = 2;
const FIELD_DEPTH = 3;

/** Why a document with this root is no sitemap; undefined when it is one. */
export function rootProblem({ local, name }: Tag): string | undefined {
  if (local === 'urlset' || local === 'sitemapindex') return undefined;
  if (local.toLowerCase() === 'html') return 'This is a web page, not a sitemap; check the address';
  return `The root element is <${name.slice(0, 40)}>; a sitemap has <urlset> or <sitemapindex>`;
}

/** The entries of a sitemap, index or feed, in batches. It forgives what `check` would not, such as a wrong namespace. */
export async function* readXmlEntries(
  chunks: TextChunks,
  onFault: (fault: XmlFault) => void,
): AsyncGenerator<XmlEntry[]> {
  const collector = new EntryCollector(onFault);
  for await (const _ of readXml(chunks, collector)) {
    if (collector.hasWrongRoot) return;
    if (collector.entries.length > 0) yield collector.entries.splice(0);
  }
}

class EntryCollector implements XmlListener {
  readonly entries: XmlEntry[] = [];
  hasWrongRoot = false;
  readonly #onFault: (fault: XmlFault) => void;
  #root: Tag | undefined;
  #feed: FeedLinks | undefined;
  #depth = 0;
  #fields = { loc: '', lastmod: '' };
  #field: 'loc' | 'lastmod' | undefined;

  constructor(onFault: (fault: XmlFault) => void) {
    this.#onFault = onFault;
  }

  open(tag: Tag, line: number): void {
    if (this.#depth === 0 && isFeed(tag))
      this.#feed ??= new FeedLinks((url) => this.entries.push({ url, isSitemap: false }));
    if (this.#feed) this.#feed.open(tag);
    else this.#openInSitemap(tag, line);
  }

  #openInSitemap(tag: Tag, line: number): void {
    if (++this.#depth === 1) {
      this.#root = tag;
      const message = rootProblem(tag);
      if (message) this.fault({ code: 'xml', line, message, isFatal: true });
      this.hasWrongRoot = message !== undefined;
    }
    const isField = this.#depth === FIELD_DEPTH && tag.uri === this.#root?.uri;
    this.#field = isField && (tag.local === 'loc' || tag.local === 'lastmod') ? tag.local : undefined;
    if (this.#field) this.#fields[this.#field] = '';
  }

  text(text: string): void {
    this.#feed?.text(text);
    if (this.#field) this.#fields[this.#field] += text;
  }

  close(): void {
    this.#feed?.close();
    this.#field = undefined;
    if (this.#feed || this.#depth-- !== ENTRY_DEPTH) return;
    const url = this.#fields.loc.trim();
    const lastmod = this.#fields.lastmod.trim() || undefined;
    if (url) this.entries.push({ url, lastmod, isSitemap: this.#root?.local === 'sitemapindex' });
    this.#fields = { loc: '', lastmod: '' };
  }

  fault(fault: XmlFault): void {
    if (!this.hasWrongRoot) this.#onFault(fault);
  }
}
