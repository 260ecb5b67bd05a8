import type { UrlKey } from '../url/key.js';
import { isSubject, pathSigns } from './path-signs.js';
import { querySigns } from './query-signs.js';
import { lastWordSlot, siblingsOf, textSlot } from './siblings.js';
import { TOKEN_HINT, tokenName } from './tokens.js';
import { isId, partsOf, type Sign, STATIC_FILE, type UrlParts } from './url-parts.js';
import { ASCII_VERBS, fold, isSession, verbOf } from './vocabulary.js';

/** What is known about a URL besides its spelling. `actionsAmong` works it out from a page's links. */
export interface ActionContext {
  /** The link's text. */
  text?: string;
  /** How many other titles the page's links have in this URL's last word position, under the same URL template. */
  siblings?: number;
  /** How many other texts the page has on links that differ from this one only in their ids. */
  textSiblings?: number;
  /** True when the page uses this URL's last word with several ids, as in /ideas/1/vote and /ideas/2/vote. */
  isRepeated?: boolean;
  /** A request with the user's cookie or password can do real harm, so weaker evidence is enough. */
  hasCredentials?: boolean;
}

/** A few ids with a different word each are a list of titles. */
const MIN_TITLES = 3;
const MIN_TITLES_WITH_CREDENTIALS = 8;
/** Without ids, only a list that is longer than a menu of commands is taken for titles. */
const MIN_SUBJECTS = 12;

// Verbs are looked for at the start of a word, which is quicker. Only the commonest also end one, as in userlogout.
const PRE_TEST = new RegExp(
  `[%:]|[-/_.+?&;=](?:${ASCII_VERBS}|[\\da-f]{32}=1)|action=|log[-_]?[io]|sign[-_]?[io]|delete|remove|edit|add|${TOKEN_HINT}`,
  'i',
);
/** MediaWiki translates both the namespace and the page's name. */
const SPECIAL_PAGE = /^(?:e?sp[eé][cz]\p{L}+|служебная|特別|特殊):(.+)/iu;

/** A quick test. When it is false, only the text of a link can make the URL an action. */
export const mayBeAction = (key: UrlKey): boolean => PRE_TEST.test(key);

/** True for a link text that could be a command. Static files are left out, since manuals link to them by verbs. */
const hasCommandText = (key: UrlKey, text = ''): boolean => !STATIC_FILE.test(key) && verbOf(text) !== undefined;

function isWikiSession({ file, parameters }: UrlParts): boolean {
  const names = [file, ...parameters.map(([, value]) => value)].map((name) => SPECIAL_PAGE.exec(name)?.[1]);
  return names.some((name) => name && (isSession(verbOf(name)?.kind) || fold(name) === 'createaccount'));
}

function counts({ strength, word }: Sign, url: UrlParts, context: ActionContext): boolean {
  if (strength === 'certain') return true;
  const { text = '', siblings = 0, isRepeated = false, hasCredentials } = context;
  const slot = lastWordSlot(url);
  const isLastWord = slot.word === word;
  const minTitles = hasCredentials ? MIN_TITLES_WITH_CREDENTIALS : MIN_TITLES;
  if (isLastWord && (slot.id ? siblings >= minTitles : siblings >= MIN_SUBJECTS && !hasCredentials)) return false;
  if (strength === 'likely' || hasCredentials || (isLastWord && isRepeated)) return true;
  const label = verbOf(text);
  return !label?.object && (label?.kind === 'delete' || label?.kind === 'edit');
}

/** True when the link's text alone shows an action, as "Log out" does on /index.php?p=7. */
function saysAction(
  url: UrlParts,
  { text = '', textSiblings = 0, siblings = 0, hasCredentials }: ActionContext,
): boolean {
  const verb = verbOf(text);
  if (!verb || url.isStatic || textSiblings >= (hasCredentials ? MIN_TITLES_WITH_CREDENTIALS : MIN_TITLES))
    return false;
  // A URL that spells the text has been judged by its own words.
  if ([...url.segments, ...url.parameters.flat()].some((word) => fold(word) === fold(text))) return false;
  if (isSubject(url.segments.slice(0, -1)) && url.parameters.length === 0) return false;
  if (verb.kind === 'logout') return hasCredentials === true || siblings < MIN_SUBJECTS;
  if (url.parameters.length === 0 && !url.segments.some(isId)) return false;
  if (hasCredentials) return verb.kind !== 'ambiguous' && verb.kind !== 'login';
  return verb.kind === 'cart' || (verb.kind === 'delete' && !verb.object);
}

/** Why a GET of this URL might change something on the site, as a clause. It is undefined for an ordinary URL. */
export function actionEvidence(key: UrlKey, context: ActionContext = {}): string | undefined {
  if (!mayBeAction(key) && !hasCommandText(key, context.text)) return undefined;
  const url = partsOf(key);
  const token = tokenName(url);
  if (token) return `it carries the CSRF token ${token}`;
  if (isWikiSession(url)) return 'it is a wiki’s page for logging in or out';
  const { text = '', hasCredentials = false } = context;
  const signs = [...querySigns(url, hasCredentials), ...pathSigns(url, hasCredentials)];
  const sign = signs.find((each) => counts(each, url, context));
  return sign?.evidence ?? (saysAction(url, context) ? `its link says "${text.trim()}"` : undefined);
}

interface Link {
  key: UrlKey;
  text: string;
}

function contextsOf(links: readonly Link[]): ActionContext[] {
  const urls = links.map(({ key }) => partsOf(key));
  const byText = siblingsOf(urls.map((url, index) => textSlot(url, links[index].text)));
  return siblingsOf(urls.map(lastWordSlot)).map(({ count, isRepeated }, index) => ({
    siblings: count,
    isRepeated,
    textSiblings: byText[index].count,
  }));
}

/** Finds the actions among all the links of one page, with the evidence for each. */
export function actionsAmong(links: readonly Link[], hasCredentials: boolean): Map<UrlKey, string> {
  const actions = new Map<UrlKey, string>();
  let contexts: ActionContext[] | undefined;
  const evidence = links.map(({ key, text }, index) => {
    // Comparing a page's links is slow, so it is done only when the worst context and the best one disagree.
    if (!actionEvidence(key, { text, hasCredentials, isRepeated: true })) return undefined;
    const certain = actionEvidence(key, { text, hasCredentials, siblings: Infinity, textSiblings: Infinity });
    if (certain) return certain;
    contexts ??= contextsOf(links);
    return actionEvidence(key, { text, hasCredentials, ...contexts[index] });
  });
  for (const [index, clause] of evidence.entries()) if (clause) actions.set(links[index].key, clause);
  if (actions.size === 0) return actions;
  // An "Add to cart" link that leads where the product's name does is a link to the product's page.
  for (const [index, { key, text }] of links.entries())
    if (!evidence[index] && /\p{L}/u.test(text)) actions.delete(key);
  return actions;
}
