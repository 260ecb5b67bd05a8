import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readable, Site } from '../../src/report/viewer/site.js';
import { findBranch, tiles } from '../../src/report/viewer/tree.js';
import { at, audit, NAMES, pages, record } from './audits.js';

const siteOf = (records) => new Site(audit(records).summary, records, NAMES);
const folderTree = (site) => findBranch(site, 'folder')[0];
const clickTree = (site) => findBranch(site, 'clicks')[0];
const sizes = (branch) => branch.children().map(({ name, records }) => [name, records.length]);

test('folders and scripts branch, and single URLs are gathered', () => {
  const site = siteOf([
    record('/'),
    record('/about'),
    record('/lone/page'),
    ...pages(5, '/docs/'),
    ...pages(3, '/find?in=/'),
  ]);
  expect(sizes(folderTree(site))).toEqual([
    ['docs/', 5],
    ['find?', 3],
    ['3 single URLs', 3],
  ]);
});

test('a page holds all that is reached through it', () => {
  const chain = [record('/b', { from: at('/a') }), record('/c', { from: at('/b') })];
  expect(sizes(clickTree(siteOf([record('/'), record('/a'), ...chain, record('/z')])))).toEqual([
    ['/a', 3],
    ['/z', 1],
  ]);
});

test('tiles stay within their parents, add up to them, and are found again by their ids', () => {
  const path = fc.array(fc.constantFrom(...'abcdefghijklmn'), { maxLength: 4 }).map((parts) => `/${parts.join('/')}`);
  fc.assert(
    fc.property(fc.uniqueArray(path, { minLength: 1, maxLength: 300, size: 'max' }), (paths) => {
      const site = siteOf(paths.map((each) => record(each)));
      const placed = tiles({ id: 'folder', branch: folderTree(site), level: 0, offset: 0 }, paths.length / 18);
      for (const { id, branch, level, offset } of placed) {
        expect(findBranch(site, id).at(-1).records).toEqual(branch.records);
        const inside = placed.filter((tile) => tile.level === level + 1 && tile.id.startsWith(`${id}.`));
        let end = offset;
        for (const tile of inside) {
          expect(tile.offset).toBe(end);
          end += tile.branch.records.length;
        }
        if (inside.length > 0) expect(end).toBe(offset + branch.records.length);
      }
    }),
    { numRuns: 30 },
  );
});

test('a redirect loop is one chain that ends where it closes', () => {
  const site = siteOf([
    record('/'),
    record('/a', { verdict: 'broken', redirect: at('/b') }),
    record('/b', { verdict: 'broken', redirect: at('/a'), from: at('/a') }),
  ]);
  expect([...site.chains.values()].map((chain) => chain.map(({ url }) => url))).toEqual([['/a', '/b', '/a'].map(at)]);
});

test.each([
  ['/caf%C3%A9%20%2F', '/café%20%2F'],
  ['/caf%E9', '/caf%E9'],
  ['/%E2%80%AEfdp.exe', '/%E2%80%AEfdp.exe'],
])('%s is shown as %s', (url, shown) => {
  expect(readable(url)).toBe(shown);
});
