import { join } from 'node:path';
import { peer, script, sitewalk } from '../harness/contenders.js';
import { measure } from '../harness/measure.js';
import { race } from '../harness/race.js';
import { scratchFolder } from '../harness/scratch.js';
import { atLeast, figure, printResults, printScores, speedScore } from '../harness/tables.js';
import { expectEqual, expectPages, sitemapEntries } from '../harness/verify.js';
import { entries } from '../scripts/entries.js';

const datedUrls = (list) => Array.from(list, ({ url, lastmod }) => `${url}@${Date.parse(lastmod)}`);

async function againstSitemapPackage(title, { ours, theirs, verify, runs }) {
  const contenders = [
    { name: 'sitewalk', command: ours, verify },
    { name: 'sitemap', command: theirs, verify },
  ];
  const results = await race(contenders, { runs });
  printResults(title, results);
  printScores([speedScore(...results, atLeast(2))]);
}

export async function write({ runs = 3, quick }) {
  const count = quick ? 60_000 : 1_000_000;
  const expected = datedUrls(entries(count));
  for (const output of ['sitemap.xml', 'sitemap.xml.gz']) {
    await againstSitemapPackage(`Writing ${figure(count)} entries as ${output}`, {
      ours: script('write', count, output),
      theirs: peer('sitemap-write', count, output),
      verify: ({ folder }) => expectPages('Entries written', datedUrls(sitemapEntries(folder)), expected),
      runs,
    });
  }
}

export async function check({ runs = 7, quick }) {
  const count = quick ? 5000 : 50_000;
  const folder = scratchFolder();
  const file = join(folder, 'sitemap.xml');
  await measure({ name: 'writeSitemap', command: script('write', count, file) }, folder);
  await againstSitemapPackage(`Checking ${figure(count)} URLs, against only parsing them`, {
    ours: sitewalk('check', file, '--json'),
    theirs: peer('sitemap-parse', file),
    verify: ({ stdout }) => expectEqual('The count of URLs', JSON.parse(stdout).urls, count),
    runs,
  });
}
