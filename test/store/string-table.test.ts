import fc from 'fast-check';
import { expect, test } from 'vitest';
import { StringTable } from '../../src/store/string-table.js';
import { SEEDED } from '../support/arbitraries.js';

test('numbers strings as a Map would, and sorts them by their bytes', () => {
  const texts = fc.sample(fc.oneof(fc.string({ maxLength: 3 }), fc.string({ unit: 'binary', maxLength: 40 })), {
    ...SEEDED,
    numRuns: 20_000,
  });
  const table = new StringTable();
  const map = new Map();
  for (const text of texts) {
    expect(table.numberOf(text, false)).toBe(map.get(text));
    if (!map.has(text)) map.set(text, map.size);
    expect(table.numberOf(text, true)).toBe(map.get(text));
  }
  const sorted = [...map.values()].sort((a, b) => table.compare(a, b)).map((number) => table.get(number));
  expect(sorted).toEqual([...map.keys()].sort((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b))));
});

test('numbers a list as it would its strings one by one', () => {
  const text = fc.oneof(fc.stringMatching(/^[ab/]{0,9}$/), fc.constantFrom('é', '日本'));
  const property = fc.property(fc.array(fc.array(text)), (lists) => {
    const [atOnce, singly] = [new StringTable(), new StringTable()];
    for (const list of lists) {
      const numbers = atOnce.numbersOf(list.map((one) => `${one};`).join(''), ';');
      expect(numbers).toEqual(list.map((one) => singly.numberOf(one, true)));
      expect(numbers.map((number) => atOnce.get(number))).toEqual(list);
    }
  });
  fc.assert(property, { ...SEEDED, numRuns: 500 });
});
