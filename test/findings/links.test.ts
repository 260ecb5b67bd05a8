import { execFile, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { load } from 'cheerio';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { crawl } from '../../src/index.js';
import { folder, sitewalk, walk } from '../support/run.js';
import { page, redirect, serve } from '../support/server.js';
import { jsonLines, publish, scratchFile } from './helpers.js';

test('--links has one row a link, the same in CSV and JSON Lines', async () => {
  const links = ['a', '/a#lost', '/old', '/dead', 'https://example.com/?x=1', 'mailto:me@example.com'];
  const { origin } = await serve({
    '/': page('Home', [...links, '<img src="i.png" alt="Logo">']),
    '/a': page('A', ['<a href="./">Back, "home"</a>']),
    '/old': redirect('/a'),
    '/dead': redirect('/gone'),
  });
  const run = await sitewalk([origin, '--links', 'l.csv', '--links', 'l.jsonl', '--verify', 'fragments,assets']);
  const rows = jsonLines(run.read('l.jsonl'));
  expect(Object.keys(rows[0])).toEqual(['page', 'url', 'href', 'text', 'kind', 'verdict', 'finalUrl']);
  expect(rows.map((row) => Object.values(row).join(' ').replaceAll(origin, ''))).toEqual([
    '/ /a a link link listed /a',
    '/ /a /a#lost link link broken-fragment /a',
    '/ /old /old link link redirect /a',
    '/ /dead /dead link link broken /gone',
    '/ https://example.com/?x=1 https://example.com/?x=1 link link external https://example.com/?x=1',
    '/ /i.png i.png Logo image broken-asset /i.png',
    '/a / ./ Back, "home" link listed /',
  ]);
  expect(parse(run.read('l.csv'), { columns: true, bom: true })).toEqual(rows);
});

test('a crawl that kept no markup cannot give --links offline', async () => {
  const { origin } = await serve({ '/': page('Home') });
  const state = scratchFile('s.db');
  await publish(origin, { state });
  await expect(crawl(undefined, { state, offline: true, links: scratchFile('l.csv') })).rejects.toThrow('this --links');
});

const hasOffice = spawnSync('which', ['soffice']).status === 0;

test('both CSV files open in LibreOffice cell for cell, with no formula', { timeout: 600_000 }, async ({ skip }) => {
  skip(!hasOffice, 'LibreOffice is not installed');
  const texts = ['=1+1', '+SUM(1;2)', '@x', '-2+3', 'Café, "東京"; =2*2', 'plain'];
  const links = texts.map((text, n) => `<a href="=gone${n}">${text}</a>`);
  const { origin } = await serve({ '/': page('=2+2', links) });
  const cwd = folder();
  await walk(origin, { links: join(cwd, 'l.csv'), report: join(cwd, 'r.csv') });
  const profile = `-env:UserInstallation=${pathToFileURL(join(cwd, 'profile'))}`;
  const convert = ['--headless', '--infilter=CSV:44,34,76', '--convert-to', 'fods', 'l.csv', 'r.csv'];
  await promisify(execFile)('soffice', [profile, ...convert], { cwd });
  for (const name of ['l', 'r']) {
    const xml = readFileSync(join(cwd, `${name}.fods`), 'utf8');
    const $ = load(xml, { xml: true });
    const cellsOf = (row) =>
      [...$(row).children()].flatMap((cell) =>
        Array(Number(cell.attribs['table:number-columns-repeated'] ?? 1)).fill($(cell).text().trim()),
      );
    const sheet = [...$('table\\:table-row')].map(cellsOf);
    const written = parse(readFileSync(join(cwd, `${name}.csv`)), { bom: true });
    expect(xml).not.toContain('table:formula');
    expect(JSON.stringify(sheet).toLowerCase()).toBe(JSON.stringify(written).toLowerCase());
  }
});

test('links keep their text on a page that never closes its tags', async () => {
  const rows = '<font>'.repeat(2000);
  const { origin } = await serve({
    '/': page('Home', [
      `${rows}<a href="/a"><b>Deep</b> link</a> after<script>'<a href="/no">'</script><img src="i.png">`,
    ]),
    '/a': page('A'),
  });
  const run = await sitewalk([origin, '--links', 'l.jsonl', '--verify', 'assets', '--links-only']);
  expect(jsonLines(run.read('l.jsonl')).map(({ href, text }) => [href, text])).toEqual([
    ['/a', 'Deep link'],
    ['i.png', ''],
  ]);
});
