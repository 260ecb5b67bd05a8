import { copyFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'libsql';
import { expect, test } from 'vitest';
import { demoRoutes } from '../../fixtures/demo-site.js';
import { crawl, why } from '../../src/index.js';
import { folder, locs, ROOT, sitewalk, start, walk } from '../support/run.js';
import { flatSite, range, serve } from '../support/server.js';

const patched = (offset, bytes) => (file) =>
  Buffer.concat([file.subarray(0, offset), bytes, file.subarray(offset + bytes.length)]);

test.for([
  ['is not a sitewalk state file', () => 'Some notes of mine'],
  ['is not a sitewalk state file', patched(68, Buffer.alloc(4))],
  ['has format 99, from a newer sitewalk', patched(60, Buffer.from([0, 0, 0, 99]))],
  ['is damaged', (file) => file.subarray(0, file.length / 2)],
  ['is damaged', patched(16_384 * 3, Buffer.alloc(2000, 0xee))],
  ['belongs to http://127.0.0.1', (file) => file],
])('a file that %s is refused and left untouched', async ([cause, spoil]) => {
  const [site, other] = [await serve(flatSite(3)), await serve({})];
  const { cwd } = await sitewalk([site.origin, '--state', 's.db', '-o', '-']);
  const spoilt = Buffer.from(spoil(readFileSync(join(cwd, 's.db'))));
  writeFileSync(join(cwd, 's.db'), spoilt);
  const run = await sitewalk([other.origin, '--state', 's.db'], { cwd });
  expect(run).toMatchObject({ code: 1, stderr: expect.stringContaining(`The state file s.db ${cause}`) });
  expect([readdirSync(cwd), other.requests]).toEqual([['s.db'], []]);
  expect(readFileSync(join(cwd, 's.db')).equals(spoilt)).toBe(true);
});

test('a file in use by a running crawl is refused, and that crawl goes on', async () => {
  const cwd = folder();
  const routes = flatSite(3);
  let rivals = [];
  const site = await serve(async ({ url }) => {
    if (url === '/page/1')
      rivals = await Promise.all(
        [site.origin, 'why /'].map((words) => sitewalk([...words.split(' '), '--state', 's.db'], { cwd })),
      );
    return routes[url];
  });
  expect((await start([site.origin, '--state', 's.db'], { cwd }).done).code).toBe(0);
  expect(rivals.map(({ stderr }) => /is in use by a running crawl/.test(stderr))).toEqual([true, true]);
});

test('the views can be queried', async () => {
  const site = await serve({ ...flatSite(2), '/page/1': undefined });
  const state = join(folder(), 's.db');
  await walk(site.origin, { state });
  const db = new Database(state);
  expect(db.prepare('SELECT url, verdict, status, depth, referrer FROM pages ORDER BY url').raw().all()).toEqual([
    [`${site.origin}/`, 'listed', 200, 0, null],
    [`${site.origin}/page/0`, 'listed', 200, 1, `${site.origin}/`],
    [`${site.origin}/page/1`, 'broken', 404, 1, `${site.origin}/`],
  ]);
  expect(db.prepare('SELECT page, link FROM broken_links').raw().all()).toEqual([
    [`${site.origin}/`, `${site.origin}/page/1`],
  ]);
  db.close();
});

test('a version-1 file opens whole: for why, offline and a re-crawl', async () => {
  const cwd = folder();
  const state = join(cwd, 's.db');
  copyFileSync(join(ROOT, 'fixtures/state-v1.db'), state);
  const sitemap = readFileSync(join(ROOT, 'fixtures/state-v1.txt'), 'utf8').trim().split('\n');
  expect(why('/journal/frost', { state }).record).toMatchObject({
    verdict: 'listed',
    depth: 2,
    lastmod: '2024-02-11T09:00:00Z',
  });
  const stored = (await sitewalk(['--state', state, '--offline', '-o', '-'])).stdout;
  expect([locs(stored), stored]).toEqual([sitemap, expect.stringContaining('<lastmod>2024-02-11T09:00:00Z')]);

  // The file's site is http://demo.test, which this server stands in for as its proxy.
  const proxy = await serve((request) => demoRoutes(request.url.replace('http://demo.test', ''), request.headers));
  const lastmods = (xml) => xml.match(/<loc>.*?<\/loc>(\s*<lastmod>.*?<\/lastmod>)?/g);
  // The first run downloads every page again, and the second compares with what that one stored.
  for (const _ of range(2)) {
    proxy.requests.length = 0;
    const run = await sitewalk(['http://demo.test', '--state', state, '--proxy', proxy.origin, '--json']);
    expect(JSON.parse(run.stdout).changes).toEqual({ added: 0, removed: 0, changed: 0, broken: 0 });
    expect(lastmods(run.read('sitemap.xml'))).toEqual(lastmods(stored));
  }
  expect(proxy.requests.filter(({ status }) => status === 304).length).toBeGreaterThan(5);
});

test('close releases the file, also when the records were not read to their end', async () => {
  const site = await serve(flatSite(300));
  const state = join(folder(), 's.db');
  const crawled = await crawl(site.origin, { state });
  const [first] = crawled.records();
  crawled.close();
  expect(first.verdict).toBe('listed');
  expect((await sitewalk([site.origin, '--state', state, '-q'])).stderr).toBe('');
});
