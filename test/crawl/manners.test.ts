import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { folder, locs, sitewalk, walk } from '../support/run.js';
import { flatSite, page, range, serve, word } from '../support/server.js';

/** The mean is used because a busy machine may hand the server two requests at once. */
const meanGap = ({ requests }) => (requests.at(-1).at - requests[1].at) / (requests.length - 2);

test.for([1, 3])('no more than %i requests are in flight', async (concurrency) => {
  const routes = flatSite(20);
  const site = await serve(({ url }) => sleep(15, routes[url]));
  await walk(site.origin, { concurrency });
  expect(site.load.most).toBe(concurrency);
});

test('--rate keeps starts apart', async () => {
  const site = await serve(flatSite(15));
  await walk(site.origin, { rate: 20 });
  expect(meanGap(site)).toBeGreaterThan(45);
});

test('Crawl-delay is kept and announced, unless ignored', async () => {
  const site = await serve({ ...flatSite(5), '/robots.txt': 'User-agent: *\nCrawl-delay: 0.2' });
  expect((await sitewalk([site.origin])).stderr).toContain('Crawl-delay: 0.2, so every 1,000 pages take 4 minutes');
  expect(meanGap(site)).toBeGreaterThan(185);
  expect((await sitewalk([site.origin, '--ignore', 'crawl-delay'])).stderr).not.toContain('Crawl-delay');
});

test('check --live announces Crawl-delay too', async () => {
  const site = await serve({ '/': page('Home'), '/robots.txt': 'User-agent: *\nCrawl-delay: 0.1' });
  const cwd = folder();
  writeFileSync(join(cwd, 'map.txt'), `${site.origin}/\n`);
  expect((await sitewalk(['check', 'map.txt', '--live'], { cwd })).stderr).toContain('Crawl-delay: 0.1');
});

test('Retry-After holds back the whole crawl', async () => {
  const routes = flatSite(6);
  const site = await serve(({ url }) =>
    site.requests.length === 4 ? { status: 503, headers: { 'retry-after': '1' } } : routes[url],
  );
  expect((await walk(site.origin, { concurrency: 1 })).listed).toHaveLength(7);
  expect(site.requests[4].at - site.requests[3].at).toBeGreaterThan(990);
});

test.for([
  [429, { 'retry-after': '1' }],
  [429, {}],
  [503, {}],
])('a site that allows 40 requests a second and then says %i %o loses no page', async ([status, headers]) => {
  const routes = flatSite(150);
  const site = await serve(({ url }) => {
    const recent = site.requests.filter((request) => request.status === 200 && request.at > performance.now() - 1000);
    return recent.length >= 40 ? { status, headers } : routes[url];
  });
  expect((await walk(site.origin)).listed).toHaveLength(151);
  expect(site.requests.length).toBeLessThan(230);
});

test('a section that always fails does not pass for a dead server', async () => {
  const routes = flatSite(60);
  const site = await serve(({ url }) =>
    /^\/page\/[1-4]\d/.test(url) ? { status: url.endsWith('0') ? 403 : 500 } : routes[url],
  );
  const { summary } = await walk(site.origin, { retries: 1 });
  expect(summary.cutShort).toBeNull();
  expect(summary.verdicts).toMatchObject({ listed: 21, unanswered: 36, broken: 4 });
});

test('a server that restarts loses no page', async () => {
  const routes = flatSite(60);
  const site = await serve(({ url }) =>
    performance.now() - (site.requests[20]?.at ?? -Infinity) < 2500 ? { status: 502 } : routes[url],
  );
  expect((await walk(site.origin)).listed).toHaveLength(61);
});

test('a server that dies, or turns on us, gets few more requests and no sitemap; the same command then goes on', async () => {
  const deaths = [
    (request) => Boolean(request.socket.resetAndDestroy()),
    () => ({ status: 503 }),
    () => ({ status: 403 }),
  ];
  const attempts = deaths.map(async (death) => {
    const routes = flatSite(400);
    let isDead = () => site.requests.length > 100;
    const site = await serve((request) => (isDead() ? death(request) : routes[request.url]));
    const cwd = folder();
    const args = [site.origin, '--state', 'site.db'];
    const first = await sitewalk(args, { cwd });
    expect(first.code).toBe(1);
    expect(first.stderr).toMatch(
      /No sitemap was written, because the server (stopped answering|began refusing every request)/,
    );
    expect(site.requests.length).toBeLessThan(100 + 48);
    expect(existsSync(join(cwd, 'sitemap.xml'))).toBe(false);

    isDead = () => false;
    site.requests.length = 0;
    const second = await sitewalk(args, { cwd });
    expect(locs(second.read('sitemap.xml'))).toHaveLength(401);
    expect(site.requests.length).toBeLessThan(320);
  });
  await Promise.all(attempts);
});

