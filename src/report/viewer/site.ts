import type { Summary, UrlRecord } from '../../analyse/record.js';
import { type SiteNames, SiteUrls } from '../../url/key.js';

const NON_ASCII_ESCAPES = /(?:%[89a-f][0-9a-f])+/gi;
const INVISIBLE = /[\p{C}\p{Z}]/u;

/** Shows `caf%C3%A9` as `café`, but leaves escaped what would be invisible or reorder the text. */
export function readable(url: string): string {
  if (!url.includes('%')) return url;
  return url.replace(NON_ASCII_ESCAPES, (escapes) => {
    try {
      const text = decodeURIComponent(escapes);
      return INVISIBLE.test(text) ? escapes : text;
    } catch {
      // The bytes are not UTF-8, so they stay escaped.
      return escapes;
    }
  });
}

/** The records of a crawl, with the subsets and paths that several sections show. */
export class Site {
  readonly summary: Summary;
  readonly records: UrlRecord[];
  /** The origin, with its slash. */
  readonly root: string;
  /** Every record except links to other sites. */
  readonly own: UrlRecord[];
  readonly siteUrls: SiteUrls;
  /** Each redirect chain, keyed by its first record. */
  readonly chains: Map<UrlRecord, UrlRecord[]>;
  readonly #byUrl = new Map<string | null, UrlRecord>();

  constructor(summary: Summary, records: UrlRecord[], names: SiteNames) {
    this.summary = summary;
    this.records = records;
    this.root = new URL('/', summary.site).href;
    for (const record of records) this.#byUrl.set(record.url, record);
    this.own = records.filter((record) => record.verdict !== 'external');
    this.siteUrls = new SiteUrls(names);
    const firsts = records.filter(({ url, redirect, from }) => redirect && this.#byUrl.get(from)?.redirect !== url);
    this.chains = new Map(firsts.map((first) => [first, this.#follow(first, 'redirect')]));
  }

  find(url: string | null): UrlRecord | undefined {
    return this.#byUrl.get(url);
  }

  /** Whether every broken link to a URL is on this page or its copies. */
  isOnlyFrom({ linkedFrom }: UrlRecord, page: string): boolean {
    return linkedFrom.length > 0 && linkedFrom.every((url) => (this.find(url)?.canonical ?? url) === page);
  }

  /** The site's own URLs are shown without their origin. */
  shorten(url: string): string {
    return readable(this.local(url));
  }

  local(url: string): string {
    return url.startsWith(this.root) ? url.slice(this.root.length - 1) : url;
  }

  /** The shortest click path from the start page to the record. */
  clickPath(record: UrlRecord): UrlRecord[] {
    return this.#follow(record, 'from').reverse();
  }

  /** Follows a field from record to record. A loop ends at the first record that repeats. */
  #follow(first: UrlRecord, field: 'from' | 'redirect'): UrlRecord[] {
    const seen = new Set<UrlRecord>();
    let next: UrlRecord | undefined = first;
    for (; next && !seen.has(next); next = this.#byUrl.get(next[field])) seen.add(next);
    return next ? [...seen, next] : [...seen];
  }
}
