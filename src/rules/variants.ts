import type { UrlKey } from '../url/key.js';
import { nameAndValue, parametersOf, pathOf } from '../url/parameters.js';

const INDEX_FILE = /\/(?:index|default)\.(?:s?html?|xhtml|php\d?|aspx?|jsp|cfm|cgi|pl)$/;

/** What an address and its variants have in common: the path without case, index file or spare slashes. */
export function stemOf(key: UrlKey): string {
  return pathOf(key).toLowerCase().replace(INDEX_FILE, '').split('/').filter(Boolean).join('/');
}

/** An address's parameters, without case or order. */
export function parameterSet(key: UrlKey): string[] {
  return [...new Set(parametersOf(key.toLowerCase()))].sort();
}

/** The path and the parameter names: what two pages of one kind share. */
export function formOf(key: UrlKey): string {
  const names = parametersOf(key).map((parameter) => nameAndValue(parameter)[0]);
  return `${pathOf(key)}?${[...new Set(names)].sort().join('&')}`;
}

const capitals = (key: UrlKey): number => key.replace(/[^A-Z]/g, '').length;

/** Sorts the plainest address first. */
export function byPlainness(a: UrlKey, b: UrlKey): number {
  return (
    parametersOf(a).length - parametersOf(b).length ||
    a.length - b.length ||
    capitals(a) - capitals(b) ||
    (a < b ? -1 : 1)
  );
}