test('nothing is written beside the sitemap while the guard asks the site', async () => {
  const hidden = range(20).map((number) => `/hidden/${word(number)}`);
  const cwd = folder();
  const seen = new Set();
  let hub = page('Hub', hidden);
  const site = await serve(({ url }) => {
    if (hub.status && hidden.includes(url)) seen.add(readdirSync(cwd).join());
    return { '/': page('Home', ['/hub']), '/hub': hub }[url] ?? (hidden.includes(url) ? page(url) : undefined);
  });
  await sitewalk([site.origin], { cwd });
  hub = { status: 403 };
  expect((await sitewalk([site.origin], { cwd })).code).toBe(1);
  expect([...seen]).toEqual(['sitemap.xml']);
});

async function crawlTwice(change, args = []) {
  const routes = { ...flatSite(100), '/hub': page('Hub', ['/x1', '/x2', '/x3', '/x4', '/x5', '/x6']) };
  for (const number of [1, 2, 3, 4, 5, 6]) routes[`/x${number}`] = page(`X${number}`);
  routes['/page/0'] = page('Zero', ['/hub']);
  const site = await serve(routes);
  const cwd = folder();
  const before = (await sitewalk([site.origin], { cwd })).read('sitemap.xml');
  change(routes);
  const run = await sitewalk([site.origin, '--retries', '0', '--report', 'r.csv', ...args], { cwd });
  return { ...run, kept: run.read('sitemap.xml') === before };
}

test.for([
  ['halved', (routes) => Object.assign(routes, flatSite(40)), 'it would shrink from 108 URLs to 41'],
  [
    'cut off by an unanswered hub',
    (routes) => Object.assign(routes, { '/hub': { status: 500 } }),
    '7 of its 108 URLs would be lost',
  ],
  [
    'cut off by a hub that is newly 403',
    (routes) => Object.assign(routes, { '/hub': { status: 403 } }),
    '7 of its 108 URLs would be lost',
  ],
])('a good sitemap is not replaced by one that is %s', async ([, change, message]) => {
  const refused = await crawlTwice(change);
  expect(readdirSync(refused.cwd)).toEqual(['r.csv', 'sitemap.xml']);
  expect(refused).toMatchObject({ code: 1, kept: true, stderr: expect.stringContaining(message) });
  expect(refused.read('r.csv')).toContain('/page/1');
  expect(await crawlTwice(change, ['--force'])).toMatchObject({ code: 0, kept: false });
});

test.for([
  ['pages that are really gone', (routes) => delete routes['/hub']],
  [
    'deleted pages beside a link that fails',
    (routes) => {
      for (const path of ['/hub', '/x1', '/x2', '/x3', '/x4', '/x5', '/x6']) delete routes[path];
      routes['/page/5'] = { status: 500 };
    },
  ],
  ['one unanswered page', (routes) => Object.assign(routes, { '/page/5': { status: 500 } })],
])('it is replaced despite %s', async ([, change]) => {
  expect(await crawlTwice(change)).toMatchObject({ code: 0, kept: false });
});

test('another site’s sitemap is no reason to refuse, and --force writes no empty one', async () => {
  const site = await serve({ '/': page('Home'), '/empty/': { status: 404 } });
  const cwd = folder();
  writeFileSync(join(cwd, 'map.txt'), 'https://example.com/a\nhttps://example.com/b\nhttps://example.com/c\n');
  expect((await sitewalk([site.origin, '-o', 'map.txt'], { cwd })).read('map.txt')).toBe(`${site.origin}/\n`);
  expect((await sitewalk([`${site.origin}/empty/`, '-o', 'map.txt', '--force'], { cwd })).code).toBe(1);
});
