import type { PageLink } from '../analyse/page-links.js';
import type { Finding } from '../analyse/record.js';
import type { UrlId } from '../store/fetch-record.js';
import type { Verification } from '../store/run.js';
import type { FindingContext } from './context.js';

interface CountingRule extends Pick<Finding, 'code' | 'severity' | 'remedy'> {
  /** The words that follow the count. */
  message: [singular: string, plural: string];
}

/** A rule that picks URLs. */
export interface UrlRule extends CountingRule {
  urls(site: FindingContext): Iterable<UrlId>;
  /** Whether the verdicts of those URLs are their causes. */
  hasVerdictAsCause?: boolean;
}

/** A rule about links. Without `needs`, it is asked only about links to dead URLs and redirects, and with no markup. */
export interface LinkRule extends CountingRule {
  /** The URL under which a faulty link is reported. */
  blames(link: PageLink, site: FindingContext): UrlId | undefined;
  /** It applies when one of these was verified. */
  needs?: Verification[];
  /** Tells apart several faults of one URL, which then count singly. */
  part?(link: Pick<PageLink, 'href'>): string;
}

export type SiteFinding = Omit<Finding, 'isSiteWide' | 'link' | 'causes'>;

/** A rule about the site as a whole. */
export interface SiteRule {
  codes: readonly string[];
  findings(site: FindingContext): SiteFinding[];
}

export type Rule = UrlRule | LinkRule | SiteRule;
