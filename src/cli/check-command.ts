import { CHECK_OPTIONS, type CheckOptions, check } from '../api/check.js';
import { flagOf, settle } from '../options/settings.js';
import { counted } from '../words.js';
import type { Context } from './crawl-command.js';
import { EXIT } from './exit.js';
import { type Flags, fromEnvironment } from './flags.js';

export async function runCheck(
  source: string,
  { json, quiet, verbose, ...flags }: Flags,
  { terminal, signal }: Context,
): Promise<number> {
  const given = { ...fromEnvironment(CHECK_OPTIONS), ...flags };
  settle(CHECK_OPTIONS, given, flagOf);
  Object.assign(terminal, { quiet, verbose });
  const result = await check(source, { ...(given as CheckOptions), ...terminal.hooks(signal) });
  const { files, urls, errors, warnings, problems } = result;
  const shown = problems.filter(({ severity }) => !quiet || severity === 'error');
  if (json) terminal.json(result);
  else terminal.print(shown.map(({ file, line, severity, message }) => `${file}:${line}: ${severity}: ${message}`));
  const outcome = errors + warnings ? `${counted(errors, 'error')}, ${counted(warnings, 'warning')}` : 'no problems';
  const omitted = problems.length < errors + warnings ? ' (the first few of each kind are shown)' : '';
  terminal.say([`Checked ${counted(urls, 'URL')} in ${counted(files, 'file')}: ${outcome}${omitted}`]);
  return errors ? EXIT.found : EXIT.ok;
}
