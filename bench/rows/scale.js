import { alsoVerifying, command } from '../harness/contenders.js';
import { race } from '../harness/race.js';
import { atLeast, atMost, figure, printResults, printScores, score } from '../harness/tables.js';
import { sameSitemapCheck } from '../harness/verify.js';
import { serveGenerated } from '../sites/generated.js';

/** The server shares the cores, and with 16 requests in flight the crawler spends a sixth of its time waiting for it. */
const IN_FLIGHT = 64;
const MEMORY_TARGETS_MB = new Map([
  [250_000, atMost(290)],
  [1_000_000, atMost(500)],
]);

export async function scale({ runs = 1, quick }) {
  const results = [];
  for (const count of quick ? [2000, 5000] : [100_000, 250_000, 1_000_000]) {
    const site = await serveGenerated({ count });
    const [result] = await race([{ ...command(site, '-c', IN_FLIGHT), name: `${figure(count)} pages` }], {
      runs,
      site,
    });
    results.push({ ...result, count, rate: count / result.seconds });
  }
  const [smallest, ...larger] = results;
  printResults(`Small pages with 20 links each, ${IN_FLIGHT} requests in flight`, results);
  printScores([
    ...results.map(({ name, rate }) => score(`Pages a second at ${name}`, rate, '', atLeast(10_000))),
    ...larger.map(({ name, count, peakMB }) => score(`Memory at ${name}`, peakMB, ' MB', MEMORY_TARGETS_MB.get(count))),
    ...larger.map(({ name, rate }) =>
      score(`Time per page at ${name} against ${smallest.name}`, smallest.rate / rate, '×', atMost(1.3)),
    ),
  ]);
}

export async function sameBytes({ runs = 2, quick }) {
  const count = quick ? 3000 : 60_000;
  const site = await serveGenerated({ count });
  const crawl = alsoVerifying(command(site), sameSitemapCheck());
  printResults(
    `${figure(count)} pages: each run wrote the same bytes`,
    await race([crawl], { runs: Math.max(runs, 2), site }),
  );
}
