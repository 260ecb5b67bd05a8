import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { check } from '../../src/index.js';
import { urlset } from '../sitemap/helpers.js';
import { folder, sitewalk } from '../support/run.js';
import { flatSite, page, redirect, serve } from '../support/server.js';

test('check names file and line, and exits 3 on an error', async () => {
  const cwd = folder();
  writeFileSync(join(cwd, 'good.xml'), urlset(['https://example.com/a']));
  writeFileSync(join(cwd, 'bad.xml'), urlset(['https://example.com/a', 'https://example.com/?a&b']));
  expect(await sitewalk(['check', 'good.xml'], { cwd })).toMatchObject({
    code: 0,
    stderr: 'Checked 1 URL in 1 file: no problems\n',
  });
  expect(await sitewalk(['check', 'bad.xml'], { cwd })).toMatchObject({
    code: 3,
    stdout: expect.stringMatching(/^bad.xml:3: error: /),
  });
  expect(await sitewalk(['check', 'none.xml'], { cwd })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('no such file'),
  });
});

test('check --live gives the crawl’s verdicts, follows no link, and stays on the site', async () => {
  const other = await serve({});
  const paths = ['/', '/gone', '/moved', '/hidden', '/private', '/copy', '/logout'];
  const site = await serve({
    '/map.xml': () => urlset([...paths.map((path) => site.origin + path), `${other.origin}/x`]),
    '/robots.txt': 'User-agent: *\nDisallow: /private',
    '/': page('Home', ['/unlisted']),
    '/moved': redirect('/'),
    '/hidden': page('Hidden', [], '<meta name="robots" content="noindex">'),
    '/copy': page('Copy', [], '<link rel="canonical" href="/original">'),
    '/original': page('Original'),
  });
  const run = await sitewalk(['check', `${site.origin}/map.xml`, '--live', '--json']);
  const live = JSON.parse(run.stdout).problems.filter(({ code }) => code === 'live');
  expect(live.map(({ line, message }) => `${line} ${/ is (\S+):/.exec(message)[1]}`)).toEqual([
    '3 broken',
    '4 redirect',
    '5 noindex',
    '6 blocked',
    '7 canonicalised',
    '8 action',
  ]);
  expect(run.code).toBe(3);
  expect([other.requests, site.targets().filter((target) => /unlisted|private|logout/.test(target))]).toEqual([[], []]);
});

async function indexNow(status = 200, body = '') {
  const posts = [];
  const mock = await serve({ '/indexnow': async (request) => posts.push(await json(request)) && { status, body } });
  return { posts, flags: ['--endpoint', `${mock.origin}/indexnow`] };
}

test('submit makes the key, waits for it to be published, and then sends only what changed', async () => {
  const routes = flatSite(4);
  const site = await serve(routes);
  const online = {};
  const { origin, port } = await serve(online);
  const { posts, flags } = await indexNow();
  const cwd = folder();
  const run = (...args) => sitewalk(args, { cwd });
  const crawl = () => run(site.origin, '--state', 's.db', '--public-url', origin, '-o', 'public/sitemap.xml');
  await crawl();

  const dry = await run('submit', 'public/sitemap.xml', '--dry-run', ...flags);
  expect([dry.code, dry.stdout.trim().split('\n').length, readdirSync(join(cwd, 'public'))]).toEqual([
    0,
    5,
    ['sitemap.xml'],
  ]);
  const first = await run('submit', 'public/sitemap.xml', ...flags);
  const [, key] = new RegExp(`Publish it as ${origin}/(\\w{32}).txt`).exec(first.stderr);
  expect([first.code, first.read(`public/${key}.txt`), posts]).toEqual([1, key, []]);
  const early = await run('submit', 'public/sitemap.xml', ...flags);
  expect([early.code, early.stderr, posts]).toEqual([1, expect.stringContaining('answers 404; deploy the key'), []]);
  online[`/${key}.txt`] = `${key}\r\n`;
  expect((await run('submit', 'public/sitemap.xml', ...flags)).code).toBe(0);
  expect(posts.pop()).toEqual({ host: `127.0.0.1:${port}`, key, urlList: dry.stdout.trim().split('\n') });

  Object.assign(routes, {
    '/page/1': page('Edited', ['/new', '/never-was']),
    '/new': page('New'),
    '/page/2': undefined,
  });
  await crawl();
  await run('submit', '--state', 's.db', '--key-dir', 'public', ...flags);
  expect(posts.pop().urlList).toEqual(['/new', '/page/1', '/page/2'].map((path) => origin + path));
  await crawl();
  expect((await run('submit', '--state', 's.db', '--key', key, ...flags)).stderr).toContain('Nothing has changed');
  expect(posts).toEqual([]);
});

test.for([
  ['a key that cannot be confirmed', { status: 403 }, '', /Could not confirm.*status 403\. The key was not found/s],
  ['a key that is online', 'abcdefgh1', '', /^1 URL: status 403\. The key is online/],
  ['a pending verification', 'abcdefgh1', '{"errorCode":"SiteVerificationNotCompleted"}', /still verifying.*wait/],
  ['a page in place of the key', page('Not found'), '', /does not hold the key/],
])('submit explains a refusal with %s, and exits 1', async ([, keyFile, answer, words]) => {
  const site = await serve({ '/abcdefgh1.txt': keyFile });
  const cwd = folder();
  writeFileSync(join(cwd, 'map.txt'), `${site.origin}/\n`);
  const { flags } = await indexNow(403, answer);
  const run = await sitewalk(['submit', 'map.txt', '--key', 'abcdefgh1', ...flags], { cwd });
  expect(run).toMatchObject({ code: 1, stderr: expect.stringMatching(words) });
});

test('a sitemap on another host passes once the site’s robots.txt names it, and the site gets no credentials', async () => {
  const routes = { '/a': page('A') };
  const site = await serve(routes);
  const files = await serve({ '/maps/site.xml': urlset([`${site.origin}/a`, `${site.origin}/gone`]) });
  const source = `${files.origin}/maps/site.xml`;
  expect((await check(source)).problems.map(({ message }) => message)).toEqual(
    Array(2).fill(expect.stringContaining(`name it in ${site.origin}/robots.txt`)),
  );
  routes['/robots.txt'] = `Sitemap: ${source}`;
  expect((await check(source)).problems).toEqual([]);
  expect((await check(source, { live: true, auth: 'me:secret' })).problems).toMatchObject([{ code: 'live', line: 3 }]);
  expect(site.requests.filter(({ headers }) => headers.authorization)).toEqual([]);
});
