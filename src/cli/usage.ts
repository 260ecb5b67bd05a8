import type { CommanderError } from 'commander';
import { SitewalkError } from '../errors.js';
import { flagOf } from '../options/settings.js';
import { isSlip, suggest } from '../options/suggest.js';
import type { Table } from '../options/table.js';

/** What people write before the URL, though crawling needs no command. */
const WORDS_FOR_CRAWL = ['crawl', 'generate', 'run', 'build', 'scan', 'create'];
const OTHER_NAMES: Record<string, string> = { validate: 'check', verify: 'check', ping: 'submit', explain: 'why' };

/** commander's message as one sentence. What it quotes of the arguments could be a password. */
export function usageProblem({ message }: CommanderError, table: Table): string {
  const sentence = message
    .replace(/^error: /, '')
    .replace(/('--[^'=]*)=.*'|('-\w).+'(?=$|\n)/, "$1$2'")
    .replace(/\. Expected.*/s, ' (quote a pattern, so that the shell leaves it whole)');
  const unknown = /^unknown option '--(.+)'/.exec(sentence)?.[1];
  const [name, value] = (unknown && suggest(unknown, table)) || [];
  const advice = name ? `did you mean ${flagOf(name)}${value ? ` ${value}` : ''}?` : 'see sitewalk --help.';
  return `${sentence.charAt(0).toUpperCase()}${sentence.slice(1)}; ${advice}`;
}

/** Refuses a first word that was meant as a command, which would otherwise be taken for a host. */
export function checkFirstWord([word = '', next = '-']: string[], commands: string[]): void {
  if (!/^[a-z]+$/i.test(word) || commands.includes(word) || next.startsWith('-') || next.startsWith(`${word}/`)) return;
  if (WORDS_FOR_CRAWL.includes(word))
    throw new SitewalkError('usage', `There is no command ${word}; to crawl, write sitewalk URL.`);
  const meant = commands.find((command) => command === OTHER_NAMES[word] || isSlip(word.toLowerCase(), command));
  if (meant) throw new SitewalkError('usage', `There is no command ${word}; did you mean sitewalk ${meant}?`);
}
