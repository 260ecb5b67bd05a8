import { expect, test } from 'vitest';
import { sitewalk, walk } from '../support/run.js';
import { flatSite, page, range, redirect, serve } from '../support/server.js';

const everyPage = (change) =>
  Object.fromEntries(Object.entries(flatSite(6)).map(([path, html]) => [path, change(html, path)]));
const inHead = (tag) => everyPage((html, path) => html.replace('</head>', `${tag.replace('PATH', path)}</head>`));

test.for([
  ['robots', { '/robots.txt': '\nUser-agent: *\nDisallow: /' }, /line 3 says "Disallow: \/".*--robots FILE/],
  [
    'robots',
    { ...flatSite(9), '/robots.txt': 'User-agent: *\nDisallow: /page/\nAllow: /page/1\nAllow: /page/2' },
    /^7 URLs/,
  ],
  ['noindex', inHead('<meta name="robots" content="noindex">'), /noindex on 7 pages.*--ignore noindex /],
  ['noindex', everyPage((body) => ({ body, headers: { 'x-robots-tag': 'noindex' } })), /--ignore x-robots-tag/],
  ['nofollow', inHead('<meta name="robots" content="nofollow">'), /6 URLs.*--ignore nofollow/],
  [
    'off-host-canonical',
    inHead('<link rel="canonical" href="https://example.com/v2PATH">'),
    /--public-url https:\/\/example.com\/v2\/;/,
  ],
  ['off-host-redirect', { '/': redirect('https://example.com/') }, /crawl https:\/\/example.com instead/],
  [
    'off-host-links',
    {
      '/': page(
        'Home',
        range(5).map((n) => `https://old.example.com/${n}`),
      ),
    },
    /--alias https:\/\/old.example.com/,
  ],
  ['login', { '/': { status: 401 } }, /status 401.*--auth/],
  ['login', { '/': { status: 403 } }, /status 403.*--user-agent/],
  [
    'login',
    { '/': redirect('/users/sign_in', 302), '/users/sign_in': page('Sign in', ['<input type="password">']) },
    /login page.*--cookie/,
  ],
  ['login', { ...everyPage(() => redirect('/login?next=1', 302)), '/': flatSite(6)['/'] }, /6 URLs to a login page/],
  ['scripts', { '/': '<title>App</title><div id="root"></div><script src="/app.js"></script>' }, /--render/],
  ['redirects', { ...everyPage(() => redirect('/', 302)), '/': flatSite(6)['/'] }, /only redirect back/],
  ['hash-routes', { '/': page('App', ['#/about']) }, /cannot list/],
  ['broken', {}, /start URL is broken: the server answered 404/],
  ['no-links', { '/': page('Alone') }, /--known/],
])('%s is diagnosed', async ([code, routes, words]) => {
  const site = await serve(routes);
  const [first] = (await walk(site.origin)).summary.diagnoses;
  expect(first).toMatchObject({ code, example: expect.stringMatching(/^http/) });
  expect(`${first.cause} ${first.remedy}`).toMatch(words);
});

test('a limit that was reached is named, and the run succeeds', async () => {
  const site = await serve(flatSite(30));
  const run = await sitewalk([site.origin, '--max-pages', '25']);
  expect(run.code).toBe(0);
  expect(run.stderr).toMatch(/^Listed 25 URLs.*A limit kept out 6 URLs: the crawl stopped at --max-pages 25/s);
});

test('a healthy site gets no diagnosis', async () => {
  const site = await serve({
    ...flatSite(20),
    '/page/3': undefined,
    '/robots.txt': 'User-agent: *\nDisallow: /page/4',
  });
  expect((await walk(site.origin)).summary.diagnoses).toEqual([]);
});

test('the cause is told once, and also when quiet', async () => {
  const site = await serve(inHead('<meta name="robots" content="noindex">'));
  for (const flags of [[], ['-q']]) {
    const { code, stderr } = await sitewalk([site.origin, ...flags]);
    expect(stderr).toContain(`  Example: ${site.origin}/\n`);
    expect([code, stderr.match(/says noindex on 7 pages/g).length]).toEqual([1, 1]);
  }
});
