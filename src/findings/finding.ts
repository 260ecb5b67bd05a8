import type { Summary, UrlRecord } from '../analyse/record.js';

/** From the most serious to the least. */
export type Severity = 'error' | 'warning' | 'notice' | 'info';

/** Something that the site's owner should fix or check. */
export interface Finding {
  /** Stable, such as `broken-link`. */
  code: string;
  severity: Severity;
  message: string;
  remedy: string;
  /** A few URLs that show it. */
  examples: string[];
}

/** A rule that counts the records that pass its test. */
export interface RecordRule extends Pick<Finding, 'code' | 'severity' | 'remedy'> {
  test(record: UrlRecord, summary: Summary): boolean;
  /** The words that follow the count. */
  message: [singular: string, plural: string];
  /** The records with the highest rank become the examples. By default the first records do. */
  rank?(record: UrlRecord): number;
}

/** Every URL that redirects, with its next hop and its referrer. */
export type Redirects = Map<string | null, Pick<UrlRecord, 'url' | 'redirect' | 'from'>>;

/** A rule about the site as a whole. It runs once, after the last record. */
export type SiteRule = (summary: Summary, redirects: Redirects) => Finding[];
