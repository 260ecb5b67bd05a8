import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { check } from '../../src/index.js';
import { index, urlset } from '../sitemap/helpers.js';
import { folder, sitewalk } from '../support/run.js';
import { page, redirect, serve } from '../support/server.js';

function list(lines, name = 'old.txt') {
  const path = join(folder(), name);
  writeFileSync(path, lines.join('\n'));
  return path;
}

const codesOf = ({ moves }) =>
  Object.fromEntries(
    moves.map(({ url, problems }) => [url.replace(/^\w+:\/\/[^/]+/, ''), problems.map(({ code }) => code).join(' ')]),
  );

test('each way in which a move goes wrong is named, and only the two sites are requested', async () => {
  const third = await serve({});
  const fresh = await serve({
    '/robots.txt': 'User-agent: *\nDisallow: /private',
    '/': page('Home', ['/unlisted']),
    '/a': page('Apples'),
    '/b': redirect('/b/'),
    '/b/': page('Boats'),
    '/hidden': page('Hidden', [], '<meta name="robots" content="noindex">'),
    '/copy': page('Apples', [], '<link rel="canonical" href="/a">'),
    '/round': redirect('/about'),
    '/about': redirect('/round'),
    '/out': redirect(`${third.origin}/`),
    '/logo.png': { body: 'png', headers: { 'content-type': 'image/png' } },
  });
  const to = (path, status) => redirect(fresh.origin + path, status);
  const CASES = {
    '/': [to('/'), ''],
    '/index.php': [to('/'), ''],
    '/a': [to('/a#top', 308), ''],
    '/logo.png': [to('/logo.png'), ''],
    '/chain': [to('/b'), 'chain'],
    '/temporary': [to('/a', 302), 'temporary'],
    '/refresh': [page('', [], `<meta http-equiv="refresh" content="0; url=${fresh.origin}/a">`), 'refresh'],
    '/lost': [to('/none'), 'dead'],
    '/forgotten': [undefined, 'dead'],
    '/lazy': [to('/'), 'home'],
    '/?p=12': [to('/'), 'home'],
    '/hidden': [to('/hidden'), 'noindex'],
    '/copy': [to('/copy'), 'unlistable'],
    '/stays': [page('Still here'), 'not-moved'],
    '/self': [redirect('/self'), 'loop'],
    '/round': [to('/round'), 'loop'],
    '/sold': [redirect(`${third.origin}/`), 'elsewhere'],
    '/out': [to('/out'), 'elsewhere chain'],
    '/private': [to('/private'), 'blocked'],
    '/closed': [to('/a'), 'blocked'],
    '/logout': [to('/'), 'not-checked'],
  };
  const old = await serve({
    '/robots.txt': 'User-agent: *\nDisallow: /closed',
    ...Object.fromEntries(Object.entries(CASES).map(([path, [route]]) => [path, route])),
  });
  const source = list([...Object.keys(CASES).map((path) => old.origin + path), `${third.origin}/foreign`]);
  const result = await check(source, { movedTo: fresh.origin, auth: 'me:secret' });
  expect(codesOf(result)).toEqual({
    ...Object.fromEntries(Object.entries(CASES).map(([path, [, codes]]) => [path, codes])),
    '/foreign': 'not-checked',
  });
  expect(result).toMatchObject({ urls: 22, errors: 14, warnings: 4 });
  expect(result.moves[4]).toMatchObject({
    finalUrl: `${fresh.origin}/b/`,
    redirects: [{ status: 301 }, { url: `${fresh.origin}/b` }],
  });
  expect([
    third.requests,
    [...old.targets(), ...fresh.targets()].filter((path) => /unlisted|closed|logout/.test(path)),
  ]).toEqual([[], []]);
  expect([old, fresh].map(({ requests }) => requests.some(({ headers }) => headers.authorization))).toEqual([
    false,
    true,
  ]);
});

