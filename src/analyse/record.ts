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
  'unchecked',
] as const;

export type Verdict = (typeof VERDICTS)[number];

/** A link to such a URL is a fault on the page that has it. */
export const isDead = (verdict: string | null | undefined): boolean =>
  verdict === 'broken' || verdict === 'unanswered' || verdict === 'soft-404';

/** How a URL that no click path leads to counts among the orphans. A redirect or a copy does not count. */
export function orphanState(verdict: Verdict | undefined): 'live' | 'dead' | undefined {
  if (verdict === 'orphan' || verdict === 'listed') return 'live';
  return isDead(verdict) ? 'dead' : undefined;
}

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

/** A link of a page, or a file that it loads. */
export interface LinkRecord {
  page: string;
  url: string;
  /** As written, with entities decoded. Null when the run was no audit, and for a link in a header. */
  href: string | null;
  /** What the link shows, or else its `alt`, `aria-label` or `title`. Null where `href` is. */
  text: string | null;
  /** Such as `link`, `frame`, `canonical` or `image`. docs/reports.md has all. */
  kind: string;
  /** The verdict of `url`, or of `finalUrl` when that is dead, or the code of what `verify` found. */
  verdict: string;
  /** Where the redirects of `url` end. */
  finalUrl: string;
}

/** A link to mend. `code` names the finding that it belongs to. */
export type FaultyLink = { code: string } & Pick<LinkRecord, 'page' | 'kind' | 'href' | 'text'>;

/** For a finding that is only a notice, a record keeps the links of no more pages than this. */
export const MAX_PAGES_OF_NOTICE = 20;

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
  /** True when only a list of known URLs leads here, whether the URL is alive or dead. */
  orphan: boolean;
  change: Change | null;
  warnings: string[];
  /** Every page with a broken link that leads here, directly or through redirects. */
  linkedFrom: string[];
  /** How `from` leads here; null for a start URL or a known one. */
  reachedBy: ReachedBy | null;
  /** True for a page that no path of plain links leads to, so that search engines may not find it. */
  scriptOnly: boolean;
  /** Whether a `known` list names it, and whether the site's own sitemap does. */
  knownFrom: ('list' | 'sitemap')[];
  /** The codes of the findings that it is part of. */
  findings: string[];
  /** For a dead URL, a listed one that differs only in letter case or by one folder. */
  suggestion: string | null;
  faultyLinks: FaultyLink[];
}

/** From the most serious to the least. */
export type Severity = 'error' | 'warning' | 'notice' | 'info';

/** What many of a finding's URLs have in common: the one page that links to them, or their verdict. */
export interface Cause {
  count: number;
  message: string;
  page: string | null;
  verdict: Verdict | null;
}

/** Something that the site's owner should fix or check. */
export interface Finding {
  /** Stable, such as `broken-link`. */
  code: string;
  severity: Severity;
  count: number;
  message: string;
  /** True when it is about the site as a whole, so that only the example's record has its code. */
  isSiteWide: boolean;
  /** A URL that shows it. */
  example: string | null;
  /** A link to the example, when links are at fault. */
  link: FaultyLink | null;
  causes: Cause[];
  /** What the site's owner can do. */
  remedy: string;
  /** What whoever runs the crawl can do, in terms of flags. */
  advice: string | null;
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
  /** What became of the sitemap. It is `none` until `write` has succeeded or been refused. */
  outcome: 'written' | 'refused' | 'none';
  /** Why the sitemap was refused. */
  refusal: string | null;
  findings: Finding[];
  /** What was verified besides the links between pages. */
  verified: ('assets' | 'fragments' | 'external')[];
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
  /** Null on a first run. After a crawl cut short they are inconclusive: a URL that was not requested has no change. */
  changes: Record<Change, number> | null;
  requests: number;
  /** Body bytes received, before decompression. */
  bytes: number;
  seconds: number;
  /** ISO 8601. */
  crawledAt: string;
}
