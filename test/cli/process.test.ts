import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, readlinkSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { check, crawl } from '../../src/index.js';
import { CLI, folder, locs, sitewalk, start, walk } from '../support/run.js';
import { flatSite, page, serve } from '../support/server.js';

const onLinux = test.runIf(process.platform === 'linux');

/** Runs a shell line in which "$@" is the command. */
async function shell(line, args, cwd = folder()) {
  const child = spawn('sh', ['-c', line, 'sh', process.execPath, CLI, ...args], { cwd });
  const stderr = child.stderr.toArray();
  const [code] = await once(child, 'close');
  return { code, stderr: String(await stderr), read: (name) => readFileSync(join(cwd, name), 'utf8') };
}

describe('output to an open file', () => {
  onLinux.for([
    ['/dev/stdout', '>>'],
    ['/dev/stderr', '2>>'],
    ['/dev/fd/3', '3>>'],
    ['/proc/self/fd/1', '>>'],
    ['link.xml', '>>'],
  ])('%s is appended to', async ([output, redirection]) => {
    const site = await serve(flatSite(1));
    const cwd = folder();
    symlinkSync('/dev/stdout', join(cwd, 'link.xml'));
    const run = await shell(`echo before > log; "$@" ${redirection} log`, [site.origin, '-qo', output], cwd);
    expect(run.read('log')).toMatch(/^before\n<\?xml.*<\/urlset>\n$/s);
  });

  onLinux('keeps its place among the lines of other commands', async () => {
    const site = await serve(flatSite(1));
    const run = await shell('{ echo before; "$@"; echo after; } > log', [site.origin, '-qo', '/dev/stdout']);
    expect(run.read('log')).toMatch(/^before\n<\?xml.*<\/urlset>\nafter\n$/s);
  });

  onLinux('may be a socket', async () => {
    const site = await serve(flatSite(1));
    expect(locs((await sitewalk([site.origin, '-o', '/dev/stdout'])).stdout)).toHaveLength(2);
  });

  onLinux.for([[['--json']], [['-o', '-']], [['--help']]])('fails on a full disk, with %j', async ([flags]) => {
    const site = await serve(flatSite(1));
    const { code, stderr } = await shell('"$@" > /dev/full', [site.origin, '--state', 's.db', ...flags]);
    expect([code, stderr]).toEqual([1, expect.stringContaining('Cannot write to stdout: the disk is full')]);
  });

  onLinux('fails when only a part of it fits', async () => {
    const site = await serve(flatSite(1));
    // A limit on file size cuts a write short as a full disk does. It is counted in blocks of 512 bytes.
    const line = 'head -c 2047990 /dev/zero > log; ulimit -f 4000; "$@" >> log';
    const { code, stderr } = await shell(line, [site.origin, '--json']);
    expect([code, stderr]).toEqual([1, expect.stringContaining('Cannot write to stdout')]);
  });
});

test('SIGHUP stops the run in good order, even when it comes twice', async () => {
  const routes = flatSite(30);
  const site = await serve(({ url }) => {
    if (url !== '/page/20') return routes[url];
    return child.kill('SIGHUP') && child.kill('SIGHUP');
  });
  const { child, done } = start([site.origin, '--state', 's.db']);
  const { code, cwd, scratch } = await done;
  expect([code, readdirSync(cwd), readdirSync(scratch)]).toEqual([129, ['s.db'], []]);
});

describe('the scratch files of refused runs', () => {
  const unlistable = () => serve({ '/': page('Home', [], '<meta name="robots" content="noindex">') });
  const refused = async (site, scratch, flags = []) =>
    /--state (\S+)\n$/.exec((await sitewalk([site.origin, ...flags], { scratch })).stderr)?.[1];

  test('do not pile up: each site keeps its last', async () => {
    const [one, other, scratch] = [await unlistable(), await unlistable(), folder()];
    const files = [];
    for (const site of [other, one, one, one]) files.push(await refused(site, scratch));
    expect(files.map(existsSync)).toEqual([true, false, false, true]);
    expect(readdirSync(scratch)).toHaveLength(2);
  });

  test('go after a week', async () => {
    const scratch = folder();
    const old = await refused(await unlistable(), scratch);
    utimesSync(join(old, '../.sitewalk-kept'), 0, 0);
    await refused(await unlistable(), scratch);
    expect(existsSync(old)).toBe(false);
  });

  test('stay once they have been passed as --state', async () => {
    const [site, scratch] = [await unlistable(), folder()];
    const adopted = await refused(site, scratch);
    await refused(site, scratch, ['--state', adopted]);
    await refused(site, scratch);
    expect(existsSync(adopted)).toBe(true);
  });
});

