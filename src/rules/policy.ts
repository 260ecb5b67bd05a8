import { LINK, type LinkKind } from '../parse/extract/link.js';
import { FLAG } from '../parse/facts.js';
import { Glob } from '../url/glob.js';
import { asKey, type UrlKey } from '../url/key.js';
import { action, allowedActions } from './url/action.js';
import { cdn } from './url/cdn.js';
import { length } from './url/length.js';
import { onSite } from './url/on-site.js';
import { robots } from './url/robots.js';
import { scope } from './url/scope.js';
import type { Ignorable, Refusal, RuleContext, ScopeSettings, UrlRule } from './url-rule.js';

/** The first refusal wins. */
const URL_RULES: readonly UrlRule[] = [onSite, length, scope, robots, cdn, action];

/** A crawl stops here, and counts as refused, unless the user has set a limit of their own. */
export const MAX_PAGES = 2_000_000;

type Test = (key: UrlKey) => Refusal | undefined;

/** The rules that are in force for one run. */
export class Policy {
  readonly settings: ScopeSettings;
  /** The typed folder, or `/`. */
  readonly folder: string;
  /** The flags that keep a page out of the sitemap. */
  readonly noindex: number;
  /** The flags that keep its links from being followed. */
  readonly nofollow: number;
  readonly hasCredentials: boolean | undefined;
  readonly #seeds: ReadonlySet<UrlKey>;
  readonly #tests: Map<UrlRule, Test>;
  readonly #omit: Glob[];
  /** Whether `--allow-action` names a URL. */
  readonly allowsAction: (key: UrlKey) => boolean;

  /** `seeds` are the start URLs and their redirects. */
  constructor(context: RuleContext, seeds: readonly UrlKey[]) {
    this.settings = context.settings;
    this.folder = context.folder;
    this.hasCredentials = context.hasCredentials;
    this.#seeds = new Set(seeds);
    const inForce = URL_RULES.filter(({ ignorable }) => !ignorable || this.obeys(ignorable));
    this.#tests = new Map(inForce.map((rule) => [rule, rule.prepare(context)]));
    this.#omit = this.settings.omit.map((pattern) => new Glob(pattern));
    this.allowsAction = allowedActions(this.settings.allowAction);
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

  /** A page's links were judged for actions with all that surrounds them, so `isLinked` leaves that rule out. */
  refusal(key: UrlKey, { isLinked = false } = {}): Refusal | undefined {
    for (const [rule, test] of this.#tests) {
      if (isLinked && rule === action) continue;
      const refusal = test(key);
      if (refusal && (rule.bindsSeeds || !this.#seeds.has(key))) return refusal;
    }
    return undefined;
  }

  /** Why a URL looks like an action by its spelling alone, which is all there is when no link leads to it. */
  actionSign(key: UrlKey): string | undefined {
    return this.#seeds.has(key) ? undefined : this.#tests.get(action)?.(key)?.detail;
  }

  /** What robots.txt alone says to a path and query, however they are spelt. */
  blocked(target: string): Refusal | undefined {
    return this.#tests.get(robots)?.(asKey(target));
  }

  /** Whether a file that pages load may be read. It may lie outside the folder or the patterns that bound the pages. */
  allowsFile(key: UrlKey): boolean {
    const isExcluded = this.settings.exclude.some((pattern) => new Glob(pattern).matches(key));
    return !isExcluded && [...this.#tests].every(([rule, test]) => rule === scope || !test(key));
  }

  isSeed(key: UrlKey): boolean {
    return this.#seeds.has(key);
  }

  /** The `--omit` pattern that keeps a URL out of the sitemap. */
  omitting(key: UrlKey): string | undefined {
    return this.#omit.find((glob) => glob.matches(key))?.text;
  }
}
