import { mkdirSync, readFileSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { chromiumPath, describeWithChromium } from '../support/chromium.js';
import { folder, locs, sitewalk, walk } from '../support/run.js';
import { page, range, serve, word } from '../support/server.js';

/** Writes files, each as its content or as that and its time, and returns their folder. */
function build(files, root = folder()) {
  for (const [name, file] of Object.entries(files)) {
    const [content, time] = [file].flat();
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), content);
    if (time) utimesSync(join(root, name), new Date(time), new Date(time));
  }
  return root;
}

const SITE = 'https://example.test';
const read = (files, options = {}) => walk(build(files), { publicUrl: SITE, ...options });
const canonical = (href) => `<link rel="canonical" href="${href}">`;
const modified = (date) => `<meta property="article:modified_time" content="${date}">`;

test('a folder is read under the same rules as a site, and its public host gets no request', async () => {
  const production = await serve({});
  const cwd = build({
    'dist/robots.txt': `User-agent: *\nCrawl-delay: 60\nDisallow: /private\nSitemap: ${production.origin}/old.txt`,
    'dist/old.txt': `${production.origin}/dropped/`,
    'dist/index.html': page('Home', ['blog/', `${production.origin}/about`, 'private.html', 'gone', 'a.pdf', 'b.png']),
    'dist/blog/index.html': page('Blog', ['?page=2', '../moved/', '../thanks/']),
    'dist/about.html': page('About'),
    'dist/private.html': page('Private'),
    'dist/thanks/index.html': page('Thanks', [], '<meta name="robots" content="noindex">'),
    'dist/moved/index.html': page('', [], '<meta http-equiv="refresh" content="0; url=/about">'),
    'dist/a.pdf': '%PDF-1.4',
    'dist/b.png': '<p>not a page',
  });
  const run = await sitewalk(['./dist', '--public-url', production.origin, '--report', 'r.jsonl', '--json'], { cwd });
  const records = run.read('r.jsonl').trim().split('\n').map(JSON.parse);
  expect(Object.fromEntries(records.map(({ url, verdict }) => [url.replace(production.origin, ''), verdict]))).toEqual({
    '/': 'listed',
    '/a.pdf': 'listed',
    '/about': 'listed',
    '/blog/': 'listed',
    '/b.png': 'not-a-page',
    '/dropped/': 'broken',
    '/gone': 'broken',
    '/moved/': 'redirect',
    '/private.html': 'blocked',
    '/thanks/': 'noindex',
  });
  expect(JSON.parse(run.stdout)).toMatchObject({ folder: './dist', requests: 0 });
  expect([run.code, production.requests]).toEqual([0, []]);
  expect(run.stderr).toContain('read from ./dist');
});

