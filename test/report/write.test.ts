import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { describe, expect, test } from 'vitest';
import { checkReport, writeReport } from '../../src/report/write.js';
import { at, audit, NAMES, pages, record, scratchPath } from './audits.js';

async function written(name, records, summary = {}) {
  const path = scratchPath(name);
  await writeReport(path, audit(records, summary), NAMES);
  return readFileSync(path, 'utf8');
}

/** Reads RFC 4180 strictly, into one object a row. */
async function csvRows(records) {
  const lines = (await written('r.csv', records)).slice(1).split('\r\n').slice(0, -1);
  const [names, ...rows] = lines.map((line) =>
    [...`${line},`.matchAll(/(?:"((?:[^"]|"")*)"|([^",]*)),/gy)].map((m) => m[2] ?? m[1].replaceAll('""', '"')),
  );
  for (const row of rows) expect(row).toHaveLength(names.length);
  return rows.map((row) => Object.fromEntries(names.map((name, index) => [name, row[index]])));
}

describe('checking a path', () => {
  test.each(['r.pdf', 'report', 'r.csv.gz'])('%s is bad usage', async (name) => {
    await expect(checkReport(name)).rejects.toMatchObject({
      code: 'usage',
      message: expect.stringContaining('.html, .csv, .jsonl'),
    });
  });

  test('a folder is refused', async () => {
    const path = scratchPath('r.html');
    mkdirSync(path);
    await expect(checkReport(path)).rejects.toMatchObject({ code: 'output' });
  });

  test('a good path, in any letter case, leaves nothing behind', async () => {
    const path = scratchPath('R.CSV');
    await checkReport(path);
    expect(readdirSync(dirname(path))).toEqual([]);
  });
});

test.each(['r.jsonl', 'r.csv', 'r.html'])('%s stays as it was when the records fail midway', async (name) => {
  const path = scratchPath(name);
  writeFileSync(path, 'earlier');
  function* records() {
    yield* pages(10_000);
    throw new Error('no more rows');
  }
  await expect(writeReport(path, { ...audit([]), records }, NAMES)).rejects.toThrow('no more rows');
  expect(readFileSync(path, 'utf8')).toBe('earlier');
  expect(readdirSync(dirname(path))).toEqual([name]);
});

test('JSON Lines gives back every record', async () => {
  const records = [record('/', { title: 'two\nlines "é"' }), ...pages(5000)];
  const lines = (await written('r.jsonl', records)).split('\n');
  expect(lines.pop()).toBe('');
  expect(lines.map((line) => JSON.parse(line))).toEqual(records);
});

describe('CSV', () => {
  test('starts with a byte order mark, and has a column for every field but the faulty links', async () => {
    const { faultyLinks: _, ...fields } = record('/');
    expect(await written('r.csv', [])).toBe(`\ufeff${Object.keys(fields).join(',')}\r\n`);
  });

  test('keeps commas, quotes and other scripts, and leaves null blank', async () => {
    const [row] = await csvRows([record('/', { title: 'Café, "東京"', warnings: ['one', 'two'] })]);
    expect(row).toMatchObject({ title: 'Café, "東京"', depth: '0', from: '', orphan: 'false', warnings: 'one | two' });
  });

  test.each([
    ['=1+1', "'=1+1"],
    ['+1', "'+1"],
    ['-1', "'-1"],
    ['@SUM(A1)', "'@SUM(A1)"],
    ['\t\r=1', "'  =1"],
    ['＝1', "'＝1"],
    ['a;=1', "a;'=1"],
    ['a;"=1', 'a;\'"=1'],
    ['a\n\x1b[2Jb', 'a  [2Jb'],
    ['a - b; c=d', 'a - b; c=d'],
  ])('%j is written as %j', async (text, expected) => {
    const [row] = await csvRows([record('/', { url: text, title: text, warnings: [text] })]);
    expect(row).toMatchObject({ url: expected, title: expected, warnings: expected });
  });

  test('no cell is too long for a spreadsheet, and no referrer is lost', async () => {
    const linkedFrom = pages(5000).map(({ url }) => url);
    const rows = await csvRows([record('/gone', { verdict: 'broken', title: 'x'.repeat(50_000), linkedFrom })]);
    expect(Math.max(...rows.flatMap(Object.values).map((cell) => cell.length))).toBeLessThanOrEqual(32_767);
    expect(rows.flatMap((row) => row.linkedFrom.split(' '))).toEqual(linkedFrom);
    expect(new Set(rows.map((row) => row.url))).toEqual(new Set([at('/gone')]));
    expect(rows.map((row) => row.verdict).filter(Boolean)).toEqual(['broken']);
  });
});

test('HTML gives the counts to a reader that runs no scripts', async () => {
  const html = await written('r.html', pages(1200), { site: at('/?a=<b>') });
  expect(html).toMatch(/<noscript><h1>https:\/\/site\.test\/\?a=&lt;b&gt;<\/h1>.*listed: 1,200/s);
});
