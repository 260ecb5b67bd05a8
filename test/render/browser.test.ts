import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { chromiumPath, describeWithChromium } from '../support/chromium.js';
import { folder, locs, sitewalk, start, walk } from '../support/run.js';
import { page, serve } from '../support/server.js';
import { data, found, scripted } from './pages.js';

function program(commands) {
  const path = join(folder(), 'browser');
  writeFileSync(path, `#!/bin/sh\n${commands}\n`, { mode: 0o755 });
  return path;
}

/** A Chromium that notes its process id. It leads a process group, which holds all that it starts. */
function watchedBrowser() {
  const note = join(folder(), 'pid');
  const path = program(`echo $$ > '${note}'; exec '${chromiumPath}' "$@"`);
  const processes = () => {
    const group = readFileSync(note, 'utf8').trim();
    return execFileSync('ps', ['-A', '-ww', '-o', 'pgid=,pid=,stat=,args='], { encoding: 'utf8' })
      .split('\n')
      .map((line) => line.trim().split(/\s+/))
      .filter(([pgid, , state]) => pgid === group && !state.startsWith('Z'))
      .map(([, pid, , ...args]) => ({
        pid: Number(pid),
        isMain: pid === group,
        isTab: args.includes('--type=renderer'),
      }));
  };
  const kill = (isChosen) => {
    for (const { pid } of processes().filter(isChosen)) process.kill(pid, 'SIGKILL');
    return data('');
  };
  return { path, processes, kill };
}

const allEnd = (browser) =>
  vi.waitFor(() => expect(browser.processes()).toEqual([]), { timeout: 30_000, interval: 100 });

// Elsewhere browsers are found in fixed places, which a test cannot hide.
test.runIf(process.platform === 'linux')('with no browser installed, one sentence says what to install', async () => {
  const site = await serve({});
  const { code, stderr } = await sitewalk([site.origin, '--render'], { env: { PATH: folder() } });
  expect(stderr).toMatch(/^sitewalk: --render needs a browser and none was found; install Chrome[^.\n]*\.\n$/);
  expect(code).toBe(2);
});

test.each([
  ['is missing', () => join(folder(), 'none'), 2, 'There is no program at'],
  ['is no browser', () => program('exit 1'), 1, 'name a working Chrome'],
  ['has no sandbox', () => program('echo "No usable sandbox!" >&2; exit 1'), 1, 'its sandbox cannot run here'],
])('a --browser that %s gets one line, before any request', async (_, browser, exitCode, message) => {
  const site = await serve({});
  const { code, stderr } = await sitewalk([site.origin, '--render', '--browser', browser()]);
  expect(stderr.trim().split('\n')).toEqual([expect.stringContaining(message)]);
  expect(code).toBe(exitCode);
  expect(site.requests).toEqual([]);
});

describeWithChromium('the browser', () => {
  test('loses only the page that hangs, and leaves nothing behind', async () => {
    const browser = watchedBrowser();
    const site = await serve({
      '/': page('Home', ['/hangs', '/clings', '/after']),
      '/hangs': scripted('Hangs', 'while (true);'),
      '/clings': scripted('Clings', 'onpagehide = () => { while (true); }'),
      '/after': scripted('After', `link('/last')`),
      '/last': page('Last'),
    });
    const flags = ['--render', '--browser', browser.path, '--timeout', '4s', '-c', '1', '--report', 'report.csv'];
    const { code, read, scratch } = await sitewalk([site.origin, ...flags]);
    expect(code).toBe(0);
    expect(locs(read('sitemap.xml'), site.origin)).toEqual(['/', '/after', '/clings', '/last']);
    expect(read('report.csv')).toMatch(/hangs,unanswered,.*its scripts were still running after 4 s/);
    await allEnd(browser);
    expect(readdirSync(scratch)).toEqual([]);
  });

  test('loses only the page that crashes its tab, and none when it crashes once itself', async () => {
    const browser = watchedBrowser();
    let crashes = 0;
    const site = await serve({
      '/': page('Home', ['/fatal', '/unlucky']),
      '/fatal': scripted('Fatal', `await text('/crash-tab')`),
      '/unlucky': scripted('Unlucky', `await text('/crash-browser'); link('/found/again')`),
      '/crash-tab': () => browser.kill(({ isTab }) => isTab),
      '/crash-browser': () => (crashes++ ? data('') : browser.kill(({ isMain }) => isMain)),
    });
    const result = await walk(site.origin, { render: true, browser: browser.path, concurrency: 1, retries: 0 });
    expect(result.listed).toEqual(['/', '/unlucky']);
    expect(found(result)).toEqual(['again']);
    expect(result.records['/fatal']).toMatchObject({ verdict: 'unanswered', detail: expect.stringContaining('crash') });
  });

  test.each([
    ['SIGINT', 130],
    ['SIGTERM', 143],
    ['SIGKILL', null],
  ])('ends on %s, even with a hung tab', async (signal, exitCode) => {
    const browser = watchedBrowser();
    const site = await serve({
      '/': scripted(
        'Hangs',
        `const call = new XMLHttpRequest(); call.open('GET', '/hanging', false); call.send(); while (true);`,
      ),
    });
    const { child, done } = start([site.origin, '--render', '--browser', browser.path, '--timeout', '10m']);
    await vi.waitFor(() => expect(site.targets()).toContain('/hanging'), { timeout: 30_000 });
    expect(browser.processes().some(({ isTab }) => isTab)).toBe(true);
    child.kill(signal);
    expect((await done).code).toBe(exitCode);
    await allEnd(browser);
  });
});
