import { buildApp, startApp } from '../../fixtures/app/serve.js';
import { command, peer } from '../harness/contenders.js';
import { program } from '../harness/machine.js';
import { race } from '../harness/race.js';
import { afterRow, scratchFolder } from '../harness/scratch.js';
import { atLeast, printResults, printScores, score, speedScore } from '../harness/tables.js';
import { expectPages, listedPages, pageOf } from '../harness/verify.js';

/** As many as sitewalk opens. */
const TABS = 4;
const DEAD_ROUTE = '/summer-sale';

export async function render({ runs = 3, quick }) {
  const chromium = program('chromium');
  const built = scratchFolder();
  await buildApp(built);
  const { origin, pages, close } = await startApp(built, { products: quick ? 20 : 200 });
  afterRow(close);
  const url = `${origin}/`;

  const ours = {
    ...command({ url }, '--render', '--browser', chromium),
    name: 'sitewalk --render',
    verify: ({ folder }) => expectPages('Pages listed', listedPages(folder), pages),
  };
  const crawlee = {
    name: 'Crawlee',
    command: peer('crawlee-playwright', url, TABS, chromium),
    verify: ({ stdout }) =>
      expectPages('Pages rendered', new Set(stdout.trim().split('\n').map(pageOf)), [...pages, DEAD_ROUTE]),
  };
  const results = await race([ours, crawlee], { runs });
  // GNU time sees only a part of a browser's processes.
  const wallTimes = results.map((result) => ({ ...result, cpuSeconds: Number.NaN, peakMB: Number.NaN }));
  printResults(`A React Router app of ${pages.length} pages`, wallTimes);
  printScores([
    ...results.map(({ name, seconds }) => score(`Pages a second, ${name}`, pages.length / seconds, '')),
    speedScore(...results, atLeast(2)),
  ]);
}
