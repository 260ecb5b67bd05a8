import { byProblem, describeMove, MOVE_PROBLEMS, type MoveResult } from '../analyse/move-record.js';
import { CHECK_OPTIONS, type CheckOptions, check } from '../api/check.js';
import { flagOf, settle } from '../options/settings.js';
import type { CheckResult } from '../sitemap/validate/check.js';
import { counted } from '../words.js';
import type { Context } from './crawl-command.js';
import { EXIT } from './exit.js';
import { type Flags, fromEnvironment } from './flags.js';

const MAX_MOVES_SHOWN = 20;

/** The lines for stdout, and the sum of them for stderr. */
type Told = [lines: string[], summary: string];

function tellProblems({ files, urls, errors, warnings, problems }: CheckResult, onlyErrors: boolean): Told {
  const shown = problems.filter(({ severity }) => !onlyErrors || severity === 'error');
  const outcome = errors + warnings ? `${counted(errors, 'error')}, ${counted(warnings, 'warning')}` : 'no problems';
  const omitted = problems.length < errors + warnings ? ' (the first few of each kind are shown)' : '';
  return [
    shown.map(({ file, line, severity, message }) => `${file}:${line}: ${severity}: ${message}`),
    `Checked ${counted(urls, 'URL')} in ${counted(files, 'file')}: ${outcome}${omitted}`,
  ];
}

function tellMove(result: MoveResult, onlyErrors: boolean): Told {
  const lines = byProblem(result.moves).flatMap(([code, found]) => {
    const { severity, remedy } = MOVE_PROBLEMS[code];
    if (onlyErrors && severity !== 'error') return [];
    const more = found.length - MAX_MOVES_SHOWN;
    return [
      `${severity}: ${code} (${counted(found.length, 'URL')}). ${remedy}`,
      ...found.slice(0, MAX_MOVES_SHOWN).map(({ url, message }) => `  ${url}: ${message}`),
      ...(more > 0 ? [`  … and ${counted(more, 'more URL')} (--report and --json have all)`] : []),
    ];
  });
  return [lines, describeMove(result)];
}

export async function runCheck(
  source: string,
  { json, quiet, verbose, ...flags }: Flags,
  { terminal, signal }: Context,
): Promise<number> {
  const given = { ...fromEnvironment(CHECK_OPTIONS), ...flags };
  const { movedTo, report } = settle(CHECK_OPTIONS, given, flagOf);
  Object.assign(terminal, { quiet, verbose });
  const options = { ...(given as CheckOptions), ...terminal.hooks(signal) };
  const result = await (movedTo === undefined ? check(source, options) : check(source, { ...options, movedTo }));
  const [lines, summary] = 'moves' in result ? tellMove(result, quiet === true) : tellProblems(result, quiet === true);
  if (json) terminal.json(result);
  else terminal.print(lines);
  terminal.say([summary, ...report.map((path) => `Wrote the report ${path}`)]);
  return result.errors ? EXIT.found : EXIT.ok;
}
