import { parseArgs } from 'node:util';
import { describeMachine } from './harness/machine.js';
import { endRow } from './harness/scratch.js';
import { accuracy } from './rows/accuracy.js';
import { applications } from './rows/applications.js';
import { firstCrawl, latency, recrawl, slowPeers, smallSite } from './rows/crawl.js';
import { features } from './rows/features.js';
import { check, write } from './rows/files.js';
import { render } from './rows/render.js';
import { sameBytes, scale } from './rows/scale.js';
import { state } from './rows/state.js';
import { gzip, hugePages, robotsRules, tinyPages, tls } from './rows/untuned.js';

const ROWS = {
  'first-crawl': firstCrawl,
  'slow-peers': slowPeers,
  accuracy,
  recrawl,
  latency,
  'small-site': smallSite,
  write,
  check,
  scale,
  'same-bytes': sameBytes,
  state,
  features,
  gzip,
  tls,
  'tiny-pages': tinyPages,
  'huge-pages': hugePages,
  'robots-rules': robotsRules,
  render,
  applications,
};

const USAGE = `Usage: npm run bench -- [row…] [--runs N] [--quick]

Prints Markdown on stdout and progress on stderr. Exits 1 if a command fails or does different work.

  row       ${Object.keys(ROWS).join(', ')} (default: all)
  --runs N  rounds to take the median of (default: from 1 for the longest rows to 21 for the shortest)
  --quick   small sites and one round, to try the harness; the figures mean little`;

function readArguments() {
  const options = { runs: { type: 'string' }, quick: { type: 'boolean' }, help: { type: 'boolean', short: 'h' } };
  try {
    const { values, positionals } = parseArgs({ options, allowPositionals: true });
    const { help, quick, runs = quick ? '1' : undefined } = values;
    const unknown = positionals.find((name) => !Object.hasOwn(ROWS, name));
    if (unknown !== undefined) throw new Error(`There is no row named ${unknown}.`);
    if (runs !== undefined && !/^[1-9]\d*$/.test(runs)) throw new Error(`--runs is ${runs}; use a positive integer.`);
    return { names: positionals.length ? positionals : Object.keys(ROWS), help, quick, runs: runs && Number(runs) };
  } catch (error) {
    console.error(`${error.message}\n\n${USAGE}`);
    process.exit(2);
  }
}

async function runRow(name, options) {
  const began = performance.now();
  console.log(`## ${name}\n`);
  try {
    await ROWS[name](options);
  } catch (error) {
    console.log(`**FAILED:** ${error.message}\n`);
    console.error(`  The row ${name} failed: ${error.message}`);
    process.exitCode = 1;
  } finally {
    await endRow();
  }
  console.error(`  The row ${name} took ${Math.round((performance.now() - began) / 1000)} s.\n`);
}

const { names, help, ...options } = readArguments();
if (help) {
  console.log(USAGE);
} else {
  for (const name of names) await runRow(name, options);
  console.log(`## Machine\n\n${describeMachine()}`);
}
