import { execFileSync } from 'node:child_process';
import { program } from '../../harness/machine.js';
import { start } from '../../harness/scratch.js';
import { freePort, untilListening } from '../ports.js';

/** Runs a program in `folder`. That is also its home, which keeps the user's settings out. */
export function commandsOf(name, folder) {
  const path = program(name);
  const options = { cwd: folder, env: { PATH: process.env.PATH, HOME: folder, USER: 'skipper' } };
  return {
    run: (...args) => execFileSync(path, args, { ...options, encoding: 'utf8', stdio: 'pipe' }).trim(),
    /** Starts a server that lasts until the row ends, and returns its port. */
    async serve(argumentsFor) {
      const port = await freePort();
      const { child } = start([path, ...argumentsFor(port)], { ...options, stdio: 'ignore' });
      await untilListening(port, child);
      return port;
    },
  };
}
