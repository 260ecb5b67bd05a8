import { benchPath, peerScript, program } from './machine.js';
import { expectPages, listedPages } from './verify.js';

export const CONNECTIONS = 16;

export const node = (...args) => [process.execPath, ...args.map(String)];
export const script = (name, ...args) => node(benchPath(`scripts/${name}.js`), ...args);
export const peer = (name, ...args) => node(peerScript(name), ...args);
export const sitewalk = (...args) => node(benchPath('../dist/cli.js'), ...args);

/**
 * Every crawler must be served the same pages. Where the site does not know its pages, the first crawl defines them,
 * and the row `accuracy` vouches for that.
 */
function verifyFetched(site, { traffic }) {
  site.pages ??= traffic.pages;
  expectPages('Pages fetched', traffic.pages, site.pages);
}

function crawler(name, site, command) {
  // The first is for Node.js and the second for OpenSSL, so that both verify the certificate.
  const env = site.certificate && { NODE_EXTRA_CA_CERTS: site.certificate, SSL_CERT_FILE: site.certificate };
  return { name, command, env, verify: (run) => verifyFetched(site, run) };
}

function mapper(name, site, command) {
  const verify = (run) => {
    verifyFetched(site, run);
    expectPages('Pages listed', listedPages(run.folder), site.pages);
  };
  return { ...crawler(name, site, command), verify };
}

/** Adds a check to those that a contender has. */
export const alsoVerifying = (contender, verify) => ({
  ...contender,
  verify(run) {
    contender.verify(run);
    verify(run);
  },
});

export const command = (site, ...flags) =>
  mapper(['sitewalk', ...flags].join(' '), site, sitewalk(site.url, '-c', CONNECTIONS, ...flags));

export const library = (site) => mapper('sitewalk (library)', site, script('crawl', site.url, CONNECTIONS));

export const spiderRs = (site) => crawler('spider-rs', site, peer('spider-rs', site.url));

export const crawlee = (site) => crawler('Crawlee', site, peer('crawlee-cheerio', site.url, CONNECTIONS));

export const sitemapGenerator = (site) =>
  crawler('sitemap-generator', site, peer('sitemap-generator', site.url, CONNECTIONS));

export function wget2(site) {
  // With --spider it would ask for each page twice.
  const flags = ['--quiet', '--recursive', '--level=inf', '--delete-after', `--max-threads=${CONNECTIONS}`];
  const brokenLinkStatus = 8;
  return { ...crawler('wget2', site, [program('wget2'), ...flags, site.url]), goodStatuses: [0, brokenLinkStatus] };
}
