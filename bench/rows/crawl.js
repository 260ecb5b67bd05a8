import {
  alsoVerifying,
  CONNECTIONS,
  command,
  crawlee,
  library,
  script,
  sitemapGenerator,
  spiderRs,
  wget2,
} from '../harness/contenders.js';
import { race } from '../harness/race.js';
import {
  atLeast,
  atMost,
  figure,
  memoryScore,
  printResults,
  printScores,
  score,
  speedScore,
  under,
} from '../harness/tables.js';
import { expectEqual, sameSitemapCheck } from '../harness/verify.js';
import { JDK, PYTHON } from '../sites/documentation.js';
import { serveGenerated } from '../sites/generated.js';
import { serveFolder } from '../sites/nginx.js';
import { seeded } from '../sites/pages.js';

const documentationSites = (quick) => (quick ? [PYTHON] : [JDK, PYTHON]);

export async function firstCrawl({ runs = 5, quick }) {
  for (const { title, root } of documentationSites(quick)) {
    const site = await serveFolder(root());
    const results = await race([command(site), library(site), spiderRs(site), wget2(site)], { runs, site });
    const [ours, ourLibrary, spider, limit] = results;
    printResults(`First crawl of the ${title}, ${figure(site.pages.size)} pages`, results);
    printScores([
      ...[ours, ourLibrary].flatMap((one) => [speedScore(one, spider, atLeast(2)), memoryScore(one, spider, under(1))]),
      speedScore(ours, limit),
    ]);
  }
}

export async function slowPeers({ runs = 5, quick }) {
  for (const { title, root } of documentationSites(quick)) {
    const site = await serveFolder(root());
    const peers = [crawlee(site), sitemapGenerator(site)].map((peer) => ({ ...peer, capSeconds: quick ? 30 : 180 }));
    const [ours, ...theirs] = await race([command(site), ...peers], { runs, site });
    printResults(`The ${title}, against JavaScript crawlers`, [ours, ...theirs]);
    printScores(theirs.map((peer) => speedScore(ours, peer, atLeast(30))));
  }
}

export async function recrawl({ runs = 5, quick }) {
  const [{ title, root }] = documentationSites(quick);
  const site = await serveFolder(root());
  const crawl = alsoVerifying(command(site, '--state', 'site.db'), sameSitemapCheck());
  const contenders = [
    { ...crawl, name: 'first crawl' },
    { ...crawl, name: 're-crawl', continues: true },
  ];
  const [first, second] = await race(contenders, { runs, site });
  printResults(`The unchanged ${title}, with --state`, [first, second]);
  printScores([
    speedScore(second, first, atLeast(3)),
    score('Share of the bytes, both ways with headers', (100 * second.bytes) / first.bytes, '%', under(2)),
  ]);
}

export async function latency({ runs = 3, quick }) {
  const count = quick ? 300 : 3000;
  const random = seeded(-2);
  const delaysMs = Array.from({ length: count }, (_, page) =>
    page % 50 === 49 ? 500 : Math.round(30 + 40 * random()),
  );
  const idealSeconds = delaysMs.reduce((sum, delay) => sum + delay) / 1000 / CONNECTIONS;
  const site = await serveGenerated({ count, delaysMs });
  const [ours] = await race([command(site)], { runs, site });
  printResults(`${figure(count)} pages at 30 to 70 ms, one in fifty at 500 ms`, [ours]);
  printScores([
    score(`Ideal: total latency over ${CONNECTIONS} connections`, idealSeconds, ' s'),
    score('Share of the ideal speed', (100 * idealSeconds) / ours.seconds, '%', atLeast(90)),
  ]);
}

export async function smallSite({ runs = 21 }) {
  const site = await serveGenerated({ count: 10 });
  const fetchOne = {
    name: 'undici, one page',
    command: script('fetch-one', site.url),
    verify: ({ traffic }) => expectEqual('The page fetched', [...traffic.pages].join(), '/'),
  };
  const [ours, floor] = await race([command(site), fetchOne], { runs, site });
  printResults('A 10-page site', [ours, floor]);
  printScores([score('Time against fetching one page', ours.seconds / floor.seconds, '×', atMost(1.5))]);
}
