import { CHECK_OPTIONS } from '../api/check.js';
import { SUBMIT_OPTIONS } from '../options/submit-table.js';
import { COMMAND_OPTIONS, OPTION_GROUPS, type Option, type Table } from '../options/table.js';
import { text } from '../options/values.js';

const { failOn, baseline, json, quiet, verbose } = COMMAND_OPTIONS;
const { Audit, Runs } = OPTION_GROUPS;
const config = { kind: text('a file name'), argument: 'FILE', help: 'read options from this JSON file; flags win' };

export const CRAWL_GROUPS = {
  ...OPTION_GROUPS,
  Audit: { ...Audit, failOn, baseline },
  Runs: { ...Runs, config, json, quiet, verbose },
};
const SUBCOMMAND_TABLES = new Map<string | undefined, Table>([
  ['why', { state: { ...Runs.state, help: 'the crawl to look in' }, json }],
  ['check', { ...CHECK_OPTIONS, json, quiet, verbose }],
  ['submit', { ...SUBMIT_OPTIONS, json }],
]);

/** The flags of a subcommand, or else those of a crawl. */
export const tableOf = (command?: string): Table =>
  SUBCOMMAND_TABLES.get(command) ?? Object.assign({}, ...Object.values(CRAWL_GROUPS));

/** An option's line of help. */
export function describe({ help, default: usual, env, kind }: Option): string {
  const notes = [
    typeof usual === 'string' || typeof usual === 'number' ? `default: ${usual}` : '',
    kind.repeats ? 'repeatable' : '',
    env ? `or $${env}` : '',
  ].filter(Boolean);
  return notes.length ? `${help} (${notes.join('; ')})` : help;
}
