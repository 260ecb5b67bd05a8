import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { RULE_OF_CODE } from '../../src/findings/list.js';
import { why } from '../../src/index.js';
import { urlset } from '../sitemap/helpers.js';
import { serveFiles } from '../support/editable.js';
import { ROOT, sitewalk, walk } from '../support/run.js';
import { page, range, redirect, serve, word } from '../support/server.js';
import { counts, findingOf, jsonLines, publish, scratchFile } from './helpers.js';

const inner = (title: string, links: string[] = [], head = ''): string => page(title, ['/', ...links], head);

async function faultySite() {
  const site = await serve({
    '/robots.txt': 'Sitemap: /own.xml',
    '/own.xml': () => urlset(['/', '/a', '/end', '/old', '/hidden', '/retired'].map((path) => site.origin + path)),
    '/': page('Home', ['/a', '/new', '/end', '/hidden', '/old', '/older', '<a href="gone#top">Our <b>prices</b></a>']),
    '/a': inner('A'),
    '/new': inner('New'),
    '/end': page('End', ['https://example.com/']),
    '/hidden': inner('Hidden', [], '<meta name="robots" content="noindex">'),
    '/old': redirect('/a'),
    '/older': redirect('/old'),
  });
  return site;
}

test('one list of findings reaches the terminal, --json and the reports', async () => {
  const { origin } = await faultySite();
  const run = await sitewalk([origin, '--json', '--report', 'r.html', '--report', 'r.jsonl']);
  const summary = JSON.parse(run.stdout);
  expect(counts(summary)).toEqual({
    'broken-link': 1,
    'stale-sitemap-entry': 3,
    'missing-from-sitemap': 1,
    'dead-known-url': 1,
    'redirect-chain': 1,
    'link-to-redirect': 1,
    'dead-end': 1,
  });
  expect(summary.findings[0]).toMatchObject({
    severity: 'error',
    example: `${origin}/gone`,
    link: { page: `${origin}/`, kind: 'link', href: 'gone#top', text: 'Our prices' },
    remedy: expect.stringContaining('Correct each link'),
  });
  expect(run.stderr).toContain(`Example: ${origin}/gone, linked from ${origin}/ (link "Our prices", written gone#top)`);
  expect(run.read('r.html')).toContain(JSON.stringify(summary.findings));
  const records = jsonLines(run.read('r.jsonl'));
  for (const { code, count, severity, message } of summary.findings) {
    expect(run.stderr).toContain(`${severity} ${code}: ${message}\n`);
    expect(records.filter(({ findings }) => findings.includes(code))).toHaveLength(count);
  }
});

test('a run that is no audit finds faulty links too, without their markup or the site’s sitemap', async () => {
  const site = await faultySite();
  const { summary } = await walk(site.origin);
  expect(counts(summary)).toEqual({ 'broken-link': 1, 'redirect-chain': 1, 'link-to-redirect': 1 });
  expect(summary.findings[0].link).toMatchObject({ page: `${site.origin}/`, href: null, text: null });
  expect(site.targets()).not.toContain('/own.xml');
});

test('a healthy site has no findings, whichever address of a page its sitemap names', async () => {
  const site = await serve({
    '/robots.txt': 'Sitemap: /own.xml',
    '/own.xml': () => urlset([`${site.origin}/`, `${site.origin}/x/index.html`]),
    '/': page('Home', ['/x/']),
    '/x/': inner('X'),
    '/x/index.html': inner('X'),
  });
  expect((await walk(site.origin, { audit: true })).summary.findings).toEqual([]);
});

test('the page that most broken URLs come from is named once', async () => {
  const lost = range(12).map((n) => `/${word(n)}.html`);
  const index = inner('Index', lost);
  const { origin } = await serve({
    '/': page('Home', ['/a/', '/a/index.html', '/typo']),
    '/a/': index,
    '/a/index.html': index,
  });
  const { summary } = await walk(origin);
  expect(summary.findings).toMatchObject([
    { code: 'broken-link', count: 13, causes: [{ count: 12, page: `${origin}/a/` }] },
  ]);
  expect(summary.findings[0].causes[0].message).toBe('12 of the 13 come from one page');
});

