import { type Command, Option as Flag } from 'commander';
import { flagOf, withoutLogin } from '../options/settings.js';
import type { Table } from '../options/table.js';
import { describe } from './tables.js';

/** What commander has parsed, by option name. */
export type Flags = Record<string, string | string[] | boolean | undefined>;

/** Adds a table's options as flags. Their values stay text, for the library's checks to read. */
export function addFlags(command: Command, heading: string, table: Table): void {
  for (const [name, option] of Object.entries(table)) {
    const spelling = `${option.short ? `-${option.short}, ` : ''}${flagOf(name)}${option.argument ? ` <${option.argument}>` : ''}`;
    const flag = new Flag(spelling, describe(option)).helpGroup(`${heading}:`);
    if (option.kind.repeats)
      flag.argParser((value: string, earlier: string[] | undefined) => [...(earlier ?? []), value]);
    command.addOption(flag);
  }
}

/** The options that the environment gives. A variable for a repeatable one holds a value on each line. */
export function fromEnvironment(table: Table): Flags {
  const given = Object.entries(table).flatMap(([name, { env, kind }]) => {
    const value = env && process.env[env];
    return value ? [[name, kind.repeats ? value.split(/\r?\n/).filter(Boolean) : value]] : [];
  });
  return Object.fromEntries(given);
}

const quoted = (word: string): string => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`);

/** The command that gave these flags, without its credentials. */
export function commandLine(
  urls: readonly string[],
  flags: Flags,
  table: Table,
): { line: string; hadSecrets: boolean } {
  let hadSecrets = false;
  const shown = (value: string): string => {
    const safe = withoutLogin(value);
    hadSecrets ||= safe !== value;
    return quoted(safe);
  };
  const words = ['sitewalk', ...urls.map(shown)];
  for (const [name, given] of Object.entries(flags)) {
    hadSecrets ||= table[name]?.secret === true;
    if (table[name]?.secret) continue;
    for (const value of [given].flat()) {
      words.push(flagOf(name));
      if (typeof value === 'string')
        words.push(name === 'proxy' || /^https?:/i.test(value) ? shown(value) : quoted(value));
    }
  }
  return { line: words.join(' '), hadSecrets };
}
