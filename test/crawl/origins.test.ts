import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import net from 'node:net';
import { join } from 'node:path';
import { generate } from 'selfsigned';
import { describe, expect, onTestFinished, test } from 'vitest';
import { proxyFor } from '../../src/http/route.js';
import { folder, locs, sitewalk, walk } from '../support/run.js';
import { page, redirect, serve } from '../support/server.js';

const altNames = [...['site.test', 'www.site.test'].map((value) => ({ type: 2, value })), { type: 7, ip: '127.0.0.1' }];
const pair = await generate([{ name: 'commonName', value: 'site.test' }], {
  algorithm: 'sha256',
  extensions: [
    { name: 'basicConstraints', cA: true },
    { name: 'subjectAltName', altNames },
  ],
});
const tls = { key: pair.private, cert: pair.cert };
const PAGES = { '/': page('Home', ['/a']), '/a': page('A') };

/** Runs the command with the test certificate trusted, and every name on these servers' ports pinned to loopback. */
function crawlSecurely(servers, args, env = {}) {
  const authority = join(folder(), 'ca.pem');
  writeFileSync(authority, tls.cert);
  const pins = servers.flatMap(({ port }) => ['--resolve', `*:${port}:127.0.0.1`]);
  return sitewalk([...args, ...pins], { env: { NODE_EXTRA_CA_CERTS: authority, ...env } });
}

describe('the start URL', () => {
  test('moves from http to https and www., and links to its twins count as its own', async () => {
    const plain = await serve(({ url }) => redirect(`https://site.test:${secure.port}${url}`));
    const secure = await serve(
      ({ url, headers }) => {
        if (!headers.host.startsWith('www.')) return redirect(`https://www.${headers.host}${url}`);
        const links = [`http://site.test:${plain.port}/a`, `https://site.test:${secure.port}/b`];
        return { '/': page('Home', links), '/a': page('A'), '/b': page('B') }[url];
      },
      { tls },
    );
    const run = await crawlSecurely([plain, secure], [`http://site.test:${plain.port}/`]);
    expect(locs(run.read('sitemap.xml'), `https://www.site.test:${secure.port}`)).toEqual(['/', '/a', '/b']);
    expect(plain.targets()).toEqual(['/robots.txt', '/']);
  });

  test('moves by canonical, unless the twin is down', async () => {
    const canonical = () => `<link rel="canonical" href="https://site.test:${secure.port}/">`;
    const routes = { ...PAGES, '/': () => page('Home', ['/a'], canonical()) };
    const [plain, secure] = [await serve(routes), await serve(routes, { tls })];
    const start = `http://site.test:${plain.port}`;
    expect(
      locs((await crawlSecurely([plain, secure], [start])).read('sitemap.xml'), `https://site.test:${secure.port}`),
    ).toEqual(['/', '/a']);
    await secure.close();
    expect((await crawlSecurely([plain, secure], [start])).stderr).toContain(`the crawl stays on ${start}`);
  });

  test('ends the run when it leads to another host, and names it', async () => {
    const other = await serve(PAGES);
    const site = await serve({ '/': redirect(`${other.origin}/`) });
    const run = await sitewalk([site.origin]);
    expect(run.code).toBe(1);
    expect(run.stderr).toContain(`to another host, ${other.origin}`);
    expect(other.requests).toEqual([]);
  });

  test('is https with no scheme typed, or http when no TLS answers and there are no credentials', async () => {
    const [plain, secure] = [await serve(PAGES), await serve(PAGES, { tls })];
    expect((await crawlSecurely([], [`127.0.0.1:${secure.port}`])).read('sitemap.xml')).toContain(`${secure.origin}/a`);
    expect((await sitewalk([`127.0.0.1:${plain.port}`, '--auth', 'a:b'])).stderr).toContain('no usable TLS service');
    expect(plain.requests).toEqual([]);
    expect((await sitewalk([`127.0.0.1:${plain.port}`])).read('sitemap.xml')).toContain(`${plain.origin}/a`);
  });
});

test('a bad certificate is refused, and `insecure` holds for one crawl only', async () => {
  const site = await serve(PAGES, { tls });
  expect((await walk(site.origin, { insecure: true })).listed).toEqual(['/', '/a']);
  await expect(walk(site.origin)).rejects.toThrow(/certificate is not trusted.*--insecure/);
});

