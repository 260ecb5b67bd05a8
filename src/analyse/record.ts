/** Every way that a URL can end up. docs/rules.md explains each. */
export const VERDICTS = [
  'listed',
  'redirect',
  'broken',
  'unanswered',
  'blocked',
  'noindex',
  'nofollow',
  'canonicalised',
  'duplicate',
  'soft-404',
  'trap',
  'action',
  'excluded',
  'not-a-page',
  'too-large',
  'limit',
  'external',
  'orphan',
  'wrong-guess',
] as const;

export type Verdict = (typeof VERDICTS)[number];

/** `header` is Last-Modified, `page` a date in the markup, `observed` the time at which a change was seen. */
export type LastmodSource = 'header' | 'page' | 'observed';

/** How a URL differs from the previous run on the same state file. `broken` means newly broken. */
export type Change = 'added' | 'removed' | 'changed' | 'broken';

/** The last step on the way to a URL. docs/scripts.md explains each. */
export type ReachedBy =
  | 'link'
  | 'redirect'
  | 'script'
  | 'script-text'
  | 'script-redirect'
  | 'jump-menu'
  | 'data-attribute'
  | 'form'
  | 'embed';

/** All that is known about one URL. */
export interface UrlRecord {
  /** Absolute, except for a link that could not be parsed, which is given as written. */
  url: string;
  verdict: Verdict;
  /** The evidence for the verdict, in words. */
  detail: string;
  /** Null when the URL was not requested or gave no answer. */
  status: number | null;
  /** Clicks from the start page; null when no link leads here. */
  depth: number | null;
  /** The referrer on a shortest click path. */
  from: string | null;
  /** How many pages link or redirect here. */
  inlinks: number;
  title: string | null;
  lastmod: string | null;
  lastmodSource: LastmodSource | null;
  /** The next hop of a redirect. */
  redirect: string | null;
  /** The URL that stands for a `canonicalised` or `duplicate` one. */
  canonical: string | null;
  /** True when only a list of known URLs or an earlier run leads here, whether the URL is alive or dead. */
  orphan: boolean;
  change: Change | null;
  warnings: string[];
  /** Every page that links here, for a `broken`, `unanswered` or `soft-404` URL, or a redirect to one. Else empty. */
  linkedFrom: string[];
  /** How `from` leads here; null for a start URL or a known one. */
  reachedBy: ReachedBy | null;
  /** True for a page that no path of plain links leads to, so that search engines may not find it. */
  scriptOnly: boolean;
}

/** Controls of one kind that may lead to pages, and that the crawl could not follow. */
export interface Unfollowed {
  kind: 'shell' | 'postback' | 'computed' | 'flash' | 'form' | 'script-file' | 'guess';
  /** One that many pages repeat counts once. */
  count: number;
  /** The words that follow the count. */
  what: string;
  /** A page that has one. */
  example: string;
  remedy: string;
}

/** A cause that kept much of the site out of the sitemap. */
export interface Diagnosis {
  /** Stable, such as `robots` or `noindex`. */
  code: string;
  cause: string;
  /** A URL that shows the cause. */
  example: string;
  remedy: string;
}

/** A URL space that the crawl left, as it brought no new pages. */
export interface TrapCut {
  /** The URLs that it covers, with `*` for what varies. */
  pattern: string;
  evidence: string;
  /** False for a view that every page has, and that was only not worth fetching. */
  endless: boolean;
  example: string;
  /** How many URLs got the verdict `trap`. */
  urls: number;
}

/** URLs of one template that only repeat other pages. */
export interface CopyGroup {
  pattern: string;
  /** How many URLs got the verdict `duplicate`. */
  urls: number;
  example: string;
  /** The page that the example repeats. */
  original: string;
}

export interface Summary {
  /** The URL on which the crawl started, after any move to its https or www. twin. */
  site: string;
  /** The build folder that was read in place of a server, or null. */
  folder: string | null;
  /** How many URLs were seen. */
  urls: number;
  verdicts: Record<Verdict, number>;
  /** How many URLs have a warning. */
  flagged: number;
  diagnoses: Diagnosis[];
  traps: TrapCut[];
  copies: CopyGroup[];
  /** The parameters and path segments that were found to differ for each visitor, and were taken out of URLs. */
  tokens: string[];
  /** While this is not empty, an orphan is possibly reachable. */
  unfollowed: Unfollowed[];
  /** How many listed pages no path of plain links leads to. */
  scriptOnly: number;
  /** Why the crawl did not see the whole site, or null if it did. */
  cutShort: string | null;
  /** Null when no URLs were known beforehand. After a crawl cut short, orphans are not conclusive. */
  orphans: { live: number; dead: number; conclusive: boolean } | null;
  /** Null on a first run. */
  changes: Record<Change, number> | null;
  requests: number;
  /** Body bytes received, before decompression. */
  bytes: number;
  seconds: number;
  /** ISO 8601. */
  crawledAt: string;
}
