import { readFileSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { crawl } from '../../src/index.js';
import { urlset } from '../sitemap/helpers.js';
import { folder, sitewalk, walk } from '../support/run.js';
import { flatSite, page, range, redirect, serve, word } from '../support/server.js';
import { counts, findingOf, publish, scratchFile } from './helpers.js';

const summaryIn = (html: string) => JSON.parse(/id="summary">(.*?)<\/script>/.exec(html)?.[1] ?? '');

test('the outcome is none, written or refused, in the summary and in the report', async () => {
  const routes = flatSite(8);
  const { origin } = await serve(routes);
  const [output, report] = [scratchFile('sitemap.xml'), scratchFile('r.html')];
  const outcomes = (site) => [site.summary.outcome, summaryIn(readFileSync(report, 'utf8')).outcome];
  const site = await crawl(origin, { output, report });
  onTestFinished(() => site.close());
  expect(outcomes(site)).toEqual(['none', 'none']);
  await site.write();
  expect(outcomes(site)).toEqual(['written', 'written']);

  routes['/'] = page('Home', ['/page/0', '/page/1']);
  const run = await sitewalk([origin, '-o', output, '--report', 'r.html', '--json']);
  const refusal = `${output} was left as it is, because it would shrink from 9 URLs to 3.`;
  expect(run.code).toBe(1);
  expect(JSON.parse(run.stdout)).toMatchObject({ outcome: 'refused', refusal });
  expect(summaryIn(run.read('r.html'))).toMatchObject({ outcome: 'refused', refusal });
});

test('what a dead server was never asked for is unchecked, and neither broken nor removed', async () => {
  const routes = flatSite(60);
  let lifetime = Number.POSITIVE_INFINITY;
  // So long a wait ends the run at once.
  const down = { status: 503, headers: { 'retry-after': '3600' } };
  const site = await serve(({ url }) => (lifetime-- > 0 ? routes[url] : down));
  const state = scratchFile('s.db');
  await publish(site.origin, { state });
  site.requests.length = 0;
  lifetime = 12;
  const { records, summary } = await walk(site.origin, { state, concurrency: 1, retries: 0 });
  const unasked = Object.keys(routes).filter((path) => !site.targets().includes(path));
  expect(unasked.length).toBeGreaterThan(20);
  for (const path of unasked) expect(records[path]).toMatchObject({ verdict: 'unchecked', change: null, findings: [] });
  expect(summary.changes.removed).toBe(0);
  expect(counts(summary)).toMatchObject({ 'cut-short': 1 });
});

test('a run that --max-pages ends has no removals, and says that its changes are inconclusive', async () => {
  const { origin } = await serve({ ...flatSite(6), '/page/5': page('Hub', ['/deep']), '/deep': page('Deep') });
  const cwd = folder();
  await publish(origin, { state: `${cwd}/s.db` });
  const { stdout, stderr } = await sitewalk([origin, '--state', 's.db', '--max-pages', '3', '--json'], { cwd });
  expect(JSON.parse(stdout)).toMatchObject({
    changes: { added: 0, removed: 0, changed: 0, broken: 0 },
    verdicts: { listed: 3, limit: 4, unchecked: 1, broken: 0, orphan: 0 },
  });
  expect(stderr).toContain('0 newly broken (inconclusive');
});

test('a page that lost its links is unchecked, and one that begins to fail is newly broken', async () => {
  const routes = flatSite(3);
  const { origin } = await serve(routes);
  const state = scratchFile('s.db');
  await publish(origin, { state });
  Object.assign(routes, {
    '/': page('Home', ['/page/0', '/page/1']),
    '/page/1': { status: 500 },
    '/page/2': undefined,
  });
  const { records, summary } = await walk(origin, { state, retries: 0 });
  expect(records['/page/2']).toMatchObject({ verdict: 'unchecked', status: null, orphan: false, change: 'removed' });
  expect(records['/page/1']).toMatchObject({ verdict: 'unanswered', change: 'broken' });
  expect(summary.changes).toMatchObject({ removed: 1, broken: 1 });
  expect(summary.verdicts.orphan).toBe(0);
});

test('orphans are counted one way', async () => {
  const routes = { ...flatSite(3), '/lonely': page('Lonely'), '/moved': redirect('/') };
  const { origin } = await serve(routes);
  const [state, known] = [scratchFile('s.db'), scratchFile('known.txt')];
  await publish(origin, { state });
  routes['/'] = page('Home', ['/page/0', '/page/1']);
  writeFileSync(known, '/lonely\n/moved\n/dead\n');
  const { summary } = await walk(origin, { state, known });
  expect(summary.orphans).toMatchObject({ live: 1, dead: 1 });
  expect(summary.verdicts.orphan).toBe(1);
  expect(counts(summary)).toMatchObject({ 'orphan-page': 1, 'dead-known-url': 1 });
});

test('a quarter of the site turning noindex is a finding', async () => {
  const routes = flatSite(11);
  const { origin } = await serve(routes);
  const state = scratchFile('s.db');
  await publish(origin, { state });
  for (const n of range(3)) routes[`/page/${n}`] = page(word(n), [], '<meta name="robots" content="noindex">');
  const { summary } = await walk(origin, { state });
  expect(findingOf(summary, 'dropped-page')).toMatchObject({ count: 3, causes: [{ count: 3, verdict: 'noindex' }] });
});

test('the page to fix is the one that links to the redirect', async () => {
  const { origin } = await serve({
    '/': page('Home', ['/a']),
    '/a': page('A', ['<a href="old">Prices</a>']),
    '/old': redirect('/gone'),
  });
  const { records } = await walk(origin, { audit: true });
  expect(records['/gone']).toMatchObject({
    linkedFrom: [`${origin}/a`],
    faultyLinks: [{ code: 'broken-link', page: `${origin}/a`, kind: 'link', href: 'old', text: 'Prices' }],
  });
  expect(records['/old']).toMatchObject({ linkedFrom: [`${origin}/a`], findings: ['dead-redirect', 'flagged-url'] });
});

test('links to local files and mistyped schemes are broken, and links for other programs are not', async () => {
  const faulty = ['file:///C:/site/a.html', 'C:\\site\\b.html', 'htp://a.test/', 'htttps://a.test/', 'ttp://a.test/'];
  faulty.push('malto:me@a.test', 'www.a.test:8080/x');
  const fine = ['mailto:me@a.test', 'tel:123', 'ftp://a.test/', 'ssh://a.test', 'sms:1', 'git://a.test/x', 'data:,x'];
  const { origin } = await serve({ '/': page('Home', [...faulty, ...fine]) });
  const { verdicts, records } = await walk(origin);
  expect(verdicts).toEqual({ '/': 'listed', ...Object.fromEntries(faulty.map((href) => [href, 'broken'])) });
  expect(records[faulty[0]]).toMatchObject({
    detail: expect.stringContaining('a file on'),
    linkedFrom: [`${origin}/`],
  });
  expect(records['htp://a.test/'].detail).toBe('its scheme, htp:, is mistyped');
});

test('a sitemap that was read only in part lacks no page', async () => {
  const site = await serve({
    ...flatSite(3),
    '/robots.txt': 'Sitemap: /one.xml\nSitemap: /lost.xml',
    '/one.xml': () => urlset([`${site.origin}/`]),
  });
  expect(counts((await walk(site.origin, { audit: true })).summary)).not.toHaveProperty('missing-from-sitemap');
});
