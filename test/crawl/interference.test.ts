import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { beforeEach, expect, test, vi } from 'vitest';
import { Throttle } from '../../src/http/throttle.js';
import { crawl, type Site } from '../../src/index.js';
import { SEEDED } from '../support/arbitraries.js';
import { folder, locs, walk } from '../support/run.js';
import { flatSite, page, range, redirect, serve, word } from '../support/server.js';

// The waits last for seconds, and the interference here is counted in requests.
beforeEach(() => {
  const { sleep } = Throttle.prototype;
  vi.spyOn(Throttle.prototype, 'sleep').mockImplementation(function (ms) {
    return sleep.call(this, Math.min(ms, 1));
  });
  vi.spyOn(Throttle.prototype, 'turn').mockReturnValue(undefined);
  return () => vi.restoreAllMocks();
});

const prose = (seed) =>
  `<p>${range(8, seed * 8)
    .map(word)
    .join(' ')}</p>`;
const MENU = ['/', '/about'];

function shop() {
  const shelves = range(4).map((number) => `/shelf/${word(number)}`);
  const routes = { '/': page('Home', [...MENU, prose(1), ...shelves]), '/about': page('About', [...MENU, prose(2)]) };
  for (const [number, shelf] of shelves.entries()) {
    const items = range(12, 10 + number * 12);
    const links = items.map((item) => `/item/${word(item)}`);
    routes[shelf] = page(`Shelf ${word(number)}`, [...MENU, prose(3 + number), ...links]);
    for (const [index, item] of items.entries()) routes[links[index]] = page(word(item), [...MENU, prose(item)]);
  }
  return routes;
}

/** The shop with the odd answers that a healthy site has too. */
function untidyShop() {
  const routes = shop();
  const odd = {
    old: redirect('/about'),
    dead: { status: 404 },
    staff: { status: 403 },
    photo: { headers: { 'content-type': 'image/png' }, body: 'PNG' },
    plan: { headers: { 'content-type': 'application/pdf' }, body: '%PDF' },
  };
  for (const [number, path] of Object.keys(routes).entries()) {
    const [folder, answer] = Object.entries(odd)[number % 10] ?? [];
    if (!answer) continue;
    routes[`/${folder}/${word(number)}`] = answer;
    routes[path] += `<a href="/${folder}/${word(number)}">more</a>`;
  }
  return routes;
}

let reference = 0;
const LOGIN = '<form method="post"><input type="password"></form>';
const INTERFERENCE = {
  ban: () => ({ status: 403 }),
  oddBan: () => ({ status: 430, body: page('No') }),
  deploy: () => ({ status: 404 }),
  outage: () => ({ status: 502 }),
  rateLimit: () => ({ status: 429 }),
  accepted: () => ({ status: 202, body: '<script src="/check.js"></script>' }),
  challenge: (url) =>
    `<title>One moment</title><p>Checking ${url}. Ray a${++reference}f<script src="/check.js"></script>`,
  maintenance: (url) => (url === '/soon' ? page('Back soon') : redirect('/soon', 302)),
  loginRedirect: (url) =>
    url.startsWith('/enter') ? page('Log in', [...MENU, LOGIN]) : redirect(`/enter?to=${encodeURIComponent(url)}`, 302),
  loginInPlace: () => page('Log in', [...MENU, LOGIN]),
  loginElsewhere: (url) => redirect(`http://login.invalid/?state=${++reference}&to=${encodeURIComponent(url)}`, 302),
  sentHome: (url) => url !== '/' && redirect('/', 302),
  refresh: (url) => (url === '/soon' ? page('Back soon') : '<meta http-equiv="refresh" content="0;url=/soon">'),
  blank: () => ({ body: '' }),
  plainText: () => ({ headers: { 'content-type': 'text/plain' }, body: 'Too many connections' }),
  noticeInLayout: () => page('Closed for now', [...MENU, prose(900)]),
  riddle: () => page('Are you human?', [prose(1000 + ++reference)]),
  gone: () => ({ status: 410 }),
};