test('a live URL that differs only by case or one folder is suggested', async () => {
  const live = ['/About.html', '/docs/guide.html', '/faq.html', '/new/team/', '/a/twin.html', '/b/twin.html', '/a/7'];
  const expected = {
    '/about.HTML': '/About.html',
    '/guide.html': '/docs/guide.html',
    '/docs/faq.html': '/faq.html',
    '/old/team/': '/new/team/',
    '/c/twin.html': null,
    '/x/y/faq.html': null,
    '/b/7': null,
    '/docs/': null,
  };
  const { origin } = await serve({
    '/': page('Home', [...live, ...Object.keys(expected)]),
    ...Object.fromEntries(live.map((path, n) => [path, inner(word(n))])),
  });
  const { records } = await walk(origin);
  for (const [path, meant] of Object.entries(expected))
    expect(records[path].suggestion, path).toBe(meant && origin + meant);
});

test('among many pages of one name, only another letter case is suggested', async () => {
  const live = Array.from({ length: 60 }, (_, n) => `/shop/${word(n)}/details.html`);
  const [respelt, moved] = [live[7].toUpperCase(), live[8].replace('/shop', '')];
  const { origin } = await serve({
    '/': page('Home', [...live, respelt, moved]),
    ...Object.fromEntries(live.map((path, n) => [path, inner(word(n))])),
  });
  const { records } = await walk(origin);
  expect([records[respelt].suggestion, records[moved].suggestion]).toEqual([origin + live[7], null]);
});

test('every kind of faulty link has its page, text, kind and href', async () => {
  const links = [
    '<a href="../gone?a=1&amp;b=2"> Two\n words </a>',
    '<a href="/gone?a=1&b=2"><img src="/i.png" alt="A map"></a>',
    '<map><area href="/gone?a=1&b=2#x" alt="North"></map>',
    '<iframe src="/gone?a=1&b=2" title="Film"></iframe>',
    '<noframes><a href="/gone?a=1&b=2">Plain</a></noframes>',
    '<template><a href="/gone?a=1&b=2">Unused</a></template>',
  ];
  const head = '<link rel="canonical" href="/gone?a=1&b=2"><link rel="next" href="/gone?a=1&b=2">';
  const { origin } = await serve({ '/': page('Home', links, head) });
  const { faultyLinks } = (await walk(origin, { audit: true })).records['/gone?a=1&b=2'];
  expect(faultyLinks.map(({ kind, text, href }) => [kind, text, href.replace('gone?a=1&b=2', '*')])).toEqual([
    ['canonical', '', '/*'],
    ['rel', '', '/*'],
    ['link', 'Two words', '../*'],
    ['link', 'A map', '/*'],
    ['area', 'North', '/*#x'],
    ['frame', 'Film', '/*'],
    ['link', 'Plain', '/*'],
  ]);
});

test('a link’s login and session id stay out of the report', async () => {
  const links = ['/gone?PHPSESSID=secret&a=1', '/gone;jsessionid=secret?a=1', 'https://me:secret@example.com/'];
  const { origin } = await serve({ '/': page('Home', links) });
  const file = scratchFile('links.jsonl');
  await walk(origin, { links: file });
  expect(jsonLines(readFileSync(file, 'utf8')).map(({ href }) => href)).toEqual([
    '/gone?PHPSESSID=…&a=1',
    '/gone;jsessionid=…?a=1',
    'https://…@example.com/',
  ]);
});

test('an audit has the markup of pages that a plain run stored, and keeps it through a 304', async () => {
  const site = await serveFiles({ '/': page('Home', ['/a']), '/a': inner('A', ['<a href="gone">Lost</a>']) });
  const state = scratchFile('s.db');
  const statuses = () => site.requests.filter(({ target }) => target === '/a').map(({ status }) => status);
  await publish(site.origin, { state });
  await publish(site.origin, { state, audit: true });
  site.requests.length = 0;
  await publish(site.origin, { state, audit: true });
  expect(new Set(statuses())).toEqual(new Set([304]));
  expect(why('gone', { state })?.record.faultyLinks).toMatchObject([{ href: 'gone', text: 'Lost' }]);
  const { summary } = await walk(undefined, { state, offline: true });
  expect(findingOf(summary, 'broken-link')?.link?.text).toBe('Lost');
});

test('the manual has every code', () => {
  const manual = readFileSync(join(ROOT, 'docs/reports.md'), 'utf8');
  const general = (code: string): string =>
    code.replace(/^site-.*/, 'site-CAUSE').replace(/^unfollowed-.*/, 'unfollowed-KIND');
  expect([...RULE_OF_CODE.keys()].filter((code) => !manual.includes(`| \`${general(code)}\``))).toEqual([]);
});
