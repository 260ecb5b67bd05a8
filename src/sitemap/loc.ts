import { escapeIllegal } from '../url/escapes.js';

const ORIGIN_AND_REST = /^(https?:\/\/[^/?#\\\s]+)([/?][^#]*)?(?:#(.*))?$/is;
// A lower-case host with no port or a usual one, then only legal characters, and no segment that starts with a dot.
const PLAIN_START = /^https?:\/\/(?:[a-z\d-]+\.)*[a-z][a-z\d-]*(?::(?!80\/|443\/)[1-9]\d{0,3})?\//;
const NEEDS_WORK = /[^\w\-.~!$&'()*+,;=:@/?%]|%(?![\da-f]{2})|\/(?:\.|%2e)/i;

/**
 * An absolute http(s) URL as a sitemap must spell it: illegal characters are percent-encoded, and existing
 * escapes stay as they are. Undefined for anything else, and for a URL with credentials.
 * `knownRoot` is an origin and a slash that the caller has had from here before; it only saves time.
 */
export function legalUrl(url: unknown, knownRoot?: string): string | undefined {
  if (typeof url !== 'string') return undefined;
  if (((knownRoot && url.startsWith(knownRoot)) || PLAIN_START.test(url)) && !NEEDS_WORK.test(url)) return url;
  const [, origin, rest = '', fragment] = ORIGIN_AND_REST.exec(url.trim()) ?? [];
  if (origin === undefined || origin.includes('@')) return undefined;
  const href = URL.parse(origin + escapeIllegal(rest))?.href;
  return href && fragment ? `${href}#${escapeIllegal(fragment)}` : href;
}

/** The origin of a legal URL, with its slash. */
export const rootOf = (url: string): string => url.slice(0, url.indexOf('/', 'https://'.length) + 1);

export const isWebUrl = (location: string): boolean => /^https?:\/\//i.test(location);

export const URL_ADVICE = 'give a full http or https URL without credentials';

/** Whether a value in a list of pages is a URL or a root-relative path, on one line. */
export const isListable = (value: string): boolean => /^(?:https?:\/\/[^/\s]|\/(?!\/))[^\t\r\n]*$/i.test(value);
