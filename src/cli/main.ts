import { CommanderError } from 'commander';
import { SitewalkError } from '../errors.js';
import { EXIT } from './exit.js';
import { shortHelp } from './help.js';
import { buildProgram } from './program.js';
import { tableOf } from './tables.js';
import { Terminal } from './terminal.js';
import { checkFirstWord, usageProblem } from './usage.js';

/** The first signal stops the run in good order. A second one ends the process, as it usually would. */
function watchSignals(): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM'] as const) process.once(name, () => controller.abort(name));
  // A closing terminal sends this one twice, through the shell and through the kernel.
  process.on('SIGHUP', () => controller.abort('SIGHUP'));
  return controller.signal;
}

/** Runs the command, and returns its exit code. */
export async function main(args: string[]): Promise<number> {
  const terminal = new Terminal();
  const signal = watchSignals();
  let exitCode: number = EXIT.ok;
  const program = buildProgram({ terminal, signal }, (code) => {
    exitCode = code;
  });
  try {
    if (args.length === 0) {
      terminal.warn(shortHelp(tableOf()).trimEnd().split('\n'));
      return EXIT.usage;
    }
    checkFirstWord(
      args,
      program.commands.map((command) => command.name()),
    );
    await program.parseAsync(args, { from: 'user' }).catch((error: unknown) => {
      // commander also ends --help and --version by throwing.
      if (!(error instanceof CommanderError) || error.exitCode !== 0) throw error;
    });
    await terminal.flush();
    return exitCode;
  } catch (error) {
    if (error instanceof CommanderError) {
      if (error.code !== 'commander.help') terminal.warn([`sitewalk: ${usageProblem(error, tableOf(args[0]))}`]);
      return EXIT.usage;
    }
    if (!(error instanceof SitewalkError)) throw error;
    terminal.warn(`sitewalk: ${error.message}`.split('\n'));
    // After a refusal, whoever named the state file needs no reminder of it.
    const isNews = error.code !== 'refused' || error.state !== program.opts().state;
    if (error.state && isNews) {
      const { resumeAdvice } = await import('./crawl-command.js');
      terminal.warn(resumeAdvice(program.args, program.opts(), error.state));
    }
    if (error.code === 'interrupted' && signal.aborted) return EXIT[signal.reason as 'SIGHUP' | 'SIGINT' | 'SIGTERM'];
    return error.code === 'usage' ? EXIT.usage : EXIT.failed;
  }
}
