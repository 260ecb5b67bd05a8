import { closeSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { program } from './machine.js';
import { scratchFolder, start } from './scratch.js';

/**
 * Runs one whole command in `folder` under GNU time, and rejects if it fails.
 * When `signal` aborts, the command gets SIGKILL and the result has `killed` and only the wall time.
 */
export async function measure({ name, command, env, goodStatuses = [0] }, folder, signal) {
  const home = scratchFolder();
  const read = (file) => readFileSync(join(home, file), 'utf8');
  // Files, unlike pipes, cost this process no time while the command runs.
  const outputs = ['stdout', 'stderr'].map((file) => openSync(join(home, file), 'w'));
  const timed = [program('time'), '--quiet', '-f', '%U %S %M', '-o', join(home, 'usage'), ...command];
  // A bare environment keeps the user's proxies and settings out, and temporary files in.
  const environment = { PATH: process.env.PATH, HOME: home, TMPDIR: home, ...env };

  const began = performance.now();
  const { ended, kill } = start(timed, { cwd: folder, env: environment, stdio: ['ignore', ...outputs] });
  signal?.addEventListener('abort', kill);
  const [status] = await ended;
  const seconds = (performance.now() - began) / 1000;
  for (const output of outputs) closeSync(output);

  if (status === null && signal?.aborted) return { seconds, killed: true };
  if (!goodStatuses.includes(status)) throw new Error(`${name} exited with ${status}:\n${read('stderr').slice(-2000)}`);
  const [user, system, peakKiB] = read('usage').split(' ').map(Number);
  return { seconds, cpuSeconds: user + system, peakMB: (peakKiB * 1024) / 1e6, stdout: read('stdout') };
}
