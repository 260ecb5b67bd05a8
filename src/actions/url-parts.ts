import { unescape as decode } from 'node:querystring';
import { nameAndValue, parametersOf, pathOf } from '../url/parameters.js';
import { isObject } from './vocabulary.js';

/** A URL in decoded pieces. */
export interface UrlParts {
  /** The last one has no extension. */
  segments: string[];
  /** The last segment with its extension. */
  file: string;
  isScript: boolean;
  isStatic: boolean;
  /** Parameters that only choose a language, a version or a page of a list are left out. */
  parameters: [name: string, value: string][];
  /** True when a parameter identifies a record. */
  hasId: boolean;
}

/** A `likely` sign counts unless its word is a title. A `weak` one needs support from the context. */
export type Strength = 'certain' | 'likely' | 'weak';

/** One piece of evidence that a URL is an action. */
export interface Sign {
  strength: Strength;
  word: string;
  evidence: string;
}

const SCRIPT = /\.(?:php\d?|aspx?|ashx|jsp|cgi|pl|cfm|do|action)$/i;
export const STATIC_FILE = /\.(?:[sx]?html?|pdf|txt|css|js|png|jpe?g|gif|svg|webp)$/i;
const VIEW_PARAMETER = /^(?:(?:lang|language|locale|hl|v|version)=|page=\d+$)/i;

/** True for a number, a hash or a UUID. */
export const isId = (text = ''): boolean => /^(?:\d+|(?=.*\d)(?:[\da-f]{10,}|[\da-f-]{24,}))$/i.test(text);

const decoded = (text: string): string => decode(text.replaceAll('+', ' '));

export function partsOf(key: string): UrlParts {
  const segments = pathOf(key)
    .replace(/^https?:\/\/[^/]*/, '')
    .split('/')
    .filter(Boolean)
    .map(decoded);
  const file = segments.pop() ?? '';
  if (file) segments.push(file.replace(/\.[a-z]\w{1,5}$/i, ''));
  const parameters = parametersOf(key)
    .filter((parameter) => parameter && !VIEW_PARAMETER.test(parameter))
    .map(nameAndValue)
    .map(([name, value]): [string, string] => [decoded(name), decoded(value)]);
  const hasId = parameters.some(
    ([name, value]) => /id$/i.test(name) || (isId(value) && (name.length <= 2 || isObject(name))),
  );
  return { segments, file, isScript: SCRIPT.test(file), isStatic: STATIC_FILE.test(file), parameters, hasId };
}
