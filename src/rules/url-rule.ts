import type { Robots } from '../robots/matcher.js';
import type { UrlKey } from '../url/key.js';

export const IGNORABLE = [
  'robots',
  'crawl-delay',
  'noindex',
  'x-robots-tag',
  'nofollow',
  'canonical',
  'actions',
  'traps',
  'soft-404',
] as const;
export type Ignorable = (typeof IGNORABLE)[number];

/** The options that say what is fetched and what is listed. */
export interface ScopeSettings {
  include: readonly string[];
  exclude: readonly string[];
  omit: readonly string[];
  allowAction: readonly string[];
  ignore: readonly Ignorable[];
  maxDepth?: number;
  maxPages?: number;
  listOrphans: boolean;
  /** Make no guesses at what scripts, forms and embedded objects lead to. */
  linksOnly?: boolean;
}

/** Why a URL is not requested. */
export interface Refusal {
  verdict: 'broken' | 'external' | 'excluded' | 'blocked' | 'action' | 'limit';
  detail: string;
}

export interface RuleContext {
  settings: ScopeSettings;
  robots: Robots;
  hasCredentials: boolean;
  origin: string;
  /** The typed folder, or `/`. */
  folder: string;
  /** The typed folders, where there are several. */
  folders?: readonly string[];
}

/** A reason not to request a URL that can be read from the URL alone. */
export interface UrlRule {
  /** The name by which `--ignore` sets it aside. */
  ignorable?: Ignorable;
  /** Whether it also binds a start URL, which the user asked for by name. */
  bindsSeeds: boolean;
  prepare(context: RuleContext): (key: UrlKey) => Refusal | undefined;
}