test('a missing SQLite binary is explained in a sentence', async () => {
  const site = await serve(flatSite(1));
  const preload = join(folder(), 'hide.cjs');
  writeFileSync(
    preload,
    `const Module = require('node:module'), resolve = Module._resolveFilename;
    Module._resolveFilename = (id, ...rest) => resolve.call(Module, id.replace(/^@libsql.*/, '@libsql/none'), ...rest);`,
  );
  const { code, stderr, scratch } = await sitewalk([site.origin], { node: ['--require', preload] });
  expect([code, readdirSync(scratch)]).toEqual([1, []]);
  expect(stderr).toMatch(/^sitewalk: .*libsql.*--omit=optional.*\n$/);
});

onLinux('close() lets go of the state file, even in the middle of reading it', async () => {
  const { origin } = await serve(flatSite(300));
  const state = join(folder(), 's.db');
  const isOpen = () =>
    readdirSync('/proc/self/fd')
      .map((fd) => `/proc/self/fd/${fd}`)
      .some((link) => existsSync(link) && readlinkSync(link).startsWith(state));
  for (const offline of [false, true]) {
    const site = await crawl(origin, { state, offline });
    site.records().next();
    expect(isOpen()).toBe(true);
    site.close();
    expect(isOpen()).toBe(false);
  }
});

test('a timeout that only the crawl refers to survives garbage collection', async () => {
  const site = await serve({ '/': () => true });
  const program = `const { crawl } = await import(process.argv[1]);
    setInterval(gc, 50).unref();
    await crawl(process.argv[2], { timeout: '10m', signal: AbortSignal.timeout(500) }).catch(({ code }) => console.log(code));`;
  const library = pathToFileURL(join(CLI, '../index.js')).href;
  const args = ['--expose-gc', '--input-type=module', '-e', program, library, site.origin];
  expect((await promisify(execFile)(process.execPath, args, { timeout: 30_000 })).stdout).toBe('interrupted\n');
});

describe('a hook that fails', () => {
  const cause = new Error('The hook has a bug.');
  const throwing = () => {
    throw cause;
  };

  test.for([
    ['throws', throwing],
    ['rejects', async () => throwing()],
  ])('and %s midway makes the call reject, and keeps the work', async ([, fail]) => {
    const site = await serve(flatSite(60));
    const state = join(folder(), 's.db');
    const onRequest = ({ url }) => (url.endsWith('/page/50') ? fail() : undefined);
    await expect(crawl(site.origin, { state, onRequest })).rejects.toMatchObject({ code: 'interrupted', cause, state });
    expect((await walk(site.origin, { state })).listed).toHaveLength(61);
    expect(site.targets().filter((target) => target === '/page/5')).toHaveLength(1);
  });

  test.for([
    ['onProgress', 'from its timer', { '/page/0': () => true }],
    ['onProgress', 'on its last call', {}],
    ['onNotice', 'at once', { '/robots.txt': 'User-agent: *\nCrawl-delay: 2' }],
  ])('is reported when %s throws %s', async ([hook, , routes]) => {
    const site = await serve({ ...flatSite(1), ...routes });
    const options = { state: join(folder(), 's.db'), timeout: '10m', [hook]: throwing };
    await expect(crawl(site.origin, options)).rejects.toMatchObject({ code: 'interrupted', cause });
  });

  test('makes check reject too', async () => {
    const site = await serve({ '/sitemap.txt': 'https://example.com/' });
    const checking = check(`${site.origin}/sitemap.txt`, { onRequest: throwing });
    await expect(checking).rejects.toMatchObject({ code: 'interrupted', cause });
  });
});
