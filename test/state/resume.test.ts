import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { crawl } from '../../src/index.js';
import { SEEDED } from '../support/arbitraries.js';
import { CLI, folder, locs, sitewalk, start, walk } from '../support/run.js';
import { page, range, redirect, serve, word } from '../support/server.js';

const PAGES = 1500;

/** A tree of pages, with a redirect, a dead link and a calendar. `at` runs something when that many requests have come. */
async function tree() {
  const hooks = new Map();
  const site = await serve(({ url }) => {
    hooks.get(site.requests.length)?.();
    const [, kind, digits] = /^\/(p|cal)\/(\d+)$/.exec(url) ?? [];
    const number = Number(digits);
    if (kind === 'cal') return page('Calendar', [`/cal/${number + 1}`]);
    if (!kind || number >= PAGES)
      return { '/': page('Home', ['/old', '/dead', '/cal/1']), '/old': redirect('/p/0') }[url];
    const links = range(4, number * 4 + 1)
      .filter((child) => child < PAGES)
      .map((child) => `/p/${child}`);
    return {
      body: page(word(number), links),
      headers: { 'last-modified': new Date(1.6e12 + number * 1e6).toUTCString() },
    };
  });
  const whole = (await sitewalk([site.origin])).read('sitemap.xml');
  expect(locs(whole).filter((url) => url.includes('/p/'))).toHaveLength(PAGES);
  const unbroken = site.requests.splice(0).length;
  return {
    ...site,
    whole,
    unbroken,
    at: (count, hook) => hooks.clear() ?? hooks.set(site.requests.length + count, hook),
  };
}

test('after kill -9 at any moment, the same command ends with the same bytes', async () => {
  const site = await tree();
  const moments = fc.sample(fc.tuple(fc.integer({ min: 1, max: 800 }), fc.integer({ min: 1, max: 700 })), {
    ...SEEDED,
    numRuns: 4,
  });
  for (const kills of [...moments, [site.unbroken]]) {
    const cwd = folder();
    const args = [site.origin, '--state', 's.db'];
    site.requests.length = 0;
    for (const count of kills) {
      const { child, done } = start(args, { cwd });
      site.at(count, () => child.kill('SIGKILL'));
      expect((await done).code).toBeNull();
    }
    const last = await sitewalk(args, { cwd });
    expect(last.read('sitemap.xml')).toBe(site.whole);
    expect(site.requests.length).toBeLessThan(site.unbroken + kills.length * 300);
    expect(readdirSync(cwd).sort()).toEqual(['s.db', 'sitemap.xml']);
  }
});

test.for([
  ['SIGINT', 130],
  ['SIGTERM', 143],
])('%s without --state prints a command that resumes, and no credentials', async ([signal, code]) => {
  const site = await tree();
  const cwd = folder();
  const { child, done } = start([site.origin, '--auth', 'me:hunter2', '--exclude', '/no/*'], { cwd });
  site.at(700, () => child.kill(signal));
  const first = await done;
  expect([first.code, readdirSync(cwd)]).toEqual([code, []]);
  expect(first.stderr).not.toContain('hunter2');
  const [, state] = /add your credentials to this:\n {2}sitewalk \S+ --exclude '\/no\/\*' --state (\S+)\n$/.exec(
    first.stderr,
  );

  const second = await sitewalk([site.origin, '--exclude', '/no/*', '--state', state], { cwd });
  expect(second.read('sitemap.xml')).toBe(site.whole);
  expect(site.requests.length).toBeLessThan(site.unbroken + 50);
});

test('a run that succeeds leaves nothing behind', async () => {
  const site = await serve({ '/': page('Home') });
  const { cwd, scratch } = await sitewalk([site.origin]);
  expect([readdirSync(cwd), readdirSync(scratch)]).toEqual([['sitemap.xml'], []]);
});

test('when the state file cannot grow, the message says so and the same command goes on', async () => {
  const site = await tree();
  const cwd = folder();
  const args = [site.origin, '--state', 's.db'];
  // A limit on file size makes writes fail as a full disk does.
  const limited = spawn('sh', ['-c', 'ulimit -f 1200; exec "$@"', 'sh', process.execPath, CLI, ...args], { cwd });
  const stderr = limited.stderr.toArray();
  expect((await once(limited, 'close'))[0]).toBe(1);
  expect((await stderr).join('')).toMatch(/^sitewalk: The state file s.db cannot be written, as the disk is full/m);
  expect((await sitewalk(args, { cwd })).read('sitemap.xml')).toBe(site.whole);
  expect(site.requests.length).toBeLessThan(site.unbroken + 300);
});

test('the library rejects on abort, and names the file to go on from', async () => {
  const site = await tree();
  const controller = new AbortController();
  const state = join(folder(), 's.db');
  site.at(500, () => controller.abort());
  await expect(crawl(site.origin, { state, signal: controller.signal })).rejects.toMatchObject({
    code: 'interrupted',
    state,
  });
  expect(existsSync(`${state}-wal`)).toBe(false);
  const resumed = await crawl(site.origin, { state });
  expect(resumed.summary).toMatchObject({ verdicts: { listed: locs(site.whole).length }, changes: null });
  resumed.close();
  expect(site.requests.length).toBeLessThan(site.unbroken + 50);
});

test('a resumed crawl gets again the cookie that lets it in', async () => {
  const controller = new AbortController();
  const site = await serve(({ url, headers }) => {
    if (url === '/p/20') controller.abort();
    if (url === '/enter') return { status: 302, headers: { location: '/p/0', 'set-cookie': 'adult=1; Path=/' } };
    if (!url.startsWith('/p/')) return url === '/' ? page('Home', ['/enter']) : undefined;
    const number = Number(url.slice(3));
    return headers.cookie ? page(word(number), number < 40 ? [`/p/${number + 1}`] : []) : redirect('/', 302);
  });
  const state = join(folder(), 's.db');
  await expect(crawl(site.origin, { state, signal: controller.signal })).rejects.toThrow('interrupted');
  expect((await walk(site.origin, { state })).listed).toHaveLength(42);
});
