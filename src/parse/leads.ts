import type { UrlKey } from '../url/key.js';
import type { Address, Scan } from './script/scan.js';

/** Where a guess was found. `script` is an address that code goes to, and `script-text` one that it only names. */
export type GuessKind = 'script' | 'script-text' | 'jump-menu' | 'data-attribute' | 'form' | 'embed';

/** What may be a link. */
export interface Guess {
  /** As written. */
  href: string;
  kind: GuessKind;
  /** True when the visitor is asked first. */
  isAction?: boolean;
  /** The functions that are called on the way to it. */
  calls?: string[];
  /** The words on its button or link. */
  label?: string;
}

/** A control that gave no address. `script` is one that only the functions that it calls can explain. */
export interface Control {
  kind: 'postback' | 'form' | 'computed' | 'flash' | 'shell' | 'script';
  /** The same wherever the same control stands. */
  hash: number;
  calls?: string[];
}

/** What a page or a script file offers besides plain links. It is stored as JSON, and empty parts are left out. */
export interface Leads {
  guesses?: Guess[];
  /** The script files that it loads: keys for a page, and as written for a script file. */
  files?: string[];
  /** What its global functions do. See EFFECT. */
  functions?: [name: string, effects: number][];
  controls?: Control[];
  /** Where a page leads that does nothing but send the visitor on by script. */
  redirect?: UrlKey;
  /** What a page's base element names. */
  base?: string;
  /** A page's encoding, where a query may need it. */
  encoding?: string;
}

export const guessOf = ({ href, isUsed, isAction, calls }: Address): Guess => ({
  href,
  kind: isUsed ? 'script' : 'script-text',
  isAction: isAction || undefined,
  calls: calls.length > 0 ? calls : undefined,
});

/** Undefined when there is nothing to store. */
export function leadsText(leads: Leads): string | undefined {
  const { guesses, files, functions, controls } = leads;
  if (!guesses?.length && !files?.length && !controls?.length && !leads.redirect) return undefined;
  const some = <Item>(list?: Item[]): Item[] | undefined => (list?.length ? list : undefined);
  const lists = { guesses: some(guesses), files: some(files), functions: some(functions), controls: some(controls) };
  return JSON.stringify({ ...leads, ...lists });
}

export const leadsOfFile = ({ addresses, files, functions }: Scan): string =>
  JSON.stringify({ guesses: addresses.map(guessOf), files, functions: [...functions] } satisfies Leads);

/** Joins two readings of one page. */
export function joinLeads(first: string | undefined, second: string | undefined): string | undefined {
  if (!first || !second || first === second) return first ?? second;
  const [a, b]: Leads[] = [JSON.parse(first), JSON.parse(second)];
  const both = <Item>(one: Item[] = [], other: Item[] = []): Item[] => [...one, ...other];
  const lists = { guesses: both(a?.guesses, b?.guesses), files: both(a?.files, b?.files) };
  return leadsText({ ...b, ...a, ...lists, functions: both(a?.functions, b?.functions) });
}
