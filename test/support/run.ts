import { spawn } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { crawl } from '../../src/index.js';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const CLI = join(ROOT, 'dist/cli.js');

/** A folder that is deleted when the test ends. */
export function folder() {
  const path = mkdtempSync(join(tmpdir(), 'test-'));
  onTestFinished(() => rmSync(path, { recursive: true, force: true }));
  return path;
}

/** Starts the built command. Its scratch files go to `scratch`. */
export function start(args, { cwd = folder(), env = {}, scratch = folder(), node = [] } = {}) {
  const child = spawn(process.execPath, [...node, CLI, ...args], {
    cwd,
    // Tests look for leftovers in `scratch`, where newer Nodes would keep their compile cache.
    env: { ...process.env, TMPDIR: scratch, NODE_DISABLE_COMPILE_CACHE: '1', ...env },
  });
  onTestFinished(() => child.kill('SIGKILL'));
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
  const read = (name) => readFileSync(join(cwd, name), 'utf8');
  const done = new Promise((resolve) => child.on('close', (code) => resolve({ code, ...output, cwd, scratch, read })));
  return { child, done };
}

/** Runs the built command to its end. */
export const sitewalk = (args, options) => start(args, options).done;

const ENTITIES = { '&amp;': '&', '&lt;': '<', '&gt;': '>', '&quot;': '"', '&apos;': "'" };

/** The locs of a sitemap, without `origin`. */
export const locs = (xml, origin = '') =>
  [...xml.matchAll(/<loc>(.*?)<\/loc>/g)].map(([, loc]) =>
    loc.replace(/&\w+;/g, (entity) => ENTITIES[entity]).replace(origin, ''),
  );

/** Crawls through the library. Records and entries come back by path. */
export async function walk(url, options = {}) {
  const site = await crawl(url, options);
  try {
    const { origin } = new URL(site.summary.site);
    const byPath = (items) => Object.fromEntries([...items].map((item) => [item.url.replace(`${origin}/`, '/'), item]));
    const records = byPath(site.records());
    const entries = byPath(site.entries());
    const verdicts = Object.fromEntries(Object.entries(records).map(([path, { verdict }]) => [path, verdict]));
    return { summary: site.summary, records, entries, verdicts, listed: Object.keys(entries) };
  } finally {
    site.close();
  }
}
