import { Command, CommanderError } from 'commander';
import { CHECK_OPTIONS } from '../api/check.js';
import { SUBMIT_OPTIONS } from '../api/submit.js';
import { COMMAND_OPTIONS, OPTION_GROUPS, type Table } from '../options/table.js';
import { text } from '../options/values.js';
import { VERSION } from '../version.js';
import { runCheck } from './check-command.js';
import { type Context, runCrawl } from './crawl-command.js';
import { addFlags, type Flags } from './flags.js';
import { EXAMPLES, shortHelp } from './help.js';
import { runSubmit } from './submit-command.js';
import { runWhy } from './why-command.js';

const { failOn, json, quiet, verbose } = COMMAND_OPTIONS;
const { Audit, Runs } = OPTION_GROUPS;
const config = { kind: text('a file name'), argument: 'FILE', help: 'read options from this JSON file; flags win' };

const CRAWL_GROUPS = { ...OPTION_GROUPS, Audit: { ...Audit, failOn }, Runs: { ...Runs, config, json, quiet, verbose } };
const SUBCOMMAND_TABLES = new Map<string | undefined, Table>([
  ['why', { state: { ...Runs.state, help: 'the crawl to look in' }, json }],
  ['check', { ...CHECK_OPTIONS, json, quiet, verbose }],
  ['submit', { ...SUBMIT_OPTIONS, json }],
]);

/** The flags of a subcommand, or else those of a crawl. */
export const tableOf = (command?: string): Table =>
  SUBCOMMAND_TABLES.get(command) ?? Object.assign({}, ...Object.values(CRAWL_GROUPS));

type Runner<Argument> = (argument: Argument, flags: Flags, context: Context) => number | Promise<number>;

/** The command and its subcommands. Each action hands its exit code to `done`. */
export function buildProgram(context: Context, done: (exitCode: number) => void): Command {
  const action =
    <Argument>(run: Runner<Argument>) =>
    async (argument: Argument, flags: Flags) =>
      done(await run(argument, flags, context));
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
    .action(action(runCrawl));
  for (const [heading, table] of Object.entries(CRAWL_GROUPS)) addFlags(program, heading, table);

  const subcommand = (name: string, description: string): Command => {
    const command = program.command(name).description(description).helpOption('-h, --help');
    addFlags(command, 'Options', tableOf(name));
    return command;
  };
  subcommand('why', 'tell one URL’s verdict, evidence and shortest click path')
    .argument('<url>', 'a URL, or a path on the site')
    .action(action(runWhy));
  subcommand('check', 'validate any sitemap: XML, text or an index, gzipped or not')
    .argument('<file|url>')
    .action(action(runCheck));
  subcommand('submit', 'tell IndexNow about a sitemap’s URLs, or about what changed')
    .argument('[file|url]', 'the sitemap')
    .action(action(runSubmit));
  return program;
}
