import type { Summary, UrlRecord } from '../../analyse/record.js';
import { isBrokenLink, referrerCount, startsChain } from '../../findings/links.js';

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
  /** Dead URLs that are linked, and redirects to them, the most linked first. */
  readonly brokenLinks: UrlRecord[];
  readonly flagged: UrlRecord[];
  /** Each redirect chain, keyed by its first record. */
  readonly chains: Map<UrlRecord, UrlRecord[]>;
  readonly #byUrl = new Map<string | null, UrlRecord>();

  constructor(summary: Summary, records: UrlRecord[]) {
    this.summary = summary;
    this.records = records;
    this.root = new URL('/', summary.site).href;
    for (const record of records) this.#byUrl.set(record.url, record);
    this.own = records.filter((record) => record.verdict !== 'external');
    this.brokenLinks = records.filter(isBrokenLink).sort((a, b) => referrerCount(b) - referrerCount(a));
    this.flagged = records.filter((record) => record.warnings.length > 0);
    const firsts = records.filter((record) => startsChain(record, this.#byUrl));
    this.chains = new Map(firsts.map((first) => [first, this.#follow(first, 'redirect')]));
  }

  /** The site's own URLs are shown without their origin. */
  shorten(url: string): string {
    return readable(url.startsWith(this.root) ? url.slice(this.root.length - 1) : url);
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

/** Opens the table of all URLs on just these records. */
export type ShowRecords = (label: string, records: UrlRecord[]) => void;
