import { createRequire } from 'node:module';
import { normaliseEscapes } from '../url/escapes.js';
import { type RobotsRule, readGroups } from './groups.js';

interface Matcher {
  getMatchingLineNumber(url: string): number;
}

const MAX_CRAWL_DELAY_SECONDS = 86_400;

/** Paths are handed to robots-parser as the query of this URL, where parsing changes nothing about them. */
const CARRIER = 'http://site.invalid/?';

/** One spelling for a path and for the literal parts of a rule, in characters that robots-parser leaves alone. */
const literal = (text: string): string =>
  normaliseEscapes(text).replaceAll("'", '%27').replaceAll('*', '%2A').replaceAll('$', '%24');

const piecesOf = (pattern: string): string[] => pattern.replace(/\$$/, '').split(/\*+/).map(literal);

/** The name by which robots.txt would address a user agent. */
function productToken(userAgent: string): string {
  return (/compatible; *([\w-]+)/.exec(userAgent)?.[1] ?? /^[\w-]*/.exec(userAgent)?.[0] ?? '').toLowerCase();
}

const KEY_LENGTH = 6;

/** Tells whether a path holds any of many texts, in a time that hardly depends on how many. */
class Clues {
  readonly #short = new Set<string>();
  readonly #byEnding = new Map<string, string[]>();

  constructor(texts: string[]) {
    for (const text of new Set(texts)) {
      const key = text.slice(-KEY_LENGTH);
      if (text.length < KEY_LENGTH) this.#short.add(text);
      else if (this.#byEnding.has(key)) this.#byEnding.get(key)?.push(text);
      else this.#byEnding.set(key, [text]);
    }
  }

  areIn(path: string): boolean {
    for (const text of this.#short) if (path.includes(text)) return true;
    for (let end = KEY_LENGTH; end <= path.length; end++) {
      if (this.#byEnding.get(path.slice(end - KEY_LENGTH, end))?.some((text) => path.endsWith(text, end))) return true;
    }
    return false;
  }
}

/** The rules of one robots.txt, as they apply to us. */
export class Robots {
  readonly sitemaps: string[];
  /** 0 when none is asked for. */
  readonly crawlDelaySeconds: number;
  readonly #rules: RobotsRule[];
  /** The longest literal part of each Disallow. A path with none of them needs no matching. */
  readonly #clues: Clues;
  #matcher?: Matcher;

  constructor(text: string, userAgent: string) {
    const {
      rules,
      crawlDelay = 0,
      sitemaps,
    } = readGroups(text, [productToken(userAgent), 'sitewalk', '*'].filter(Boolean));
    this.sitemaps = sitemaps;
    this.crawlDelaySeconds =
      crawlDelay > 0 && Number.isFinite(crawlDelay) ? Math.min(crawlDelay, MAX_CRAWL_DELAY_SECONDS) : 0;
    this.#rules = rules;
    const longest = (rule: RobotsRule): string =>
      piecesOf(rule.pattern).reduce((a, b) => (b.length > a.length ? b : a));
    this.#clues = new Clues(rules.filter((rule) => !rule.allow).map(longest));
  }

  /** The rule that forbids a path and query, if one does. */
  forbids(target: string): RobotsRule | undefined {
    if (this.#rules.length === 0 || target === '/robots.txt') return undefined;
    const path = literal(target);
    if (!this.#clues.areIn(path)) return undefined;
    this.#matcher ??= this.#compile();
    const rule = this.#rules[this.#matcher.getMatchingLineNumber(CARRIER + path) - 2];
    return rule?.allow ? undefined : rule;
  }

  #compile(): Matcher {
    const lines = this.#rules.map(
      ({ allow, pattern }) =>
        `${allow ? 'allow' : 'disallow'}: /?${piecesOf(pattern).join('*')}${pattern.endsWith('$') ? '$' : ''}`,
    );
    // Its type declarations do not compile under Node's module resolution.
    const parse: (url: string, text: string) => Matcher = createRequire(import.meta.url)('robots-parser');
    return parse(CARRIER, ['user-agent: *', ...lines].join('\n'));
  }
}
