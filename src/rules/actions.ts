import type { UrlKey } from '../url/key.js';
import { nameAndValue, parametersOf, pathOf } from '../url/parameters.js';

const whole = (choices: string): RegExp => new RegExp(`^(?:${choices})$`, 'i');

const SESSION_WORDS = '(?:wp|user|do)?[-_]?(?:log|sign)[-_]?(?:in|out|on|off)';
const CART_WORDS = 'add[-_]?(?:to[-_]?)?(?:cart|basket|bag|wishlist|compare)|buy[-_]?now';
const DESTRUCTIVE_WORDS = `delete|remove|destroy|edit|${CART_WORDS}`;
const THINGS = 'item|post|user|comment|entry|product|file|page|record|row|message|topic|thread|account|photo|image';
/** Each of these also names ordinary pages, so it counts only beside an id or as a command. */
const OTHER_WORDS =
  'add|del|trash|purge|rollback|revert|restore|approve|reject|(?:un)?publish|(?:un)?subscribe|(?:un)?protect|cancel|' +
  'clear|empty|reset|(?:up|down)vote|un(?:watch|like|follow|lock)|newreply|mark[-_]?(?:as[-_]?)?read';
/** And these are as often nouns, as in /watch/123 and /2020/vote, so they count only as a whole command. */
const NOUN_WORDS = 'update|save|submit|vote|reply|like|follow|lock|ban|buy';

const SESSION = whole(SESSION_WORDS);
/** Alone, or joined to what it acts on, as in deleteuser and delete-post. */
const PLAIN_VERB = whole(`${SESSION_WORDS}|(?:${DESTRUCTIVE_WORDS})(?:[-_]?(?:${THINGS})s?)?`);
const VERB = whole(`${SESSION_WORDS}|(?:${DESTRUCTIVE_WORDS}|${OTHER_WORDS})(?:[-_]?(?:${THINGS})s?)?`);
const NOUN = whole(NOUN_WORDS);
/** A quick test that spares most addresses all the others. */
const SUSPICIOUS = new RegExp(
  `\\?|Special:|/(?:${SESSION_WORDS}|${DESTRUCTIVE_WORDS}|${OTHER_WORDS}|${NOUN_WORDS})(?:[-_]?(?:${THINGS})s?)?(?:[/.]|$)`,
  'i',
);

const COMMAND_PARAMETER = whole(
  '(?:ve|fuse|sub|\\w+[-_])?action|act|do|op|cmd|command|mode|task|func|function|_?method',
);
const PAGE_PARAMETER = whole('page|main_page|route|r|q|p|view|module|controller');
/** What these hold is a topic, whatever the word. */
const TOPIC_PARAMETER = whole('title|name|tag|topic|word|term|q|s|query|search|keywords?|slug|id');
const ACTING_PARAMETER = whole(`(?:delete|del|remove)[-_]?id|replytocom|reply[-_]?to|unsubscribe`);
const CSRF_PARAMETER =
  /csrf|xsrf|(^|[-_]|wp)nonce$|^(_token|authenticity_token|sesskey|sectok|form_key|securitytoken)$/i;
const TOKEN = /^(?=.*\d)(?=.*[a-z])[\w%+-]{20,}$/i;
const SCRIPT = /\.(?:php\d?|aspx?|ashx|jsp|cgi|pl|cfm|do|action)$/i;
const EXTENSION = /\.[a-z]\w{1,5}$/i;
const ID = /^(?:\d+|(?=.*\d)[\da-f-]{24,})$/i;
const ENDS_IN_DATE = /(^|\/)(19|20)\d\d(\/\d\d){0,2}$/;
/** Below such a folder a verb is a topic. */
const MANUAL = whole('docs?|documentation|manual|man|reference|ref|commands?|cli|functions?|guides?|tutorials?|howto');
const ARTICLES = whole('help|wiki|tags?|topics?|category|glossary|faq|kb|articles?');
const CART = whole('cart|basket|bag|wishlist');

