import type { Address } from '../url/address.js';
import { nameAndValue, parametersOf, pathOf } from '../url/parameters.js';

const INDEX_FILE = /\/(?:index|default)\.(?:s?html?|xhtml|php\d?|aspx?|jsp|cfm|cgi|pl)$/;

/** What an address and its variants have in common: the path without case, index file or spare slashes. */
export function stemOf(address: Address): string {
  return pathOf(address).toLowerCase().replace(INDEX_FILE, '').split('/').filter(Boolean).join('/');
}

/** An address's parameters, without case or order. */
export function parameterSet(address: Address): string[] {
  return [...new Set(parametersOf(address.toLowerCase()))].sort();
}

/** The path and the parameter names: what two pages of one kind share. */
export function formOf(address: Address): string {
  const names = parametersOf(address).map((parameter) => nameAndValue(parameter)[0]);
  return `${pathOf(address)}?${[...new Set(names)].sort().join('&')}`;
}

const capitals = (address: Address): number => address.replace(/[^A-Z]/g, '').length;

/** Sorts the plainest address first. */
export function byPlainness(a: Address, b: Address): number {
  return (
    parametersOf(a).length - parametersOf(b).length ||
    a.length - b.length ||
    capitals(a) - capitals(b) ||
    (a < b ? -1 : 1)
  );
}
