import { measure } from './measure.js';
import { remove, scratchFolder } from './scratch.js';

/**
 * @typedef {object} Contender
 * @property {string} name
 * @property {string[]} command
 * @property {Record<string, string>} [env]
 * @property {number[]} [goodStatuses] Exit statuses that are not failures. Default: 0.
 * @property {number} [capSeconds] A slow one runs only once, and for no longer than this.
 * @property {boolean} [continues] It runs among the files that the one before it left, not in an empty folder.
 * @property {(folder: string) => Promise<void>} [prepare] Not timed.
 * @property {(run: { folder: string, stdout: string, traffic?: object }) => void} [verify] Throws on wrong work.
 */

function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

async function runOnce(contender, folder, site) {
  const { name, capSeconds, prepare, verify } = contender;
  await prepare?.(folder);
  await site?.takeTraffic();
  const run = await measure(contender, folder, capSeconds ? AbortSignal.timeout(capSeconds * 1000) : undefined);
  const traffic = await site?.takeTraffic();
  console.error(`  ${name}: ${run.seconds.toFixed(2)} s`);
  try {
    if (!run.killed) verify?.({ folder, stdout: run.stdout, traffic });
  } catch (cause) {
    throw new Error(`${name} did not do the same work: ${cause.message}`, { cause });
  }
  const { seconds, cpuSeconds, peakMB, killed } = run;
  return { seconds, cpuSeconds, peakMB, killed, requests: traffic?.requests, bytes: traffic?.bytes };
}

/** Runs the contenders in turn, round after round so that drift hits all alike, and gives each one's medians. */
export async function race(contenders, { runs, site }) {
  const samples = contenders.map(() => []);
  let folder;
  for (let round = 0; round < runs; round++) {
    for (const [index, contender] of contenders.entries()) {
      if (round > 0 && contender.capSeconds) continue;
      if (!contender.continues) {
        if (folder) remove(folder);
        folder = scratchFolder();
      }
      samples[index].push(await runOnce(contender, folder, site));
    }
  }
  return samples.map((taken, index) => {
    const figures = ['seconds', 'cpuSeconds', 'peakMB', 'requests', 'bytes'];
    const medians = figures.map((figure) => [figure, median(taken.map((run) => run[figure]))]);
    return {
      name: contenders[index].name,
      runs: taken.length,
      killed: taken[0].killed,
      ...Object.fromEntries(medians),
    };
  });
}
