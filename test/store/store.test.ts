import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { Database } from '../../src/store/database.js';
import { unpackIntegers } from '../../src/store/fetch-record.js';
import { Store } from '../../src/store/store.js';
import { SEEDED } from '../support/arbitraries.js';
import { folder } from '../support/run.js';
import { range } from '../support/server.js';

const IDS = range(30_000);
/** Links whose bytes hold NULs and are no UTF-8, and some answers with none. */
const linksOf = (id) => range(id % 4).map((place) => (id * 251 + place * 0xff00) * 4);
const isAnswered = (id) => id % 7 !== 3;

function filledDatabase() {
  const db = new Database(join(folder(), 'site.db'), 'create');
  onTestFinished(() => db.close());
  db.startLogging(false);
  const store = new Store(db);
  for (const id of IDS) store.book.id(`/${id}`);
  for (const id of IDS.filter(isAnswered)) {
    const answer = { kind: 'page', status: 200, traits: 0, fingerprint: 2 ** 53 - 1 - id, fetchedAt: 1 };
    store.save(id, { ...answer, links: linksOf(id) });
  }
  store.commit();
  return db;
}

test('an earlier answer is found in whatever order the crawl asks', () => {
  const db = filledDatabase();
  const [shuffled] = fc.sample(fc.shuffledSubarray(IDS, { minLength: IDS.length }), { ...SEEDED, numRuns: 1 });
  const sparseFirst = [...IDS.filter((id) => id % 900 === 0), ...IDS.filter((id) => id % 900 !== 0)];
  for (const order of [IDS, shuffled, sparseFirst]) {
    const store = new Store(db);
    const found = order.map((id) => store.inherited(id)?.answer.links.join());
    expect(found).toEqual(order.map((id) => (isAnswered(id) ? linksOf(id).join() : undefined)));
  }
});

test('batches hold every answer with its own links and its whole fingerprint', () => {
  const found = [...new Store(filledDatabase()).answers()].flatMap(({ rows, links }) => {
    const integers = unpackIntegers(links);
    return rows.map((row) => [row[0], row[5], ...integers.splice(0, row.at(-1) ?? 0)].join());
  });
  expect(found).toEqual(IDS.filter(isAnswered).map((id) => [id, 2 ** 53 - 1 - id, ...linksOf(id)].join()));
});
