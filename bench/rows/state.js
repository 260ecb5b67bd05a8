import { statSync } from 'node:fs';
import { join } from 'node:path';
import { alsoVerifying, command, sitewalk } from '../harness/contenders.js';
import { measure } from '../harness/measure.js';
import { race } from '../harness/race.js';
import { atMost, figure, printResults, printScores, score, under } from '../harness/tables.js';
import { expectEqual, sameSitemapCheck } from '../harness/verify.js';
import { serveGenerated } from '../sites/generated.js';
import { pathOf } from '../sites/pages.js';

const STATE = ['--state', 'site.db'];
const REPORTS = ['report.html', 'report.csv', 'report.jsonl'];
const KILLED_AT_SHARE = 0.95;
/** The slack that the crawl itself is allowed. */
const LINEAR = atMost(1.3);

const fromState = (name, args, verify) => ({ name, command: sitewalk(...args, ...STATE), continues: true, verify });

function contendersFor(site, count, killedAt) {
  const sameSitemap = sameSitemapCheck();
  const crawl = { ...alsoVerifying(command(site, ...STATE), sameSitemap), name: 'crawl' };
  const offline = fromState('--offline', ['--offline'], sameSitemap);
  const reports = REPORTS.map((report) =>
    fromState(`--offline --report ${report}`, ['--offline', '--report', report], ({ folder }) => {
      if (statSync(join(folder, report)).size < count) throw new Error(`${report} is too short to hold every URL.`);
    }),
  );
  const why = fromState('why', ['why', pathOf(count - 1), '--json'], ({ stdout }) =>
    expectEqual('The verdict', JSON.parse(stdout).verdict, 'listed'),
  );
  const resume = {
    name: `resume after kill -9 at ${100 * KILLED_AT_SHARE}%`,
    command: crawl.command,
    async prepare(folder) {
      const { killed } = await measure(crawl, folder, site.signalAfter(killedAt));
      if (!killed) throw new Error('The crawl ended before it could be killed.');
    },
    verify: sameSitemap,
  };
  return [crawl, offline, ...reports, why, resume];
}

/** Prints one size's tables, and returns the seconds that each step takes for a page. */
async function measureSize(count, runs) {
  const site = await serveGenerated({ count });
  const killedAt = Math.round(count * KILLED_AT_SHARE);
  const results = await race(contendersFor(site, count, killedAt), { runs, site });
  const [crawl, offline, ...rest] = results;
  const [why, resume] = rest.slice(REPORTS.length);
  const reports = REPORTS.map((name, index) => ({ name, seconds: rest[index].seconds - offline.seconds }));
  printResults(`${figure(count)} pages with --state`, results);
  printScores([
    ...reports.map(({ name, seconds }) =>
      score(`${name}, less a plain --offline, against the crawl`, (100 * seconds) / crawl.seconds, '%', under(25)),
    ),
    score('why', why.seconds, ' s', under(1)),
    score('Requests that the kill wasted', killedAt + resume.requests - crawl.requests, '', atMost(500)),
  ]);
  return [crawl, offline, ...reports, why, resume].map(({ name, seconds }) => ({ name, perPage: seconds / count }));
}

export async function state({ runs = 1, quick }) {
  const [few, many] = quick ? [2000, 6000] : [100_000, 1_000_000];
  const small = await measureSize(few, runs);
  const large = await measureSize(many, runs);
  console.log(`### Time per page at ${figure(many)} pages against ${figure(few)}\n`);
  printScores(large.map(({ name, perPage }, index) => score(name, perPage / small[index].perPage, '×', LINEAR)));
}
