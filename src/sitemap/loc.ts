import { escapeIllegal } from '../url/escapes.js';

const ORIGIN_AND_REST = /^(https?:\/\/[^/?#\\\s]+)([/?][^#]*)?(?:#(.*))?$/is;
// These two recognise a URL that is already legal, without parsing it: its host is in lower case, its port is not
// a default one, its characters are all allowed, and no segment starts with a dot.
const NORMAL_ORIGIN = /^https?:\/\/(?:[a-z\d-]+\.)*[a-z][a-z\d-]*(?::(?!80\/|443\/)[1-9]\d{0,3})?\//;
const NEEDS_NORMALISING = /[^\w\-.~!$&'()*+,;=:@/?%]|%(?![\da-f]{2})|\/(?:\.|%2e)/i;

/**
 * An absolute http(s) URL as a sitemap must spell it: illegal characters are percent-encoded, and existing
 * escapes stay as they are. Undefined for anything else, and for a URL with credentials.
 * `knownRoot` is the `rootOf` an earlier result. Passing it saves checking the origin again.
 */
export function legalUrl(url: unknown, knownRoot?: string): string | undefined {
  if (typeof url !== 'string') return undefined;
  if (((knownRoot && url.startsWith(knownRoot)) || NORMAL_ORIGIN.test(url)) && !NEEDS_NORMALISING.test(url)) return url;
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