/** Whether a short command, such as `deleteItem`, `post_delete` or `user.logout`, has a verb among its words. */
function hasVerb(command: string, verb: RegExp): boolean {
  const words = command.split(/%2F|[-_./]|(?<=[a-z])(?=[A-Z])/);
  if (/^(view|show|list|display|get|how)$/i.test(words[0] ?? '')) return false;
  return verb.test(command) || (words.length <= 3 && words.some((word) => verb.test(word)));
}

function isActingParameter(name: string, value: string, hasId: boolean): boolean {
  if (PLAIN_VERB.test(name) || ACTING_PARAMETER.test(name)) return !/^(0|false|no)$/.test(value);
  if (name === 'add' || name === 'del') return ID.test(value);
  if (COMMAND_PARAMETER.test(name)) return hasVerb(value, VERB) || NOUN.test(value);
  if (hasId && PLAIN_VERB.test(value) && !TOPIC_PARAMETER.test(name)) return true;
  // A front controller takes a whole path here.
  const path = value.replaceAll('%2F', '/');
  return (
    PAGE_PARAMETER.test(name) &&
    (SESSION.test(path) || (path.includes('/') && pathEvidence(`/${path}`, [], hasId) !== undefined))
  );
}

/** Whether the verb at `index` stands beside what it acts on. */
function actsOnSomething(segments: string[], index: number, hasId: boolean): boolean {
  const [before = '', segment = '', after] = [segments[index - 1], segments[index], segments[index + 1]];
  if (CART.test(before)) return VERB.test(segment) || NOUN.test(segment);
  const isEdition = segments.some((one) => MANUAL.test(one)) || ENDS_IN_DATE.test(segments.slice(0, index).join('/'));
  if (ID.test(before) && !isEdition) return VERB.test(segment) || NOUN.test(segment);
  if (after === undefined) return hasId && VERB.test(segment);
  return SESSION.test(segment)
    ? index === segments.length - 2 && /^[\da-f]{4,}$/i.test(after)
    : VERB.test(segment) && ID.test(after);
}

function pathEvidence(path: string, parameters: string[], hasId: boolean): string | undefined {
  const file = path.split('/').findLast(Boolean) ?? '';
  const segments = path.replace(EXTENSION, '').split('/').filter(Boolean);
  const name = segments.at(-1) ?? '';
  const isTopic = segments.some((segment) => MANUAL.test(segment) || ARTICLES.test(segment));
  if (SCRIPT.test(file)) {
    const isManual = segments.some((segment) => MANUAL.test(segment));
    const acts = parameters.length ? hasVerb(name, PLAIN_VERB) : !isManual && PLAIN_VERB.test(name);
    if (acts) return `its script is ${file}`;
  }
  // As a file, a page about logging in is an ordinary page.
  if (SESSION.test(name) && !isTopic && (name === file || /out|off/i.test(name))) return `its path ends in ${file}`;
  const verb = segments.find((_, index) => actsOnSomething(segments, index, hasId));
  return verb && `its path has the verb ${verb} beside what it acts on`;
}

/** Why a GET of this address might change something on the site, if it might. */
export function actionEvidence(key: UrlKey): string | undefined {
  if (!SUSPICIOUS.test(key)) return undefined;
  if (/Special(:|%3A)(UserLog(in|out)|CreateAccount)/i.test(key)) return 'it is a wiki’s page for logging in or out';
  const parameters = parametersOf(key);
  const pairs = parameters.map(nameAndValue);
  const hasId = pairs.some(
    ([name, value]) => /id$/i.test(name) || (ID.test(value) && !/^(page|v|version)$/.test(name)),
  );
  for (const [index, [name, value]] of pairs.entries()) {
    if (CSRF_PARAMETER.test(name) || (name === 'token' && TOKEN.test(value)))
      return `it carries the CSRF token ${name}`;
    if (isActingParameter(name, value, hasId)) return `it has the parameter ${parameters[index]}`;
  }
  return pathEvidence(pathOf(key), parameters, hasId);
}