/** A site that answers with `interfere` from its request number `from`, for `length` requests. */
async function troubledSite(routes) {
  const trouble = { from: Infinity, length: Infinity, interfere: undefined };
  const site = await serve(({ url }) => {
    const since = site.requests.length - trouble.from;
    return (since >= 0 && since < trouble.length && trouble.interfere(url)) || routes[url];
  });
  const disturb = (interfere, from, length = Infinity) => {
    site.requests.length = 0;
    Object.assign(trouble, { interfere, from, length });
  };
  return { ...site, disturb };
}

/** Resolves to the error, if there is one. */
async function publish(origin, options) {
  let site: Site | undefined;
  try {
    site = await crawl(origin, options);
    await site.write();
  } catch (error) {
    return error;
  } finally {
    site?.close();
  }
}

const files = (cwd = folder()) => ({ output: join(cwd, 'sitemap.xml'), state: join(cwd, 'site.db') });

const RUNS = { ...SEEDED, numRuns: Number(process.env.PROPERTY_RUNS ?? 30), unbiased: true };
const NIGHT = {
  kind: fc.constantFrom(...Object.keys(INTERFERENCE)),
  length: fc.oneof(fc.constant(Infinity), fc.integer({ min: 3, max: 40 })),
  concurrency: fc.constantFrom(1, 8),
};

test('whatever interference starts at whatever request, the sitemap and its dates stay as they were', async () => {
  const site = await troubledSite(shop());
  const nights = fc.record({ ...NIGHT, from: fc.integer({ min: 1, max: 60 }), keepsState: fc.boolean() });
  await fc.assert(
    fc.asyncProperty(nights, async ({ kind, from, length, concurrency, keepsState }) => {
      const options = { ...files(), concurrency };
      site.disturb(undefined, Infinity);
      await publish(site.origin, options);
      const good = readFileSync(options.output, 'utf8');
      expect(locs(good)).toHaveLength(54);
      site.disturb(INTERFERENCE[kind], from, length);
      if (!keepsState) options.state = files().state;
      await publish(site.origin, options);
      expect(readFileSync(options.output, 'utf8')).toBe(good);
      site.disturb(undefined, Infinity);
      expect(await publish(site.origin, options)).toBeUndefined();
      expect(readFileSync(options.output, 'utf8')).toBe(good);
    }),
    RUNS,
  );
});

test('a first run on an untidy site lists what an undisturbed one does, or writes nothing', async () => {
  const site = await troubledSite(untidyShop());
  const { listed } = await walk(site.origin);
  // Interference shows only against pages that have worked, and the first requests bring those.
  const nights = fc.record({ ...NIGHT, from: fc.integer({ min: 6, max: site.requests.length }) });
  await fc.assert(
    fc.asyncProperty(nights, async ({ kind, from, length, concurrency }) => {
      const options = { ...files(), concurrency };
      site.disturb(INTERFERENCE[kind], from, length);
      if (await publish(site.origin, options)) expect(existsSync(options.output)).toBe(false);
      else expect(locs(readFileSync(options.output, 'utf8'), site.origin)).toEqual(listed);
    }),
    RUNS,
  );
});

test.for(Object.keys(INTERFERENCE))('a first run outlasts a short %s', async (kind) => {
  const site = await troubledSite(shop());
  site.disturb(INTERFERENCE[kind], 20, 12);
  expect((await walk(site.origin)).listed).toEqual(Object.keys(shop()).sort());
});

test.for(Object.keys(INTERFERENCE))('a first run refuses a lasting %s, and keeps its work', async (kind) => {
  const site = await troubledSite(shop());
  const options = files();
  site.disturb(INTERFERENCE[kind], 40);
  expect(await publish(site.origin, options)).toMatchObject({
    code: 'refused',
    message: expect.stringContaining('No sitemap was written, because the server'),
  });
  expect(existsSync(options.output)).toBe(false);
  site.disturb(undefined, Infinity);
  await publish(site.origin, options);
  expect(locs(readFileSync(options.output, 'utf8'))).toHaveLength(54);
  expect(site.requests.length).toBeLessThan(45);
});

