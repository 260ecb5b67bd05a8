import { Command } from 'commander';
import { CHECK_OPTIONS } from '../api/check.js';
import { SUBMIT_OPTIONS } from '../api/submit.js';
import { COMMAND_OPTIONS, OPTION_GROUPS } from '../options/table.js';
import { text } from '../options/values.js';
import { VERSION } from '../version.js';
import { runCheck } from './check-command.js';
import { type Context, runCrawl } from './crawl-command.js';
import { addFlags, type Flags } from './flags.js';
import { runSubmit } from './submit-command.js';
import { runWhy } from './why-command.js';

const { failOn, baseline, json, quiet, verbose } = COMMAND_OPTIONS;
const { Audit, Runs } = OPTION_GROUPS;
const config = { kind: text('a file name'), argument: 'FILE', help: 'read options from this JSON file; flags win' };

const EXAMPLES = `
A PATTERN matches path and query from the start, as in robots.txt: * is anything, and $ the end.

Examples:
  sitewalk example.com                                  write ./sitemap.xml
  sitewalk example.com/docs/ -o public/sitemap.xml.gz   one folder only, gzipped
  sitewalk example.com --report audit.html              see why each URL is in or out
  sitewalk localhost:3000 --public-url example.com      crawl staging, publish the real name
  sitewalk example.com --state site.db                  resume, or re-crawl cheaply
  sitewalk why /pricing --state site.db
  sitewalk check https://example.com/sitemap.xml --live

Exit: 0 done, 1 failed or refused, 2 bad usage, 3 --fail-on or check found something, 129, 130 or 143 interrupted.`;

type Runner<Argument> = (argument: Argument, flags: Flags, context: Context) => number | Promise<number>;

/** The command and its subcommands. Each action hands its exit code to `done`. */
export function buildProgram(context: Context, done: (exitCode: number) => void): Command {
  const action =
    <Argument>(run: Runner<Argument>) =>
    async (argument: Argument, flags: Flags) =>
      done(await run(argument, flags, context));
  const program = new Command('sitewalk')
    .description('Crawl a website and write its sitemap.')
    .argument('[url]', 'where to start; https:// is assumed, and a folder such as /docs/ bounds the crawl')
    .usage('<url> [options]')
    .version(VERSION)
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ outputError: () => {} })
    .addHelpText('after', EXAMPLES)
    .action(action(runCrawl));
  const groups = {
    ...OPTION_GROUPS,
    Audit: { ...Audit, failOn, baseline },
    Runs: { ...Runs, config, json, quiet, verbose },
  };
  for (const [heading, table] of Object.entries(groups)) addFlags(program, heading, table);

  const why = program.command('why').description('tell one URL’s verdict, evidence and shortest click path');
  addFlags(why.argument('<url>', 'a URL, or a path on the site').action(action(runWhy)), 'Options', {
    state: { ...Runs.state, help: 'the crawl to look in' },
    json,
  });
  const check = program.command('check').description('validate any sitemap: XML, text or an index, gzipped or not');
  addFlags(check.argument('<file|url>').action(action(runCheck)), 'Options', {
    ...CHECK_OPTIONS,
    json,
    quiet,
    verbose,
  });
  const submit = program.command('submit').description('tell IndexNow about a sitemap’s URLs, or about what changed');
  addFlags(submit.argument('[file|url]', 'the sitemap').action(action(runSubmit)), 'Options', {
    ...SUBMIT_OPTIONS,
    json,
  });
  return program;
}