test('a not-found page that answers 200 is a dead end', async () => {
  const pages = { '/': page('Home'), '/a': page('Apples') };
  const fresh = await serve(({ url }) =>
    url === '/robots.txt' ? undefined : (pages[url] ?? page('Sorry, we looked everywhere')),
  );
  const old = await serve(({ url }) => redirect(fresh.origin + url));
  const result = await check(list([`${old.origin}/a`, `${old.origin}/b`]), { movedTo: fresh.origin });
  expect(codesOf(result)).toEqual({ '/a': '', '/b': 'dead' });
});

test('a move within one host takes paths, and a folder as the new site', async () => {
  const site = await serve({
    '/new/': page('Home'),
    '/new/a': page('Apples'),
    '/old/': redirect('/new/'),
    '/old/a': redirect('/new/a'),
    '/old/b': redirect('/new/'),
    '/old/c': page('Cats'),
  });
  const result = await check(list(['Page,Views', '/old/,9', '/old/a,3', '/old/b,2', '/old/c,1'], 'a.csv'), {
    movedTo: `${site.origin}/new/`,
  });
  expect(codesOf(result)).toEqual({ '/old/': '', '/old/a': '', '/old/b': 'home', '/old/c': 'not-moved' });
});

test('the old site’s own index is read, but not one that has moved too', async () => {
  const fresh = await serve({ '/': page('Home'), '/a': page('A'), '/map.xml': () => urlset([`${fresh.origin}/a`]) });
  const old = await serve({
    '/index.xml': () => index([`${old.origin}/part.xml`]),
    '/part.xml': () => urlset([`${old.origin}/a`]),
    '/map.xml': redirect(`${fresh.origin}/map.xml`),
    '/rebuilt.xml': urlset([`${fresh.origin}/a`]),
    '/a': redirect(`${fresh.origin}/a`),
  });
  const run = (name) => sitewalk(['check', old.origin + name, '--moved-to', `127.0.0.1:${fresh.port}`]);
  expect(await run('/index.xml')).toMatchObject({
    code: 0,
    stdout: '',
    stderr: expect.stringContaining('no problems'),
  });
  expect(await run('/map.xml')).toMatchObject({ code: 1, stderr: expect.stringContaining('name a saved copy') });
  expect(await run('/rebuilt.xml')).toMatchObject({ code: 1, stderr: expect.stringContaining('from before the move') });
});

test('the command prints, gives JSON and writes reports, in which a site’s text stays text', async () => {
  const fresh = await serve({ '/': page('Home') });
  const old = await serve(({ url }) => redirect(fresh.origin + url, 302));
  const source = list([`${old.origin}/`, `${old.origin}/a'b;=1+1?x&amp;y`]);
  const reports = ['m.html', 'm.csv', 'm.jsonl'].flatMap((name) => ['--report', name]);
  const run = await sitewalk(['check', source, '--moved-to', fresh.origin, ...reports]);
  expect(run).toMatchObject({
    code: 3,
    stdout: expect.stringMatching(/^error: dead \(1 URL\).*error: temporary \(2 URLs\)/s),
  });
  expect(run.read('m.html')).toContain('a&apos;b;=1+1?x&amp;amp;y');
  expect(run.read('m.csv')).toMatch(/;'=1\+1.*,302,error,dead temporary,/);
  const { moves } = JSON.parse((await sitewalk(['check', source, '--moved-to', fresh.origin, '--json'])).stdout);
  expect(run.read('m.jsonl').trim().split('\n').map(JSON.parse)).toEqual(moves);
  expect((await sitewalk(['check', source, '--report', 'm.csv'])).code).toBe(2);
});

test('an old site that is gone is one error', async () => {
  const [fresh, old] = [await serve({ '/': page('Home') }), await serve({})];
  await old.close();
  await expect(check(list([`${old.origin}/a`]), { movedTo: fresh.origin, retries: 0 })).rejects.toMatchObject({
    code: 'unreachable',
  });
});
