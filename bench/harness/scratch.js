import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';

const root = mkdtempSync(join(tmpdir(), 'sitewalk-bench-'));
const running = new Set();
const cleanups = [];

process.on('exit', () => {
  for (const child of running) kill(child);
  remove(root);
});
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
  process.on(signal, () => process.exit(128 + constants.signals[signal]));
}

export const remove = (path) => rmSync(path, { recursive: true, force: true, maxRetries: 5 });

/** Registers something to undo when the current row ends. */
export const afterRow = (cleanup) => cleanups.push(cleanup);

export async function endRow() {
  while (cleanups.length) await cleanups.pop()();
}

/** An empty folder that lasts until the row ends. */
export function scratchFolder() {
  const folder = mkdtempSync(join(root, '/'));
  afterRow(() => remove(folder));
  return folder;
}

/** Starts a process that cannot outlast the row. It leads a group, so that its children end with it. */
export function start([program, ...args], options) {
  const child = spawn(program, args, { ...options, detached: true });
  running.add(child);
  const ended = once(child, 'close').finally(() => running.delete(child));
  afterRow(() => {
    kill(child);
    return ended;
  });
  return { child, ended, kill: () => kill(child) };
}

function kill(child) {
  try {
    if (running.has(child)) process.kill(-child.pid, 'SIGKILL');
  } catch (error) {
    if (error.code !== 'ESRCH') throw error;
  }
}
