import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { writeSitemap } from '../../src/index.js';
import { needXmllint, scratch, xmllintAccepts } from '../sitemap/helpers.js';
import { hrefs, SEEDED } from '../support/arbitraries.js';
import { walk } from '../support/run.js';
import { page, prose, redirect, serve, word } from '../support/server.js';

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

test('the order of answers never changes the sitemap, or any verdict outside a trap', async () => {
  let routes = {};
  let delays = [];
  const site = await serve(async ({ url }) => {
    const month = Number(/^\/cal\?n=(\d+)/.exec(url)?.[1]);
    if (month) return page('Calendar', [`/cal?n=${month + 1}`]);
    await sleep(delays[PATHS.indexOf(url)] ?? 0);
    return routes[url];
  });
  const property = fc.asyncProperty(
    fc.tuple(aPage, fc.array(answer, { minLength: 12, maxLength: 12 }), fc.boolean()),
    fc.array(fc.nat(12), { minLength: 13, maxLength: 13 }),
    limits,
    async ([home, others, hasCopies], shuffled, options) => {
      routes = Object.fromEntries([home, ...others].map((one, index) => [PATHS[index], one]));
      if (hasCopies) Object.assign(routes, { '/index.html': home, '/a/': routes['/a'], '/a?x=1': routes['/a'] });
      routes['/robots.txt'] = 'User-agent: *\nDisallow: /e';
      site.requests.length = 0;
      delays = [];
      const inTurn = await walk(site.origin, { ...options, concurrency: 1 });
      delays = shuffled;
      const atOnce = await walk(site.origin, options);
      expect(site.targets()).not.toContain('/e');
      expect(atOnce.entries).toEqual(inTurn.entries);
      const outside = ({ records }) => Object.values(records).filter(({ verdict }) => verdict !== 'trap');
      expect(outside(atOnce)).toEqual(outside(inTurn));
      expect(outside(atOnce).filter(({ detail }) => detail.includes('did not request'))).toEqual([]);
    },
  );
  await fc.assert(property, { ...SEEDED, endOnFailure: true, numRuns: Number(process.env.PROPERTY_RUNS ?? 40) });
});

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
