import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { findFailures } from '../../src/findings/failures.js';
import { readBaseline } from '../../src/report/baseline.js';
import { urlset } from '../sitemap/helpers.js';
import { folder, locs, sitewalk, walk } from '../support/run.js';
import { page, redirect, serve } from '../support/server.js';
import { scratchFile } from './helpers.js';

/** Each failure as its name and path. */
async function failures(origin: string, failOn: string[], baseline?: string, options = {}): Promise<string[]> {
  const records = Object.values((await walk(origin, { audit: true, ...options })).records);
  const gate = { failOn, origin, baseline: baseline === undefined ? undefined : await readBaseline(baseline) };
  return Array.from(findFailures(records, gate), ({ name, url }) => `${name} ${url.replace(origin, '')}`);
}

test('it takes a code, exits 3, says where the link is, and the sitemap is still written', async () => {
  const { origin } = await serve({ '/': page('Home', ['/gone']) });
  const run = await sitewalk([origin, '-q', '--fail-on', 'broken-link,soft-404']);
  expect([run.code, run.stderr]).toEqual([
    3,
    `--fail-on matches 1 URL:\n  broken-link ${origin}/gone, linked from ${origin}/ (link "link", written /gone)\n`,
  ]);
  expect(locs(run.read('sitemap.xml'))).toHaveLength(1);
  expect(await failures(origin, ['broken'])).toEqual(['broken /gone']);
  expect(await failures(origin, ['unanswered', 'dead-end'])).toEqual([]);
});

test.for([
  ['broken', 0],
  ['orphan', 3],
])('--report does not change the exit code of --fail-on %s', async ([name, code]) => {
  const site = await serve({
    '/robots.txt': 'Sitemap: /own.xml',
    '/own.xml': () => urlset([`${site.origin}/retired`, `${site.origin}/lonely`]),
    '/': page('Home'),
    '/lonely': page('Lonely'),
  });
  for (const more of [[], ['--report', 'r.html']])
    expect((await sitewalk([site.origin, '--fail-on', name, ...more])).code).toBe(code);
});

test('a dead URL from a --known list fails as broken', async () => {
  const { origin } = await serve({ '/': page('Home') });
  const known = scratchFile('known.txt');
  writeFileSync(known, '/retired\n');
  expect(await failures(origin, ['broken'], undefined, { known })).toEqual(['broken /retired']);
});

test.for([
  ['shows', page('Sorry, that is not here'), '/withdrawn'],
  ['redirects to', redirect('/sorry', 302), '/sorry'],
])('broken matches a link to a URL that %s the not-found page', async ([, missing, path]) => {
  const routes = {
    '/': page('Home', ['/a', '/withdrawn']),
    '/a': page('A'),
    '/sorry': page('Sorry, that is not here'),
  };
  const { origin } = await serve(({ url }) => (url === '/robots.txt' ? undefined : (routes[url] ?? missing)));
  expect(await failures(origin, ['broken'])).toEqual([`broken ${path}`]);
});

test('with a baseline only what is new fails, also on another port', async () => {
  const routes = { '/': page('Home', ['/a', '/gone']), '/a': page('A', ['/']) };
  const [first, second] = [await serve(routes), await serve(routes)];
  const cwd = folder();
  await walk(first.origin, { report: `${cwd}/r.jsonl` });
  const gated = () => sitewalk([second.origin, '-q', '--fail-on=broken', '--baseline=r.jsonl'], { cwd });
  expect((await gated()).code).toBe(0);
  routes['/a'] = page('A', ['/', '/gone', '/lost']);
  const { code, stderr } = await gated();
  expect(code).toBe(3);
  expect(stderr.replaceAll(second.origin, '').replace(/ \(.*/g, '')).toBe(
    '--fail-on matches 2 URLs beyond the baseline:\n  broken /gone, linked from /a\n  broken /lost, linked from /a\n',
  );
});

test('a baseline tells fragments apart, and excuses a lesser fault on a further page', async () => {
  const routes = { '/': page('Home', ['/a#one', '/old']), '/a': page('A', ['/']), '/old': redirect('/a') };
  const { origin } = await serve(routes);
  const [report, verify] = [scratchFile('r.jsonl'), 'fragments'];
  await walk(origin, { report, verify });
  const news = () => failures(origin, ['broken-fragment', 'link-to-redirect', 'redirect'], report, { verify });
  routes['/a'] = page('A', ['/', '/old']);
  expect(await news()).toEqual([]);
  routes['/'] = page('Home', ['/a#one', '/a#two', '/old']);
  expect(await news()).toEqual(['broken-fragment /a']);
});

test('a report from before there were findings serves as a baseline', async () => {
  const { origin } = await serve({ '/': page('Home', ['/gone', '/lost']) });
  const baseline = scratchFile('old.jsonl');
  const old = [
    { url: 'https://example.com/', verdict: 'listed', linkedFrom: [] },
    { url: 'https://example.com/gone', verdict: 'broken', linkedFrom: ['https://example.com/'] },
  ];
  writeFileSync(baseline, `\ufeff${old.map((record) => JSON.stringify(record)).join('\r\n')}\r\n\r\n`, 'utf16le');
  expect(await failures(origin, ['broken-link'], baseline)).toEqual(['broken-link /lost']);
});

test.for([
  [['--fail-on=broken-asset'], 2, 'without --verify assets'],
  [['--baseline=r.csv'], 2, 'add --fail-on'],
  [['--fail-on=broken', '--baseline=r.csv'], 1, 'line 1 is not the record of a URL'],
  [['--fail-on=broken', '--baseline=absent.jsonl'], 1, 'no such file'],
  [['--fail-on=broken', '--baseline=r.jsonl', '--report=./r.jsonl'], 2, 'write it to another file'],
  [['--links=l.html'], 2, '.csv, .jsonl'],
])('%j is refused before any request', async ([flags, code, message]) => {
  const site = await serve({});
  const cwd = folder();
  writeFileSync(`${cwd}/r.csv`, 'url,verdict\n');
  expect(await sitewalk([site.origin, ...flags], { cwd })).toMatchObject({
    code,
    stderr: expect.stringContaining(message),
  });
  expect(site.requests).toEqual([]);
});
