import { expect, test } from 'vitest';
import { FindingCollector } from '../../src/findings/collector.js';
import { at, audit, pages, record } from '../report/audits.js';

function findingsOf(records, summary = {}) {
  const collector = new FindingCollector(audit(records, summary).summary);
  for (const each of records) collector.add(each);
  return collector.findings();
}

const codesOf = (records, summary = {}) => findingsOf(records, summary).map(({ code }) => code);
const redirect = (path, to, from = '/') => record(path, { verdict: 'redirect', redirect: at(to), from: at(from) });
const linked = (path, verdict, count = 1) => record(path, { verdict, linkedFrom: pages(count).map(({ url }) => url) });
const ORPHANS = [
  record('/lost', { verdict: 'orphan', orphan: true }),
  record('/dead', { verdict: 'broken', orphan: true }),
];

test('a healthy site has no findings', () => {
  expect(findingsOf([record('/'), redirect('/old', '/')])).toEqual([]);
});

test('findings come in the order of the list, whatever the order of the records', () => {
  const records = [
    record('/', { warnings: ['no title'] }),
    redirect('/a', '/b'),
    redirect('/b', '/', '/a'),
    ...ORPHANS,
    ...['redirect', 'soft-404', 'unanswered', 'broken'].map((verdict) => linked(`/${verdict}`, verdict)),
  ];
  const summary = {
    diagnoses: [{ code: 'robots', cause: 'Blocked', example: at('/shop/'), remedy: 'Remove line 2.' }],
    traps: [{ endless: true, example: at('/2099') }],
    orphans: { conclusive: true },
  };
  expect(codesOf(records, summary).join(' ')).toBe(
    'robots broken-link unanswered-link soft-404 dead-redirect orphan-page dead-known-url endless-trap redirect-chain flagged-url',
  );
});

test('every broken link is counted, and the two most linked are the examples', () => {
  const broken = [1, 5, 2, 9, 5].map((count, n) => linked(`/${n}`, 'broken', count));
  expect(findingsOf([record('/'), ...broken])).toMatchObject([
    { severity: 'error', message: '5 linked URLs are broken', examples: [at('/3'), at('/1')] },
  ]);
});

test('a chain or a loop counts once, at its first URL, and a redirect to itself is no chain', () => {
  const chain = [redirect('/c', '/', '/b'), redirect('/b', '/c', '/a'), redirect('/a', '/b')];
  const loops = [redirect('/x', '/y'), redirect('/y', '/x', '/x'), redirect('/self', '/self')];
  expect(findingsOf([record('/'), ...chain, ...loops])).toMatchObject([
    { message: '2 redirects take more than one hop', examples: [at('/a'), at('/x')] },
  ]);
});

test('a crawl cut short reports that, and neither orphans nor an empty result', () => {
  expect(codesOf(ORPHANS, { cutShort: 'Stopped.', orphans: { conclusive: false } })).toEqual(['cut-short']);
  expect(codesOf([])).toEqual(['nothing-listed']);
});