describe('a URL is spelt', () => {
  test('as its canonical says, linked or not', async () => {
    const { listed } = await read({
      'index.html': page('Home', ['a.html', 'b/', 'c', 'd.html']),
      'a.html': page('Apples', [], canonical(`${SITE}/a`)),
      'b/index.html': page('Boats', [], canonical(`${SITE}/b`)),
      'c.html': page('Cats', [], canonical('/c/')),
      'd.html': page('Dogs', [], canonical('/d.html')),
      'e.html': page('Eels', [], canonical('/e')),
      'f/index.html': page('Figs', [], canonical('/f/index.html')),
    });
    expect(listed).toEqual(['/', '/a', '/b', '/c/', '/d.html', '/e', '/f/index.html']);
  });

  test('as most links have it, and once', async () => {
    const { listed, records } = await read({
      'index.html': page('Home', ['a', 'b.html', 'c']),
      'a.html': page('Apples', ['a.html', 'index.html']),
      'b.html': page('Boats', ['a.html', 'index.html']),
      'c/index.html': page('Cats', ['../a.html']),
    });
    expect(listed).toEqual(['/', '/a.html', '/b.html', '/c/']);
    expect(records['/a']).toMatchObject({ verdict: 'duplicate', canonical: `${SITE}/a.html` });
  });

  test.for([
    [
      ['a', 'b/'],
      ['/', '/a', '/b/', '/x', '/y/'],
    ],
    [
      ['a.html', 'b/index.html'],
      ['/', '/a.html', '/b/index.html', '/x.html', '/y/index.html'],
    ],
    [[], ['/', '/a.html', '/b/', '/x.html', '/y/']],
  ])('like the links %j where nothing links to it', async ([links, expected]) => {
    const files = ['a.html', 'b/index.html', 'x.html', 'y/index.html'].map((name, n) => [name, page(word(n))]);
    expect((await read({ 'index.html': page('Home', links), ...Object.fromEntries(files) })).listed).toEqual(expected);
  });

  test('with escapes for what a file’s name holds', async () => {
    const names = ['a b', 'é', '100%', 'c#', 'why?', 'x,y'];
    const files = Object.fromEntries(names.map((name, n) => [`${name}.html`, page(word(n))]));
    const { listed } = await read({ 'index.html': page('Home', ['a b.html', '%c3%a9.html']), ...files });
    expect(listed).toEqual([
      '/',
      '/%C3%A9.html',
      '/100%25.html',
      '/a%20b.html',
      '/c%23.html',
      '/why%3F.html',
      '/x,y.html',
    ]);
  });

  test('under the public folder', async () => {
    const files = {
      'index.html': page('Home', ['/shed/a/', '/other']),
      'a/index.html': page('A'),
      'b.html': page('B'),
    };
    const { verdicts } = await read(files, { publicUrl: `${SITE}/shed` });
    expect(verdicts).toEqual({
      '/shed/': 'listed',
      '/shed/a/': 'listed',
      '/shed/b.html': 'listed',
      '/other': 'excluded',
    });
  });
});

test('unlinked pages are listed and flagged, but not error pages, pieces or proofs of ownership', async () => {
  const unlisted = [
    '404.html',
    '500/index.html',
    'de/404.html',
    '200.html',
    '_not-found.html',
    'google0123456789abcdef.html',
  ];
  const kept = [
    'lonely.html',
    'api/delete.html',
    'comic/403.html',
    'comic/404.html',
    'comic/999.html',
    'status/404.html',
  ];
  const { listed, records, summary } = await read({
    'index.html': page('Home', ['404.html', 'status/404.html']),
    ...Object.fromEntries(
      [...unlisted, ...kept, '.git/a.html', 'node_modules/b/c.html'].map((name, n) => [name, page(word(n))]),
    ),
    'menu.html': '<ul><li>One</ul>',
  });
  expect(listed).toEqual(['/', ...kept.map((name) => `/${name}`).sort()]);
  expect(records['/lonely.html']).toMatchObject({ orphan: true, warnings: [expect.stringContaining('no click path')] });
  expect(records['/404.html'].detail).toBe('it is an error page');
  expect(summary.orphans.live).toBe(5);
});

test('many thin pages are all listed, and --max-depth leaves out what lies deeper', async () => {
  const days = range(60, 1).map((n) => [`log/${n}.html`, page(`Entry ${n}`, [`${n + 1}.html`])]);
  const files = { 'index.html': page('Home', ['log/1.html']), ...Object.fromEntries(days) };
  expect((await read(files)).listed).toHaveLength(61);
  expect((await read(files, { maxDepth: 2 })).listed).toEqual(['/', '/log/1.html', '/log/2.html']);
});

test('nothing outside the folder is read', async () => {
  const root = build({
    'secret.html': page('Secret'),
    'dist-other/a.html': page('Beside'),
    'dist/index.html': page('Home', [
      '../secret.html',
      '..%2Fsecret.html',
      '..%5Csecret.html',
      'out.html',
      'up/secret.html',
      'latest/',
    ]),
    'dist/v2/index.html': page('Manual'),
  });
  const links = {
    'out.html': '../secret.html',
    up: '..',
    beside: '../dist-other',
    latest: 'v2',
    loop: '.',
    dead: 'none',
  };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(root, 'dist', name));
  const notices = [];
  const { listed } = await walk(pathToFileURL(join(root, 'dist')), {
    publicUrl: SITE,
    onNotice: (text) => notices.push(text),
  });
  expect([listed, notices]).toEqual([['/', '/latest/'], [expect.stringContaining('lead out of')]]);
});

