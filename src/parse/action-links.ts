import { actionEvidence, actionsAmong, mayBeAction } from '../actions/evidence.js';
import { STATIC_FILE } from '../actions/url-parts.js';
import { verbOf } from '../actions/vocabulary.js';
import { detached, isOnSite, type UrlKey } from '../url/key.js';
import { LINK } from './extract/link.js';
import type { Markup, PlacedLink } from './html/markup.js';
import type { PageLinks } from './links.js';
import { mix } from './text/words.js';

const MAX_REMEMBERED = 20_000;
const [ZERO, NINE] = [48, 57];

/** Most links stand on many pages of a site, so each answer is worked out once. */
function remembered<Text extends string>(test: (text: Text) => boolean): (text: Text) => boolean {
  const answers = new Map<string, boolean>();
  return (text) => {
    let answer = answers.get(text);
    if (answer === undefined) {
      if (answers.size >= MAX_REMEMBERED) answers.clear();
      answer = test(text);
      answers.set(detached(text), answer);
    }
    return answer;
  };
}

/** The hashes of hrefs that name a harmless file. A Map of strings would cost a tenth of a crawl. */
const plainFiles = new Int32Array(1 << 16);

/**
 * Whether an href names a static file and has no word of an action. Hrefs that differ only in digits, or in how far
 * up they start, are one case.
 */
function isPlainFile(href: string): boolean {
  let hash = 1;
  let index = 0;
  while (href.startsWith('../', index)) index += 3;
  for (; index < href.length; index++) {
    const code = href.charCodeAt(index);
    hash = mix(hash, code >= ZERO && code <= NINE ? ZERO : code);
  }
  if (plainFiles[hash >>> 16] === hash) return true;
  if (!STATIC_FILE.test(href) || mayBeAction(`/${href}` as UrlKey)) return false;
  plainFiles[hash >>> 16] = hash;
  return true;
}

/** Adds a page's links, with those that the action rule finds among them as action links. */
export class ActionLinks {
  readonly #hasCredentials: boolean;
  readonly #isCommand = remembered((text) => verbOf(text) !== undefined);
  readonly #isDoubtful = remembered(
    (key: UrlKey) => actionEvidence(key, { hasCredentials: this.#hasCredentials, isRepeated: true }) !== undefined,
  );

  constructor(hasCredentials: boolean) {
    this.#hasCredentials = hasCredentials;
  }

  add(markup: Markup, links: PageLinks): void {
    let hasDoubt = false;
    for (const placed of markup.links.values()) {
      const key = links.add(placed.link.target, placed.link.kind);
      hasDoubt ||= key !== undefined && this.#raisesDoubt(markup, placed, key);
    }
    if (hasDoubt) this.#judge(markup, links);
  }

  #raisesDoubt(markup: Markup, placed: PlacedLink, key: UrlKey): boolean {
    if (isPlainFile(placed.link.target) || !isOnSite(key)) return false;
    return this.#isDoubtful(key) || (!STATIC_FILE.test(key) && this.#isCommand(markup.linkText(placed)));
  }

  #judge(markup: Markup, links: PageLinks): void {
    const texts = [...markup.links.values()].flatMap((placed) => {
      const key = links.key(placed.link.target);
      return key && isOnSite(key) ? [{ key, text: markup.linkText(placed) }] : [];
    });
    const actions = actionsAmong(texts, this.#hasCredentials);
    const { found } = links;
    for (const kind of [LINK.plain, LINK.nofollow]) found[kind] = found[kind].filter((key) => !actions.has(key));
    for (const key of actions.keys()) found[LINK.action].push(key);
  }

  /** For a link that has nothing around it, such as a refresh or an alternate. */
  addBare(key: UrlKey, links: PageLinks): void {
    const isAction = this.#isDoubtful(key) && actionEvidence(key, { hasCredentials: this.#hasCredentials });
    links.found[isAction ? LINK.action : LINK.plain].push(key);
  }
}
