import { unescape as decode } from 'node:querystring';
import { crawlee, sitewalk, spiderRs } from '../harness/contenders.js';
import { measure } from '../harness/measure.js';
import { scratchFolder } from '../harness/scratch.js';
import { atLeast, atMost, figure, printScores, printTable, score } from '../harness/tables.js';
import { sitemapEntries } from '../harness/verify.js';
import { TOPICS } from '../sites/applications/content.js';
import { dokuwiki } from '../sites/applications/dokuwiki.js';
import { fossil } from '../sites/applications/fossil.js';
import { hgweb } from '../sites/applications/hgweb.js';
import { startRelay } from '../sites/relay.js';

/** Requests for each real page. A peer may never run out of addresses here. */
const PEER_CAP = 40;
/** sitewalk has to end by itself, so reaching this fails the row. */
const OUR_CAP = 400;

const withNoFlags = ({ url }) => ({ name: 'sitewalk', command: sitewalk(url) });

/** A real page can have several addresses, so an application gives a regular expression for each. */
function isAddressOf(page) {
  const pattern = new RegExp(`^${page}$`);
  return (path) => pattern.test(decode(path));
}

async function crawl({ title, port, pages }, contenderFor, cap) {
  const relay = await startRelay(port, cap * pages.length);
  const contender = contenderFor(relay);
  const folder = scratchFolder();
  const { killed } = await measure(contender, folder, relay.signal);
  const traffic = relay.traffic();
  console.error(`  ${title}, ${contender.name}: ${traffic.requests.length} requests`);

  const served = traffic.requests.map(({ path, isPage }) => (isPage ? path : ''));
  const positions = pages.map((page) => served.findIndex(isAddressOf(page)) + 1);
  const found = pages.filter((_, index) => positions[index] > 0);
  const listed = Array.from(sitemapEntries(folder), ({ url }) => url.slice(relay.url.length - 1));
  return { name: contender.name, ...traffic, killed, found, lastFoundAt: Math.max(...positions), listed };
}

function printLoad({ title, pages }, crawls) {
  const each = (total) => figure(total / pages.length);
  const head = ['Crawler', 'Requests', 'Real pages fetched', 'The last at request'];
  const rows = crawls.map(({ name, requests, killed, found, lastFoundAt, bytes, connections }) => [
    name,
    figure(requests.length) + (killed ? ' (stopped)' : ''),
    found.length,
    found.length === pages.length ? figure(lastFoundAt) : 'not reached',
    each(requests.length),
    each(bytes / 1000),
    each(connections),
  ]);
  const perPage = ['Requests a page', 'kB a page', 'Connections a page'];
  printTable(`${title}, ${pages.length} real pages`, [...head, ...perPage], rows);
}

/** The view that an address asks for: the start of its path, and for DokuWiki the parameter `do`. */
function templateOf(path) {
  const [action = ''] = /\bdo=\w+/.exec(path) ?? [];
  return `/${path.split(/[/?]/)[1]}*${action}`;
}

function printUnlisted({ requests, listed }) {
  const counts = new Map();
  for (const { path } of requests.filter(({ path }) => !listed.includes(path))) {
    counts.set(templateOf(path), (counts.get(templateOf(path)) ?? 0) + 1);
  }
  const largest = [...counts].sort(([, a], [, b]) => b - a).slice(0, 5);
  const shares = largest.map(([template, count]) => `\`${template}\` ${Math.round((100 * count) / requests.length)}%`);
  console.log(
    `sitewalk listed ${listed.length} URLs. Its requests for others, by share of all: ${shares.join(', ')}.\n`,
  );
}

function scores({ title, pages }, ours, peers) {
  const listed = pages.filter((page) => ours.listed.some(isAddressOf(page)));
  const coverage = [
    score(`${title}: real pages that sitewalk fetched`, ours.found.length, '', atLeast(pages.length)),
    score(`${title}: real pages that sitewalk listed`, listed.length, ''),
  ];
  // A peer that was stopped might have found the rest, but not in fewer requests than the cap.
  const rivals = peers.filter(({ killed, found }) => killed || ours.found.every((page) => found.includes(page)));
  const [best] = rivals.sort((a, b) => a.requests.length - b.requests.length);
  if (!best) return [...coverage, [`${title}: requests`, 'no peer found the same pages', '', 'unknown']];
  const label = `${title}: requests of sitewalk against ${best.killed ? 'the cap' : best.name}`;
  return [...coverage, score(label, ours.requests.length / best.requests.length, '×', atMost(0.5))];
}

export async function applications({ quick }) {
  const results = [];
  for (const start of [fossil, hgweb, dokuwiki]) {
    const application = await start(quick ? TOPICS.slice(0, 5) : TOPICS);
    const ours = await crawl(application, withNoFlags, OUR_CAP);
    if (ours.killed) throw new Error(`sitewalk was still crawling ${application.title} at the cap.`);
    const peers = [await crawl(application, spiderRs, PEER_CAP), await crawl(application, crawlee, PEER_CAP)];
    printLoad(application, [ours, ...peers]);
    printUnlisted(ours);
    results.push(...scores(application, ours, peers));
  }
  printScores(results);
}
