import { Command, CommanderError } from 'commander';
import { VERSION } from '../version.js';
import type { Context } from './crawl-command.js';
import { addFlags, type Flags } from './flags.js';
import { EXAMPLES, shortHelp } from './help.js';
import { CRAWL_GROUPS, tableOf } from './tables.js';

type Runner<Argument> = (argument: Argument, flags: Flags, context: Context) => number | Promise<number>;

/** The command and its subcommands. Each action hands its exit code to `done`. */
export function buildProgram(context: Context, done: (exitCode: number) => void): Command {
  const action =
    <Argument>(load: () => Promise<Runner<Argument>>) =>
    async (argument: Argument, flags: Flags) =>
      done(await (await load())(argument, flags, context));
  const program = new Command('sitewalk')
    .description('Crawl a website and write its sitemap.')
    .argument(
      '[url...]',
      'where to start, or a build folder; https:// is assumed, and a path such as /docs/ bounds the crawl',
    )
    .usage('<url...|folder> [options]')
    .version(VERSION)
    .helpOption('--help', 'show all of this')
    .option('-h', 'show only the usual options')
    .on('option:h', () => {
      context.terminal.print(shortHelp(tableOf()).trimEnd().split('\n'));
      throw new CommanderError(0, 'commander.helpDisplayed', '');
    })
    .enablePositionalOptions()
    .exitOverride()
    .showSuggestionAfterError(false)
    .configureOutput({ outputError: () => {} })
    .addHelpText('after', EXAMPLES)
    .action(action(async () => (await import('./crawl-command.js')).runCrawl));
  for (const [heading, table] of Object.entries(CRAWL_GROUPS)) addFlags(program, heading, table);

  const subcommand = (name: string, description: string): Command => {
    const command = program.command(name).description(description).helpOption('-h, --help');
    addFlags(command, 'Options', tableOf(name));
    return command;
  };
  subcommand('why', 'tell one URL’s verdict, evidence and shortest click path')
    .argument('<url>', 'a URL, or a path on the site')
    .action(action(async () => (await import('./why-command.js')).runWhy));
  subcommand('check', 'validate any sitemap: XML, text or an index, gzipped or not')
    .argument('<file|url>')
    .action(action(async () => (await import('./check-command.js')).runCheck));
  subcommand('submit', 'tell IndexNow about a sitemap’s URLs, or about what changed')
    .argument('[file|url]', 'the sitemap')
    .action(action(async () => (await import('./submit-command.js')).runSubmit));
  return program;
}
