import type { Address } from '../url/address.js';
import { looksLikeToken, nameAndValue, parametersOf, pathOf } from '../url/parameters.js';

const whole = (choices: string): RegExp => new RegExp(`^(?:${choices})$`, 'i');

const SESSION_WORDS = '(?:wp|user|do)?[-_]?(?:log|sign)[-_]?(?:in|out|on|off)';
const DESTRUCTIVE_WORDS =
  'delete|del|remove|destroy|edit|add[-_]?to[-_]?(?:cart|basket|bag|wishlist|compare)|add[-_]?(?:cart|basket)';
/** Each of these also names ordinary pages, so it counts only beside an id or as a command. */
const OTHER_WORDS =
  'add|buy[-_]?now|update|save|submit|purge|rollback|revert|restore|approve|reject|publish|unpublish|ban|(?:un)?lock|(?:new)?reply|' +
  '(?:up|down)?vote|(?:un)?subscribe|(?:un)?watch|(?:un)?like|(?:un)?follow|(?:un)?protect|cancel|clear|empty|reset|mark[-_]?(?:as[-_]?)?read';

const SESSION = whole(SESSION_WORDS);
const PLAIN_VERB = whole(`${SESSION_WORDS}|${DESTRUCTIVE_WORDS}`);
const VERB = whole(`${SESSION_WORDS}|${DESTRUCTIVE_WORDS}|${OTHER_WORDS}`);
/** In a path, these are as often nouns: /watch/123, /update/42, /vote/2024. */
const NOUN = whole('watch|update|vote|like|lock|reply|follow|ban|save|buy[-_]?now');
/** A quick test that spares most addresses all the others. */
const SUSPICIOUS = new RegExp(`\\?|/(?:${SESSION_WORDS}|${DESTRUCTIVE_WORDS}|${OTHER_WORDS})(?:[/.]|$)`, 'i');

const COMMAND_PARAMETER = whole('\\w*action|act|do|op|cmd|command|mode|task|func|function|_method');
const PAGE_PARAMETER = whole('page|main_page|route|r|q|p|view|module|controller');
const ACTING_PARAMETER = whole(
  `${SESSION_WORDS}|${DESTRUCTIVE_WORDS}|(?:delete|del|remove)[-_]?(?:id|item|product|post)|replytocom|reply[-_]?to|unsubscribe`,
);
const CSRF_PARAMETER = /csrf|xsrf|nonce$|^(_token|authenticity_token|sesskey|sectok|form_key|securitytoken)$/i;
const SCRIPT = /^(.+)\.(?:php\d?|aspx?|ashx|jsp|cgi|pl|cfm|do|action)$/i;
const ID = /^(?:\d+|(?=.*\d)[\da-f-]{24,})$/i;
/** Below such a folder a verb is a topic. */
const MANUAL = whole('docs?|documentation|manual|man|reference|ref|commands?|cli|functions?|guides?|tutorials?|howto');
const ARTICLES = whole('help|wiki|tags?|topics?|category|glossary|faq|kb|articles?');
const CART = whole('cart|basket|bag|wishlist');

/** Whether a short command such as `deleteItem`, `post_delete` or `user.logout` starts or ends with a verb. */
function isCommand(text: string, verb: RegExp): boolean {
  const words = text.split(/%2F|[-_./]|(?<=[a-z])(?=[A-Z])/);
  if (/^(view|show|list|display|get)$/i.test(words[0] ?? '')) return false;
  return verb.test(text) || (words.length <= 3 && (verb.test(words[0] ?? '') || verb.test(words.at(-1) ?? '')));
}

function parameterEvidence(parameter: string): string | undefined {
  const [name, value] = nameAndValue(parameter);
  if (CSRF_PARAMETER.test(name) || (name === 'token' && looksLikeToken(value.replace(/%.*|[-_]/g, '')))) {
    return `it carries a CSRF token, ${name}`;
  }
  const lastStep = value.split(/\/|%2F/).at(-1) ?? '';
  const acts =
    (ACTING_PARAMETER.test(name) && !/^(0|false|no)$/.test(value)) ||
    (name === 'add' && ID.test(value)) ||
    (COMMAND_PARAMETER.test(name) && isCommand(value, VERB)) ||
    (PAGE_PARAMETER.test(name) && (SESSION.test(lastStep) || (lastStep !== value && pathEvidence(`/${value}`, false))));
  return acts ? `it has the parameter ${parameter}` : undefined;
}

function pathEvidence(path: string, hasId: boolean): string | undefined {
  const segments = path.split('/').filter(Boolean);
  const last = segments.at(-1) ?? '';
  const inManual = segments.some((segment) => MANUAL.test(segment));
  const inArticles = inManual || segments.some((segment) => ARTICLES.test(segment));
  const script = SCRIPT.exec(last)?.[1];
  if (script && (hasId ? isCommand(script, PLAIN_VERB) || isVerb(script) : !inArticles && PLAIN_VERB.test(script))) {
    return `its script is ${last}`;
  }
  if (SESSION.test(last) && !inArticles) return `its path ends in ${last}`;
  const index = segments.findIndex((segment, at) => {
    if (CART.test(segments[at - 1] ?? '')) return VERB.test(segment);
    const isDatedArticle = /^\/(.*\/)?(19|20)\d\d\/\d\d(\/\d\d)?$/.test(`/${segments.slice(0, at).join('/')}`);
    const afterId = ID.test(segments[at - 1] ?? '') && !inManual && !isDatedArticle;
    const beforeId = at === segments.length - 1 ? hasId : ID.test(segments[at + 1] ?? '');
    return afterId ? VERB.test(segment) && segment !== 'watch' : beforeId && isVerb(segment);
  });
  return index < 0 ? undefined : `its path has the verb ${segments[index]} beside what it acts on`;
}

const isVerb = (word: string): boolean => VERB.test(word) && !NOUN.test(word);

/** Why a GET of this address might change something on the site, if it might. */
export function actionEvidence(address: Address): string | undefined {
  if (/Special(:|%3A)(UserLog(in|out)|CreateAccount)/i.test(address))
    return 'it is a wiki’s page for logging in or out';
  if (!SUSPICIOUS.test(address)) return undefined;
  const parameters = parametersOf(address);
  for (const parameter of parameters) {
    const evidence = parameterEvidence(parameter);
    if (evidence) return evidence;
  }
  const hasId = parameters
    .map(nameAndValue)
    .some(([name, value]) => /id$/i.test(name) || (ID.test(value) && !/^(page|v|version)$/.test(name)));
  return pathEvidence(pathOf(address), hasId);
}
