import { FLAG } from '../parse/facts.js';
import { LINK, type LinkKind } from '../parse/link-kind.js';
import type { Robots } from '../robots/matcher.js';
import { MAX_URL_LENGTH } from '../url/escapes.js';
import { Glob } from '../url/glob.js';
import { isMalformed, isOnSite, type UrlKey } from '../url/key.js';
import { grouped } from '../words.js';
import { actionEvidence } from './actions.js';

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

/** A crawl stops here, and counts as refused, unless the user has set a limit of their own. */
export const MAX_PAGES = 2_000_000;

/** The options that say what is fetched and what is listed. */
export interface ScopeSettings {
  include: readonly string[];
  exclude: readonly string[];
  omit: readonly string[];
  ignore: readonly Ignorable[];
  maxDepth?: number;
  maxPages?: number;
  listOrphans: boolean;
}

/** Why an address is not requested. */
export interface Refusal {
  verdict: 'broken' | 'external' | 'excluded' | 'blocked' | 'action' | 'limit';
  detail: string;
}

const MALFORMED: Refusal = { verdict: 'broken', detail: 'it is not a valid URL' };
const EXTERNAL: Refusal = { verdict: 'external', detail: 'it is on another site' };
const TOO_LONG: Refusal = { verdict: 'limit', detail: `it is longer than ${grouped(MAX_URL_LENGTH)} characters` };

/** The tests that the crawl and the judge share, so that they cannot disagree. */
export class Policy {
  readonly settings: ScopeSettings;
  /** The traits that keep a page out of the sitemap. */
  readonly noindex: number;
  /** The traits that keep its links from being followed. */
  readonly nofollow: number;
  readonly #robots: Robots;
  readonly #folder: string;
  readonly #entrance: ReadonlySet<UrlKey>;
  readonly #maxLength: number;
  readonly #include: Glob[];
  readonly #exclude: Glob[];
  readonly #omit: Glob[];

  /** `entrance` is the start URL and its redirects, which only robots.txt can forbid. */
  constructor(
    settings: ScopeSettings,
    robots: Robots,
    site: { origin: string; folder: string },
    entrance: readonly UrlKey[],
  ) {
    this.settings = settings;
    this.#robots = robots;
    this.#folder = site.folder;
    this.#entrance = new Set(entrance);
    this.#maxLength = MAX_URL_LENGTH - site.origin.length;
    this.#include = settings.include.map((pattern) => new Glob(pattern));
    this.#exclude = settings.exclude.map((pattern) => new Glob(pattern));
    this.#omit = settings.omit.map((pattern) => new Glob(pattern));
    const header = this.obeys('x-robots-tag');
    this.noindex = this.obeys('noindex') ? FLAG.metaNoindex | (header ? FLAG.headerNoindex : 0) : 0;
    this.nofollow = this.obeys('nofollow') ? FLAG.metaNofollow | (header ? FLAG.headerNofollow : 0) : 0;
  }

  obeys(rule: Ignorable): boolean {
    return !this.settings.ignore.includes(rule);
  }

  /** A link's kind, once the rules that the user has set aside are gone. */
  kindOf(kind: LinkKind): LinkKind {
    return kind === LINK.plain || this.obeys(kind === LINK.action ? 'actions' : 'nofollow') ? kind : LINK.plain;
  }

  /** The first rule that keeps an address from being requested. */
  refusal(key: UrlKey): Refusal | undefined {
    if (!isOnSite(key)) return isMalformed(key) ? MALFORMED : EXTERNAL;
    if (key.length > this.#maxLength) return TOO_LONG;
    if (this.#entrance.has(key)) return this.blocked(key);
    return this.#outOfScope(key) ?? this.blocked(key) ?? this.#action(key);
  }

  blocked(key: UrlKey): Refusal | undefined {
    const rule = this.obeys('robots') ? this.#robots.forbids(key) : undefined;
    return rule && { verdict: 'blocked', detail: `robots.txt line ${rule.line} says "Disallow: ${rule.pattern}"` };
  }

  /** The `--omit` pattern that keeps an address out of the sitemap. */
  omitting(key: UrlKey): string | undefined {
    return this.#omit.find((glob) => glob.matches(key))?.text;
  }

  #outOfScope(key: UrlKey): Refusal | undefined {
    const excluding = this.#exclude.find((glob) => glob.matches(key));
    if (excluding) return { verdict: 'excluded', detail: `it matches --exclude ${excluding.text}` };
    if (this.#include.some((glob) => glob.matches(key))) return undefined;
    if (this.#folder === '/') {
      return this.#include.length ? { verdict: 'excluded', detail: 'it matches no --include pattern' } : undefined;
    }
    if (key.startsWith(this.#folder) || `${key}/` === this.#folder) return undefined;
    return { verdict: 'excluded', detail: `it is outside the folder ${this.#folder}` };
  }

  #action(key: UrlKey): Refusal | undefined {
    const detail = this.obeys('actions') ? actionEvidence(key) : undefined;
    return detail === undefined ? undefined : { verdict: 'action', detail };
  }
}
