import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { writeSitemap } from '../../src/index.js';
import { needXmllint, scratch, xmllintAccepts } from '../sitemap/helpers.js';
import { hrefs, SEEDED } from '../support/arbitraries.js';
import { generateSite } from '../support/generated-site.js';
import { folder, walk } from '../support/run.js';
import { page, prose, range, redirect, serve, word } from '../support/server.js';

const PATHS = [
  '/',
  '/index.html',
  '/a',
  '/a/',
  '/A',
  '/a?x=1',
  '/a?x=2',
  '/a?y=1&x=1',
  '/b',
  '/b?v=1',
  '/c',
  '/d',
  '/e',
  '/cal?n=1',
  '/hop?n=1',
  '/hop?n=12',
  '/german',
];
const path = fc.constantFrom(...PATHS);
const link = fc.oneof(
  path,
  path,
  path.map((href) => `<a rel="nofollow" href="${href}">link</a>`),
);
const head = fc.oneof(
  { weight: 5, arbitrary: fc.constant('') },
  path.map((href) => `<link rel="canonical" href="${href}">`),
  fc.constantFrom('noindex', 'nofollow').map((rule) => `<meta name="robots" content="${rule}">`),
);
const aPage = fc
  .tuple(fc.nat(3).map(word), fc.array(link, { minLength: 2, maxLength: 5 }), head)
  .map((parts) => page(...parts));
const answer = fc.oneof(
  { weight: 6, arbitrary: aPage },
  path.map((to) => redirect(to, 302)),
  fc.constant({ status: 404 }),
);
const limits = fc.constantFrom({}, {}, { maxDepth: 2 }, { maxPages: 5 });

/** The records without what only a later run or the clock gives them. */
const outcome = ({ entries, records }) => ({
  entries: Object.values(entries).map(({ url, priority }) => [url, priority]),
  records: Object.values(records).map(({ url, verdict, detail, depth, from }) => [url, verdict, detail, depth, from]),
});

/** Crawls in turn, then at once with these delays, then interrupted and resumed, and then offline. */
async function expectOneOutcome(site, { options, delay, stopAt }) {
  site.delay = undefined;
  const inTurn = outcome(await walk(site.origin, { ...options, concurrency: 1 }));
  site.delay = delay;
  expect(outcome(await walk(site.origin, { ...options, concurrency: 32 }))).toEqual(inTurn);

  const state = join(folder(), 'state.db');
  const stop = new AbortController();
  const last = site.requests.length + stopAt;
  site.delay = (url) => {
    if (site.requests.length >= last) stop.abort();
    return delay(url);
  };
  await walk(site.origin, { ...options, state, signal: stop.signal }).catch(() => {});
  if (stop.signal.aborted) expect(outcome(await walk(site.origin, { ...options, state }))).toEqual(inTurn);
  expect(outcome(await walk(site.origin, { ...options, state, offline: true }))).toEqual(inTurn);
  return inTurn;
}

async function serveSlowly(respond) {
  const site = await serve(async (request) => {
    if (site.delay) await sleep(site.delay(request.url));
    return respond(request);
  });
  return site;
}

const RUNS = Number(process.env.PROPERTY_RUNS ?? 12);

test('timing never changes a result, with redirects, cookies, known URLs and limits', async () => {
  let routes = {};
  const site = await serveSlowly(({ url, headers }) => {
    const [, kind, number] = /^\/(cal|hop)\?n=(\d+)/.exec(url) ?? [];
    if (kind === 'cal') return page('Calendar', [`/cal?n=${Number(number) + 1}`]);
    if (kind === 'hop') return redirect(number < 24 ? `/hop?n=${Number(number) + 1}` : '/end');
    if (url === '/german') return { status: 302, headers: { location: '/', 'set-cookie': 'language=de' } };
    if (url === '/end' || url === '/orphan') return page(prose(url), ['/c', '/hop?n=20']);
    return headers.cookie && url !== '/' ? undefined : routes[url];
  });
  const known = join(folder(), 'known.txt');
  writeFileSync(known, ['/orphan', '/d', '/hop?n=9'].map((path) => site.origin + path).join('\n'));
  const property = fc.asyncProperty(
    fc.tuple(aPage, fc.array(answer, { minLength: 12, maxLength: 12 }), fc.boolean()),
    fc.array(fc.nat(8), { minLength: 13, maxLength: 13 }),
    fc.record({ limits, hasKnown: fc.boolean(), stopAt: fc.integer({ min: 3, max: 30 }) }),
    async ([home, others, hasCopies], delays, { limits, hasKnown, stopAt }) => {
      routes = Object.fromEntries([home, ...others].map((one, index) => [PATHS[index], one]));
      if (hasCopies) Object.assign(routes, { '/index.html': home, '/a/': routes['/a'], '/a?x=1': routes['/a'] });
      routes['/robots.txt'] = 'User-agent: *\nDisallow: /e$';
      const options = { ...limits, known: hasKnown ? [known] : [] };
      const { records } = await expectOneOutcome(site, {
        options,
        stopAt,
        delay: (url) => delays[PATHS.indexOf(url)] ?? 0,
      });
      expect(site.targets()).not.toContain('/e');
      expect(records.filter(([, , detail]) => detail.includes('did not request'))).toEqual([]);
    },
  );
  await fc.assert(property, { ...SEEDED, endOnFailure: true, numRuns: RUNS });
}, 240_000);

test.for(range(Math.ceil(RUNS / 4), 101))(
  'timing never changes what is learnt about generated site %i',
  { timeout: 240_000 },
  async (seed) => {
    const site = await serveSlowly(generateSite(seed, { isSteady: true }).respond);
    const delays = fc.sample(fc.nat(15), { seed, numRuns: 97 });
    const options = seed % 4 ? {} : { maxPages: 60 };
    await expectOneOutcome(site, {
      options,
      stopAt: 20 + delays[0] * 10,
      delay: () => delays[site.requests.length % 97],
    });
  },
);

test('any link gives a schema-valid loc', async (context) => {
  needXmllint(context);
  const links = fc
    .sample(hrefs, { ...SEEDED, numRuns: 600 })
    .map((href) => `/p/${href}`.replace(/[&"]/g, (mark) => `&#${mark.charCodeAt(0)};`));
  const site = await serve(({ url }) => page(prose(url), url === '/' ? links : []));
  const { entries } = await walk(site.origin, { ignore: 'soft-404,traps' });
  const output = scratch().path('sitemap.xml');
  expect((await writeSitemap(Object.values(entries), { output })).urls).toBeGreaterThan(300);
  expect(xmllintAccepts(output)).toBe(true);
});