describe('credentials', () => {
  const SECRETS = /hunter2|crumb9|tok77|dXNlcjpodW50ZXIy/;
  const FLAGS = ['--auth', 'user:hunter2', '--cookie', 'id=crumb9', '-H', 'X-Token: tok77'];
  const ENV = { SITEWALK_AUTH: 'user:hunter2', SITEWALK_COOKIE: 'id=crumb9', SITEWALK_HEADER: 'X-Token: tok77' };

  test.for([
    ['flags', FLAGS, {}, ''],
    ['the environment', [], ENV, ''],
    ['the URL', FLAGS.slice(2), {}, 'user:hunter2@'],
  ])('from %s go to the site, and into no file or log', async ([, flags, env, login]) => {
    const other = await serve({ '/rules': 'User-agent: *\nDisallow: /private' });
    const site = await serve({
      ...PAGES,
      '/robots.txt': redirect(`${other.origin}/rules`),
      '/a': () => page('A', ['/private', `http://user:hunter2@127.0.0.1:${site.port}/`]),
    });
    const args = [
      `http://${login}127.0.0.1:${site.port}/`,
      ...flags,
      '-v',
      '--json',
      '--state',
      's.db',
      '--report',
      'r.jsonl',
    ];
    const run = await sitewalk(args, { env });
    expect(site.requests.at(-1).headers).toMatchObject({
      authorization: 'Basic dXNlcjpodW50ZXIy',
      cookie: 'id=crumb9',
      'x-token': 'tok77',
    });
    expect(site.targets()).not.toContain('/private');
    const files = readdirSync(run.cwd).map((name) => readFileSync(join(run.cwd, name), 'latin1'));
    expect(files).toHaveLength(3);
    expect([run.stdout, run.stderr, JSON.stringify(other.requests), ...files].join()).not.toMatch(SECRETS);
  });

  test('never go from https down to http', async () => {
    const plain = await serve(PAGES);
    const secure = await serve(({ url }) => redirect(plain.origin + url), { tls });
    expect((await crawlSecurely([], [secure.origin, ...FLAGS])).code).toBe(0);
    expect(JSON.stringify(secure.requests)).toMatch(SECRETS);
    expect(JSON.stringify(plain.requests)).not.toMatch(SECRETS);
  });

  test.for([
    [['http://user:hunter2@bad host/']],
    [['http://127.0.0.1:1/', '--auth', 'hunter2']],
    [['http://127.0.0.1:1/', '--auht=user:hunter2']],
    [['http://127.0.0.1:1/', '-H', 'tok77']],
    [['http://127.0.0.1:1/', '--proxy', 'ftp://user:hunter2@127.0.0.1']],
  ])('stay out of the message about %j', async ([args]) => {
    const run = await sitewalk(args);
    expect(run.code).toBe(2);
    expect(run.stderr).not.toMatch(SECRETS);
  });
});

describe('a proxy', () => {
  /** Passes everything on to one port, and notes what it was asked for. */
  async function proxyTo(port) {
    const asked = [];
    const server = http.createServer((request, response) => {
      asked.push(`${request.url} ${request.headers['proxy-authorization']}`);
      http.get({ host: '127.0.0.1', port, path: new URL(request.url).pathname }, (reply) =>
        reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
      );
    });
    server.on('connect', (request, client) => {
      asked.push(`CONNECT ${request.url}`);
      client.on('error', () => {}).write('HTTP/1.1 200 OK\r\n\r\n');
      client.pipe(net.connect(port, '127.0.0.1').on('error', () => {})).pipe(client);
    });
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    onTestFinished(() => server.close().closeAllConnections());
    return { asked, address: `127.0.0.1:${server.address().port}` };
  }

  test('gets plain requests for http, and a tunnel for https', async () => {
    const [plain, secure] = [await serve(PAGES), await serve(PAGES, { tls })];
    const [forHttp, forHttps] = [await proxyTo(plain.port), await proxyTo(secure.port)];
    const env = { http_proxy: `me:pw@${forHttp.address}`, HTTPS_PROXY: `http://${forHttps.address}` };
    expect(locs((await sitewalk(['http://site.test/'], { env })).read('sitemap.xml'))).toEqual([
      'http://site.test/',
      'http://site.test/a',
    ]);
    expect(forHttp.asked).toContain('http://site.test/a Basic bWU6cHc=');
    expect(locs((await crawlSecurely([], ['https://site.test/'], env)).read('sitemap.xml'))).toHaveLength(2);
    expect(forHttps.asked).toContain('CONNECT site.test:443');
  });

  test.for([
    ['http://a.test', { HTTP_PROXY: 'p:1' }, undefined],
    ['https://a.test', { http_proxy: 'p:1' }, undefined],
    ['https://a.test', { ALL_PROXY: 'p:1' }, 'p:1'],
    ['https://a.test', { https_proxy: 'p:1', HTTPS_PROXY: 'q:1', all_proxy: 'r:1' }, 'p:1'],
    ['http://www.a.test', { http_proxy: 'p:1', no_proxy: 'b.test, .a.test' }, undefined],
    ['http://nota.test', { http_proxy: 'p:1', no_proxy: 'a.test' }, 'p:1'],
    ['http://127.0.0.9', { http_proxy: 'p:1', NO_PROXY: '127.0.0.0/8' }, undefined],
    ['http://[::1]', { http_proxy: 'p:1', no_proxy: '::1' }, undefined],
    ['http://a.test', { http_proxy: 'p:1', no_proxy: '*' }, undefined],
  ])('for %s with %o is %s', ([origin, env, host]) => {
    expect(proxyFor(new URL(origin), undefined, env)?.host).toBe(host);
  });
});
