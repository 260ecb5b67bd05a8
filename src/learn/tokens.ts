import { type FetchRecord, linkId, linkKind, packLink, type UrlId } from '../store/fetch-record.js';
import type { UrlTable } from '../store/url-table.js';
import { asKey, isOnSite, type KeyList, keysOf, listOf, type UrlKey } from '../url/key.js';
import { nameAndValue, namePattern, parametersOf, pathOf } from '../url/parameters.js';

/** Too long and mixed to be a word, or a number as long as a Unix time. */
const OPAQUE = /(?=[a-z]*\d)[a-z\d]{12,}|\d{9,}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i;
/** These are tried even where every visitor gets the same value, as one session may serve a whole address. */
const SESSION_NAME = /^\?(\w*sess(ion)?(_?(id|key))?|(\w+[_-]|xtc|mod)?sid|s)$/i;

/** A place in a URL that may hold a token: `?name`, `;name`, or a segment's number and the text around its value. */
export interface Slot {
  name: string;
  value: string;
  /** The URL without it. */
  without: UrlKey;
}

export const isOpaque = (text: string): boolean => OPAQUE.test(text);
export const isSessionSlot = ({ name, value }: Slot): boolean => SESSION_NAME.test(name) && value.length >= 20;

export function slotsOf(key: UrlKey): Slot[] {
  const path = pathOf(key);
  const query = key.slice(path.length);
  const parameters = parametersOf(key);
  const inQuery = parameters.map((parameter, index): Slot => {
    const [name, value] = nameAndValue(parameter);
    const rest = parameters.toSpliced(index, 1).join(query.includes('&') ? '&' : ';');
    return { name: `?${name}`, value, without: asKey(rest ? `${path}?${rest}` : path) };
  });
  const pieces = path.split(/(?=[/;])/);
  const inPath = pieces.flatMap((piece, index): Slot[] => {
    const value = OPAQUE.exec(piece)?.[0];
    if (value === undefined) return [];
    const name = piece.startsWith(';') ? nameAndValue(piece)[0] : `${index}${piece.replace(value, '*')}`;
    return [{ name, value, without: asKey((pieces.toSpliced(index, 1).join('') || '/') + query) }];
  });
  return [...inQuery, ...inPath];
}

/** Session ids and cache busters that experiments have found. They are taken out of every link from then on. */
export class Tokens {
  /** For each slot, the paths on which it holds a token, or true for all. */
  readonly #found = new Map<string, Set<string> | true>();
  readonly #urlTable: UrlTable;
  readonly #kept: RegExp;

  constructor(urlTable: UrlTable, keptParameters: readonly string[]) {
    this.#urlTable = urlTable;
    this.#kept = namePattern(keptParameters);
  }

  /** As a user would name them. */
  get names(): string[] {
    return [...this.#found.keys()].map((name) => name.replace(/^[?;\d]+/, ''));
  }

  /** Whether `--keep-param` names it. */
  isKept(parameter: string): boolean {
    return this.#kept.test(parameter.replace(/^\?|%5B.*/g, ''));
  }

  /** A token that a second script has too is the whole site's. Another script may use the name for something else. */
  add({ name, value, without }: Slot, isSiteWide: boolean): void {
    const paths = this.#found.get(name) ?? new Set<string>();
    if (paths === true) return;
    paths.add(pathOf(without));
    this.#found.set(name, (isSiteWide || paths.size > 1) && isOpaque(value) ? true : paths);
  }

  strip(key: UrlKey): UrlKey {
    if (this.#found.size === 0 || !isOnSite(key)) return key;
    const token = slotsOf(key).find(({ name, value, without }) => {
      const paths = this.#found.get(name);
      return paths === true ? isOpaque(value) : paths?.has(pathOf(without));
    });
    return token ? this.strip(token.without) : key;
  }

  /** Spares the table of URLs a new set for every page. The walk would strip them anyway. */
  stripAll(list: KeyList): KeyList {
    return this.#found.size === 0 ? list : listOf(keysOf(list).map((key) => this.strip(key)));
  }

  without(id: UrlId): UrlId {
    return this.#found.size === 0 ? id : this.#urlTable.id(this.strip(this.#urlTable.key(id)));
  }

  /** A record whose links and target have no token. */
  clean(id: UrlId, record: FetchRecord): FetchRecord {
    if (this.#found.size === 0) return record;
    const links = new Map<UrlId, number>();
    for (const link of record.links) {
      const target = this.without(linkId(link));
      if (!links.has(target)) links.set(target, packLink(target, linkKind(link)));
    }
    const target = record.target === undefined ? undefined : this.without(record.target);
    // A page that only redirects to itself with a token can be had in no other way.
    const staysAsItIs = record.kind === 'redirect' && target === id;
    return { ...record, links: Int32Array.from(links.values()), target: staysAsItIs ? record.target : target };
  }
}
