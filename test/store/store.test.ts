import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { Database } from '../../src/store/database.js';
import { Store } from '../../src/store/store.js';
import { StoredRecords } from '../../src/store/stored-records.js';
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
  db.speedUpCommits(false);
  const store = new Store(db);
  for (const id of IDS) store.urlTable.id(`/${id}`);
  for (const id of IDS.filter(isAnswered)) {
    store.save(id, { kind: 'page', status: 200, flags: 0, fetchedAt: 1, links: Int32Array.from(linksOf(id)) });
  }
  store.commit();
  return db;
}

test('an earlier answer is found in whatever order the crawl asks', () => {
  const db = filledDatabase();
  const [shuffled] = fc.sample(fc.shuffledSubarray(IDS, { minLength: IDS.length }), { ...SEEDED, numRuns: 1 });
  const sparseFirst = [...IDS.filter((id) => id % 900 === 0), ...IDS.filter((id) => id % 900 !== 0)];
  for (const order of [IDS, shuffled, sparseFirst]) {
    const records = new StoredRecords(db);
    const found = order.map((id) => records.take(id)?.record.links.join());
    expect(found).toEqual(order.map((id) => (isAnswered(id) ? linksOf(id).join() : undefined)));
  }
});