test('a limit that turns away every third request for a while costs no page', async () => {
  const site = await troubledSite(shop());
  site.disturb(() => site.requests.length % 3 === 0 && { status: 403 }, 10, 70);
  expect((await walk(site.origin)).listed).toHaveLength(54);
});

test('a login that expires is noticed though the start page is public', async () => {
  const site = await troubledSite(shop());
  site.disturb((url) => !MENU.includes(url) && INTERFERENCE.loginRedirect(url), 30);
  expect((await publish(site.origin, files())).message).toContain('began redirecting pages that had worked');
});

test('a run that was interrupted during a challenge does not keep it', async () => {
  const site = await troubledSite(shop());
  const [options, controller] = [files(), new AbortController()];
  site.disturb((url) => (site.requests.length > 36 && controller.abort()) || INTERFERENCE.challenge(url), 30);
  await publish(site.origin, { ...options, concurrency: 1, signal: controller.signal });
  site.disturb(undefined, Infinity);
  expect((await walk(site.origin, { state: options.state })).listed).toHaveLength(54);
});

test('a healthy site is checked with one request, and one with a closed section with few', async () => {
  const routes = flatSite(300);
  const site = await serve(routes);
  const repeats = () => site.requests.length - new Set(site.targets()).size;
  await walk(site.origin, { ignore: ['traps'] });
  expect(repeats()).toBe(1);
  site.requests.length = 0;
  for (const number of range(40, 100)) routes[`/page/${number}`] = { status: 403 };
  const { summary } = await walk(site.origin, { ignore: ['traps'] });
  expect(summary).toMatchObject({ cutShort: null, verdicts: { listed: 261, broken: 40 } });
  expect(repeats()).toBeLessThanOrEqual(12);
});

const AGREE = '<form method="post"><button>I am over 18</button></form>';
test.for([
  ['a consent form', (url) => (url.startsWith('/ask') ? page('Choose', [AGREE]) : redirect('/ask?from=/', 302))],
  ['an age form at every URL', () => page('Your age', [AGREE])],
  [
    'a login form and its terms',
    (url) =>
      ({ '/in': page('Members', [LOGIN, '/terms']), '/terms': page('Terms', [prose(1)]) })[url] ?? redirect('/in', 302),
  ],
])('a site that shows only %s is refused', async ([, answer]) => {
  const site = await serve(({ url }) => (url === '/robots.txt' ? '' : answer(url)));
  expect(await publish(site.origin, files())).toMatchObject({
    code: 'refused',
    message: expect.stringContaining('--cookie'),
  });
});

test('a site of one page with a contact form is no wall', async () => {
  const site = await serve({ '/': page('Plumber', [prose(1), AGREE]) });
  expect(await publish(site.origin, files())).toBeUndefined();
});

test('documents alone are refused for the cause that removed most pages, unless they were asked for', async () => {
  const canonical = '<link rel="canonical" href="https://example.com/">';
  const routes = {
    '/robots.txt': 'User-agent: *\nDisallow: /private',
    '/': page('Home', ['/a', '/b', '/private', '/plan.pdf'], canonical),
    '/a': page('A', [], canonical),
    '/b': page('B', [], canonical),
    '/plan.pdf': { headers: { 'content-type': 'application/pdf' }, body: '%PDF' },
  };
  const site = await serve(routes);
  expect((await publish(site.origin, files())).message).toMatch(/only documents remain.*\nThe canonical of 3 pages/);
  routes['/'] = page('Home', ['/plan.pdf']);
  expect(await publish(site.origin, { ...files(), omit: ['/$'] })).toBeUndefined();
});

test('a sitemap that would shrink is kept, and the largest loss is named', async () => {
  const routes = flatSite(10);
  const [site, options] = [await serve(routes), files()];
  await publish(site.origin, options);
  for (const number of range(7))
    routes[`/page/${number}`] = page(word(number), [], '<meta name="robots" content="noindex">');
  delete routes['/page/9'];
  expect((await publish(site.origin, options)).message).toContain('The largest loss is 7 URLs (noindex)');
});
