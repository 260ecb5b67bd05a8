import { command, spiderRs } from '../harness/contenders.js';
import { race } from '../harness/race.js';
import { figure, memoryScore, printResults, printScores, speedScore } from '../harness/tables.js';
import { gzippedCopy, JDK, PYTHON } from '../sites/documentation.js';
import { serveGenerated } from '../sites/generated.js';
import { serveFolder } from '../sites/nginx.js';

const documentation = ({ quick }) => (quick ? PYTHON : JDK);

async function againstSpiderRs(title, site, { runs = 3 }) {
  const [ours, spider] = await race([command(site), spiderRs(site)], { runs, site });
  printResults(title, [ours, spider]);
  printScores([speedScore(ours, spider), memoryScore(ours, spider)]);
}

export async function gzip(options) {
  const { title, root } = documentation(options);
  await againstSpiderRs(`The ${title}, gzipped`, await serveFolder(gzippedCopy(root()), { gzip: true }), options);
}

export async function tls(options) {
  const { title, root } = documentation(options);
  await againstSpiderRs(`The ${title}, over TLS`, await serveFolder(root(), { tls: true }), options);
}

export async function tinyPages(options) {
  const count = options.quick ? 2000 : 50_000;
  await againstSpiderRs(`${figure(count)} pages of 1 kB`, await serveGenerated({ count }), options);
}

export async function hugePages(options) {
  const count = options.quick ? 4 : 40;
  await againstSpiderRs(`${count} pages of 5 MB`, await serveGenerated({ count, paragraphs: 32_000 }), options);
}

export async function robotsRules(options) {
  const { title, root } = documentation(options);
  // No rule matches, so that each URL faces them all and crawlers that read them differently still do the same work.
  const rules = Array.from({ length: 1000 }, (_, n) => `Disallow: /private-${n}/\nDisallow: /*/draft-${n}-*.html$\n`);
  const site = await serveFolder(root(), { robots: `User-agent: *\n${rules.join('')}` });
  await againstSpiderRs(`The ${title}, under 2,000 robots.txt rules, half with wildcards`, site, options);
}