describe('lastmod', () => {
  const datesOf = async (files, options) =>
    Object.values((await read(files, options)).entries).map(({ lastmod }) => lastmod);
  const built = {
    'index.html': page('Home', ['a.html', 'b.html', 'c.pdf']),
    'a.html': page('Apples', [], modified('2021-01-09T12:00:00Z')),
    'b.html': page('Boats'),
    'c.pdf': ['%PDF-1.4', '2019-05-01T00:00:00Z'],
  };

  test('is never the time of the build', async () => {
    expect(await datesOf(built)).toEqual([undefined, '2021-01-09T12:00:00Z', undefined, '2019-05-01T00:00:00Z']);
    expect(await datesOf(built, { lastmod: 'header' })).not.toContain(undefined);
  });

  test('is the file’s time where files were edited one by one', async () => {
    const times = ['2020-01-01T00:00:00Z', '2021-01-01T00:00:00Z', '2022-01-01T00:00:00Z'];
    const files = ['index.html', 'a.html', 'b.html'].map((name, n) => [name, [built[name], times[n]]]);
    expect(await datesOf(Object.fromEntries(files))).toEqual(times);
  });

  test('moves, with a state file, only for the pages that a new build changed', async () => {
    const options = { state: join(folder(), 's.db') };
    await read(built, options);
    const { records, summary, listed } = await read(
      { ...built, 'b.html': page('Barges'), 'new.html': page('New') },
      options,
    );
    expect([records['/'].lastmod, records['/b.html'].lastmodSource]).toEqual([null, 'observed']);
    expect(summary.changes).toMatchObject({ added: 1, changed: 1, removed: 0 });
    expect((await walk(undefined, { ...options, offline: true, ignore: 'nofollow' })).listed).toEqual(listed);
  });
});

test('what a run writes into the folder is no page for the next', async () => {
  const cwd = build({ 'public/index.html': page('Home', ['a.html']), 'public/a.html': page('A') });
  const run = () =>
    sitewalk(
      ['public', '--public-url', SITE, '-o', 'public/map.html', '--max-entries', '1', '--report', 'public/r.html'],
      { cwd },
    );
  await run();
  const before = readFileSync(join(cwd, 'public/map.html'), 'utf8');
  const again = await run();
  expect([again.read('public/map.html'), again.stderr]).toEqual([before, expect.stringContaining('Listed 2 URLs')]);
});

describeWithChromium('with --render', () => {
  test('a folder’s scripts are run', async () => {
    const { records } = await read(
      {
        'index.html': page('Home', ['<script type="module" src="menu.js"></script>']),
        'menu.js': `document.body.insertAdjacentHTML('beforeend', '<a href="' + btoa('one') + '">x</a>')`,
        'b25l.html': page('Apples'),
      },
      { render: true, browser: chromiumPath },
    );
    expect(records['/b25l']).toMatchObject({ verdict: 'listed', depth: 1 });
  });
});

test('a wrong folder is named, with the remedy', async () => {
  const cwd = build({ 'site/dist/index.html': page('Home'), 'file.html': '' });
  const run = (...args) => sitewalk(args, { cwd });
  const failure = (code, words) => ({ code, stderr: expect.stringContaining(words) });
  expect(await run('site/dist')).toMatchObject(failure(2, '--public-url'));
  expect(await run('./none', '--public-url', SITE)).toMatchObject(failure(2, 'not a web address or a folder'));
  expect(await run('./file.html/', '--public-url', SITE)).toMatchObject(failure(2, 'not a web address or a folder'));
  expect(await run('./site', '--public-url', SITE)).toMatchObject(failure(1, 'such as site/dist'));
  expect(locs((await run('./site', '--public-url', SITE, '--force', '-o', '-')).stdout)).toEqual([`${SITE}/dist/`]);
});
