import { closest, distance } from 'fastest-levenshtein';
import type { Table } from './table.js';

/** What other crawlers call some of the options. */
const OTHER_NAMES: Record<string, string> = {
  out: 'output',
  file: 'output',
  filepath: 'output',
  format: 'output',
  gzip: 'output',
  limit: 'maxPages',
  level: 'maxDepth',
  delay: 'rate',
  wait: 'rate',
  threads: 'concurrency',
  workers: 'concurrency',
  host: 'publicUrl',
  hostname: 'publicUrl',
  domain: 'publicUrl',
  site: 'publicUrl',
  skip: 'exclude',
  silent: 'quiet',
  resume: 'state',
};

const wordsOf = (name: string): string[] =>
  name
    .replace(/[A-Z]/g, '-$&')
    .toLowerCase()
    .match(/[a-z\d]+/g) ?? [];

/** Whether a word is near enough to another to be a slip for it. */
export const isSlip = (typed: string, word: string): boolean => distance(typed, word) <= Math.max(2, word.length / 3);

/** The option that an unknown name most likely means, with its value where the name holds one, as `ignoreRobots` does. */
export function suggest(unknown: string, table: Table): [name: string, value?: string] | undefined {
  const names = Object.keys(table);
  const words = wordsOf(unknown);
  const joined = words.join('');
  const [first = '', ...rest] = words;
  const takes = (name: string, value: string): boolean => table[name]?.kind.choices?.includes(value) === true;
  const value = rest.filter((word) => word !== 'txt').join('-');
  const verb = ['no', 'disable', 'skip'].includes(first) ? 'ignore' : first;
  if (takes(verb, value)) return [verb, value];
  const other = words.length === 1 ? names.find((name) => name === OTHER_NAMES[joined]) : undefined;
  const flat = names.map((name) => name.toLowerCase());
  const nearest = flat.indexOf(closest(joined, flat));
  const shared = (name: string): number => wordsOf(name).filter((word) => words.includes(word)).length;
  const holder = names.find((name) => shared(name) === words.length);
  const slip = isSlip(joined, flat[nearest] as string) ? names[nearest] : undefined;
  const name = other ?? holder ?? slip ?? names.find((name) => shared(name) === wordsOf(name).length);
  return name === undefined ? undefined : [name];
}

/** The choice that a mistyped value was probably meant to be. */
export function nearestChoice(typed: string, choices: readonly string[]): string | undefined {
  const nearest = closest(typed, choices);
  return isSlip(typed, nearest) ? nearest : undefined;
}
