import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readable, Site } from '../../src/report/viewer/site.js';
import { clickTree, folderTree, MIN_TILE_ROWS, tiles } from '../../src/report/viewer/tree.js';
import { at, audit, pages, record } from './audits.js';

const siteOf = (records) => new Site(audit(records).summary, records);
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
    ['2 single URLs', 2],
  ]);
});

test('a page holds all that is reached through it', () => {
  const chain = [record('/b', { from: at('/a') }), record('/c', { from: at('/b') })];
  expect(sizes(clickTree(siteOf([record('/'), record('/a'), ...chain, record('/z')])))).toEqual([
    ['/a', 3],
    ['/z', 1],
  ]);
});

test('tiles stay within their rows and never overlap', () => {
  const path = fc.array(fc.constantFrom(...'abcdefghijklmn'), { maxLength: 4 }).map((parts) => `/${parts.join('/')}`);
  fc.assert(
    fc.property(
      fc.uniqueArray(path, { maxLength: 300, size: 'max' }),
      fc.integer({ min: MIN_TILE_ROWS, max: 130 }),
      (paths, rows) => {
        const branch = folderTree(siteOf(paths.map((each) => record(each))));
        const placed = tiles({ path: [], branch, row: 0, rows });
        const cells = placed.flatMap((tile) =>
          Array.from({ length: tile.rows }, (_, n) => [tile.path.length, tile.row + n]),
        );
        expect(placed.every((tile) => tile.rows >= MIN_TILE_ROWS && tile.row + tile.rows <= rows)).toBe(true);
        expect(new Set(cells.map(String)).size).toBe(cells.length);
      },
    ),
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
