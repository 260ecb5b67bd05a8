import type { ScopeSettings } from '../rules/url-rule.js';
import type { SiteNames, UrlKey } from '../url/key.js';

/** What a run's facts depend on, beside the site's names. When they change, no stored page can be reused. */
export interface ParseOptions {
  linksIn?: string;
  content?: string;
  render: boolean;
}

export const VERIFICATIONS = ['assets', 'fragments', 'external'] as const;
export type Verification = (typeof VERIFICATIONS)[number];

/** Why a crawl could not go on. */
export interface Stop {
  by: 'server' | 'limit' | 'interruption';
  reason: string;
}

/** A site that was read from disk. */
export interface BuildFolder {
  /** As the user named it. */
  path: string;
  /** The names of its HTML files, such as `blog/index.html`. */
  pages: string[];
  /** Those of them that are this program's own output. */
  outputs: string[];
}

/** The facts of a run as a whole. They hold no credentials. */
export interface Run {
  /**
   * `open` while crawling, `crawled` once analysed, and then `finished`, or `refused` if the result was unfit.
   * The next run resumes the first two, and compares itself only with a finished one.
   */
  stage: 'open' | 'crawled' | 'finished' | 'refused';
  names: SiteNames;
  reading: ParseOptions;
  /** Whether content and extras were gathered. A run with no state file spares that work. */
  full: boolean;
  /** Each start URL, followed by the redirects from it to the page where the crawl began. */
  seeds: UrlKey[][];
  folder?: BuildFolder;
  /** The one source of dates, if the user chose one. */
  lastmod?: 'header' | 'page' | 'none';
  robots: string;
  userAgent: string;
  /** Whether requests carried the user's cookie, password or headers, which makes the action rule stricter. */
  hasCredentials: boolean;
  scope: ScopeSettings;
  /** The places on pages whose text changes with every request. See `differenceOf`. */
  counters: number[];
  /** The URLs whose cookies opened a gate. The cookies themselves are not stored, so a resumed run asks for them again. */
  gateways?: UrlKey[];
  stopped?: Stop;
  /** Set when the markup of links was kept and the site's own sitemaps were looked for. */
  audit?: { verify: Verification[]; hasWholeSitemap: boolean };
  /** Whether there is an earlier run to compare with. */
  hasBaseline: boolean;
  requests: number;
  bytes: number;
  seconds: number;
  /** In seconds since the epoch. */
  crawledAt: number;
}
