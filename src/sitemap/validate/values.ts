import { MAX_URL_LENGTH } from '../../url/escapes.js';
import { counted, grouped } from '../../words.js';
import { isHreflang, isLongerThan } from '../entry.js';
import { isWebUrl, legalUrl } from '../loc.js';
import { DATE_ADVICE, isPortableDate, isSchemaDate, isShortDate, MIN_URL_LENGTH, quoted } from '../protocol.js';
import { error, type Violation, warning } from './problems.js';

/** Checks the text of an element or attribute. The message refers to it as `name`. */
export type ValueRule = (text: string, name: string) => Violation | undefined;

/** XML's white space is narrower than JavaScript's: a no-break space is part of a value. */
export function trimmed(text: string): string {
  let start = 0;
  let end = text.length;
  while (start < end && text.charCodeAt(start) <= 32) start++;
  while (end > start && text.charCodeAt(end - 1) <= 32) end--;
  return text.slice(start, end);
}

const invalid = (name: string, text: string, advice: string) => error('value', `${name} is ${quoted(text)}; ${advice}`);

export const anyText: ValueRule = () => undefined;

export const filled =
  (rule: ValueRule): ValueRule =>
  (text, name) =>
    trimmed(text) === '' ? error('value', `${name} is empty; fill it in`) : rule(text, name);

export const matching =
  (pattern: RegExp, advice: string): ValueRule =>
  (text, name) =>
    pattern.test(text) ? undefined : invalid(name, text, advice);

export const oneOf = (...values: readonly string[]): ValueRule =>
  matching(new RegExp(`^(?:${values.join('|')})$`), `use one of ${values.join(', ')}`);

export const textUpTo =
  (characters: number): ValueRule =>
  (text, name) =>
    isLongerThan(text, characters)
      ? error('value', `${name} is over ${counted(characters, 'character')}; shorten it`)
      : undefined;

/** libxml2 rejects a number with more digits than this. */
const MAX_DIGITS = 24;

function numberRule(shape: RegExp, kind: string, min: number, max: number): ValueRule {
  const advice = `use ${kind} from ${min} ${Number.isFinite(max) ? `to ${grouped(max)}` : 'up'}`;
  return (text, name) => {
    const digits = trimmed(text);
    const value = Number(digits);
    // Number() rounds 1.00000000000000001 down to the limit.
    const isOver = value > max || (Number.parseInt(digits, 10) === max && /\.0*[1-9]/.test(digits));
    return digits.length <= MAX_DIGITS && shape.test(digits) && value >= min && !isOver
      ? undefined
      : invalid(name, text, advice);
  };
}

export const decimal = (min: number, max: number) =>
  numberRule(/^[+-]?(?:\d+(?:\.\d*)?|\.\d+)$/, 'a decimal number', min, max);
export const integer = (min: number, max = Number.POSITIVE_INFINITY) =>
  numberRule(/^[+-]?\d+$/, 'a whole number', min, max);

export const date: ValueRule = (text, name) => {
  const value = trimmed(text);
  if (isPortableDate(value)) return undefined;
  if (isShortDate(value))
    return warning(
      'date',
      `${name} is ${quoted(text)}, which engines read but the schema does not take; ${DATE_ADVICE}`,
    );
  if (!isSchemaDate(value)) return error('date', `${name} is ${quoted(text)}; ${DATE_ADVICE}`);
  return warning('date', `${name} is ${quoted(text)}, but a time needs a zone and a bare day has none; ${DATE_ADVICE}`);
};

export const hreflang: ValueRule = (text, name) => {
  if (isHreflang(trimmed(text))) return undefined;
  const isLanguageTag = /^[a-z]{1,8}(?:-[a-z\d]{1,8})*$/i.test(trimmed(text));
  const message = `${name} is ${quoted(text)}, which search engines do not know; use a code such as en, en-GB or x-default`;
  return (isLanguageTag ? warning : error)('value', message);
};

const ORIGIN = /^[a-z][a-z\d+.-]*:\/\/(?:[^/?#@[\]]*@)?(?:\[[\da-f:.]+\]|[^/?#:@[\]]+)(?::\d+)?(?=[/?#]|$)/i;
const BREAKS_A_URI = /[[\]\s]|%(?![\da-f]{2})|#.*#/i;
const NEEDS_ENCODING = /[^!-~]|["<>\\^`{|}]/;

/** Accepts an absolute URL of any scheme, since an app's deep link has its own. */
export const anyUrl: ValueRule = (text, name) => {
  const url = trimmed(text);
  if (legalUrl(url) === url && !url.includes('#')) return undefined;
  const origin = ORIGIN.exec(url)?.[0];
  if (!origin || !URL.canParse(url) || /%(?![\da-f]{2})/i.test(origin)) {
    return error('url', `${name} is ${quoted(url)}; give a full URL, with its scheme and host`);
  }
  const illegal = BREAKS_A_URI.exec(url.slice(origin.length))?.[0];
  const unsafe = illegal ?? NEEDS_ENCODING.exec(url)?.[0];
  if (unsafe === undefined) return undefined;
  return (illegal ? error : warning)('url', `${name} is ${quoted(url)}; percent-encode the ${quoted(unsafe[0])}`);
};

export const webUrl: ValueRule = (text, name) =>
  isWebUrl(trimmed(text))
    ? anyUrl(text, name)
    : error('url', `${name} is ${quoted(text)}; give a full http or https URL`);

/** Checks the `<loc>` of a page or of a sitemap. */
export const locUrl: ValueRule = (text, name) => {
  const url = trimmed(text);
  if (url.length > MAX_URL_LENGTH) {
    return error('url', `${name} is over ${counted(MAX_URL_LENGTH, 'character')}; shorten it or leave it out`);
  }
  const violation = webUrl(url, name);
  if (violation?.severity === 'error') return violation;
  if (!isLongerThan(url, MIN_URL_LENGTH - 1)) {
    return error('url', `${name} is ${quoted(url)}; the schema asks for at least ${MIN_URL_LENGTH} characters`);
  }
  if (violation || !url.includes('#')) return violation;
  return warning('url', `${name} is ${quoted(url)}; remove the fragment, which search engines ignore`);
};
