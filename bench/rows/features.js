import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CONNECTIONS, script, sitewalk } from '../harness/contenders.js';
import { race } from '../harness/race.js';
import { figure, printTable } from '../harness/tables.js';
import { expectEqual } from '../harness/verify.js';
import { dynamic, itemPath, movedTo, neglected, scripted, serveKind, times, trapped } from '../sites/kinds.js';

const LOG_LINES_PER_PAGE = 50;

function writeLists(folder, { count, url, oldUrl }) {
  const list = (site) => times(count, (number) => `${new URL(itemPath(number), site)}\n`);
  const visit = (line) =>
    `www.example.com:443 192.0.2.1 - - [01/Jan/2024:00:00:00 +0000] "GET ${itemPath(line % count)} HTTP/1.1" 200 5120 "-" "Mozilla/5.0"\n`;
  writeFileSync(join(folder, 'known.txt'), list(url));
  writeFileSync(join(folder, 'old.txt'), list(oldUrl));
  writeFileSync(join(folder, 'access.log'), times(count * LOG_LINES_PER_PAGE, visit));
}

function writeBuild(folder, count) {
  for (let number = 0; number < count; number++) {
    const file = join(folder, 'build', number === 0 ? 'index.html' : itemPath(number));
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, neglected(itemPath(number), count));
  }
}

/** They run in this order in one folder, so that later ones find the files of earlier ones. */
async function contendersFor(count) {
  const url = await serveKind(neglected, count);
  const oldUrl = await serveKind(movedTo(url), count);
  const starts = Array.from({ length: count / 10 }, (_, number) => new URL(itemPath(number * 10), url));
  const readsAll = ({ stdout }) => expectEqual('The count of URLs', JSON.parse(stdout).urls, count);
  const lists = (urls) => (run) =>
    expectEqual('The count of listed URLs', JSON.parse(run.stdout).verdicts.listed, urls);
  const run = (name, args, more) => ({
    name,
    command: sitewalk(...args, '--json'),
    continues: true,
    verify: lists(count),
    ...more,
  });
  const crawl = (name, site, flags = [], more = {}) => run(name, [site, '-c', CONNECTIONS, '--force', ...flags], more);
  const withFlags = (flags, more) => crawl(`\`${flags}\``, url, flags.split(' '), more);
  return [
    crawl('Plain crawl', url, [], { continues: false }),
    run('`check --live`', ['check', 'sitemap.xml', '--live', '-c', CONNECTIONS], { verify: readsAll }),
    run('`submit --dry-run`', ['submit', 'sitemap.xml', '--dry-run'], { verify: readsAll }),
    withFlags('-o sitemap.html'),
    crawl('A start URL for every tenth page', url, starts),
    withFlags('--audit'),
    withFlags('--verify assets,fragments'),
    withFlags('--links links.csv'),
    withFlags('--report r.html'),
    withFlags('--report r.csv'),
    withFlags('--report r.jsonl'),
    withFlags('--fail-on broken-link --baseline r.jsonl'),
    run('Library: `verify`, `records()`, `links()`', [], { command: script('audit', url, CONNECTIONS) }),
    withFlags('--known known.txt', { prepare: (folder) => writeLists(folder, { count, url, oldUrl }) }),
    withFlags('--known access.log --alias www.example.com'),
    run('`check --moved-to`', ['check', 'old.txt', '--moved-to', url, '-c', CONNECTIONS, '--report', 'move.html'], {
      goodStatuses: [3],
      verify: ({ stdout }) => expectEqual('The count of errors', JSON.parse(stdout).errors, count / 10),
    }),
    crawl('Build folder', './build', ['--public-url', url], { prepare: (folder) => writeBuild(folder, count) }),
    crawl('Scripts and jump menus', await serveKind(scripted, count)),
    crawl('Query URLs, no dates', await serveKind(dynamic, count)),
    // The calendar's first page is listed too.
    crawl('The same with traps', await serveKind(trapped, count), [], { verify: lists(count + 1) }),
    withFlags('--state site.db --audit'),
    run('`--offline`', ['--offline', '--state', 'site.db']),
    run('`why`', ['why', '/gone.html', '--state', 'site.db'], {
      verify: ({ stdout }) => expectEqual('The count of referrers', JSON.parse(stdout).linkedFrom.length, count),
    }),
  ];
}

export async function features({ runs = 1, quick }) {
  const counts = quick ? [100, 1000] : [1000, 10_000];
  const sizes = [];
  for (const count of counts) sizes.push(await race(await contendersFor(count), { runs }));
  const [small, large] = sizes;
  const cells = (results, index) => {
    const { seconds, peakMB } = results[index];
    return [`${figure(seconds)} s, ${figure(peakMB)} MB`, `${(seconds / results[0].seconds).toFixed(1)}×`];
  };
  printTable(
    'Each feature against the plain crawl',
    ['Feature', ...counts.flatMap((count) => [`${figure(count)} pages`, 'Against plain'])],
    small.map(({ name }, index) => [name, ...cells(small, index), ...cells(large, index)]),
  );
}
