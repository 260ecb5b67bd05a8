import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import { expect, test } from 'vitest';
import { locs, sitewalk, walk } from '../support/run.js';
import { serve, serveRaw } from '../support/server.js';
import { listen, PAGES, tls, trusting } from './helpers.js';

const splice = (client, port) => client.pipe(net.connect(port, '127.0.0.1').on('error', () => {})).pipe(client);

/** A proxy that passes everything on to one port, and notes the hosts and logins that it is given. */
async function proxyTo(port, scheme) {
  const [hosts, logins] = [new Set(), new Set()];
  const note = (host, { headers }) => {
    hosts.add(host);
    logins.add(atob(headers['proxy-authorization']?.slice('Basic '.length) ?? ''));
  };
  const socks = async (client) => {
    const reply = async (...bytes) => client.write(Buffer.from(bytes)) && (await once(client, 'data'))[0];
    const [methods] = await once(client, 'data');
    if (methods.subarray(2).includes(2)) {
      const login = await reply(5, 2);
      logins.add(`${login.subarray(2, 2 + login[1])}:${login.subarray(3 + login[1])}`);
    }
    const target = await (methods.subarray(2).includes(2) ? reply(1, 0) : reply(5, 0));
    hosts.add(target[3] === 3 ? String(target.subarray(5, -2)) : target.subarray(4, 8).join('.'));
    client.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
    splice(client, port);
  };
  const server = { http: http.createServer(), https: https.createServer(tls), socks5: net.createServer(socks) }[scheme];
  server.on('request', (request, response) => {
    const { hostname, pathname } = new URL(request.url);
    note(hostname, request);
    http.get({ host: '127.0.0.1', port, path: pathname, maxHeaderSize: 1e5 }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
    );
  });
  server.on('connect', (request, client) => {
    note(request.url.split(':')[0], request);
    client.on('error', () => {}).write('HTTP/1.1 200 OK\r\n\r\n');
    splice(client, port);
  });
  const address = `127.0.0.1:${await listen(server)}`;
  return { hosts, logins, url: (login = '') => `${scheme}://${login}${address}` };
}

const SCHEMES = ['http', 'https', 'socks5'];
const ROUTES = SCHEMES.flatMap((proxy) => ['http', 'https'].map((site) => [proxy, site]));
const serveBy = (scheme, routes = PAGES) => serve(routes, { tls: scheme === 'https' ? tls : undefined });

test.for(ROUTES)('a proxy by %s carries a site on %s quietly, with large headers', async ([proxyScheme, scheme]) => {
  const headers = { 'x-padding': 'x'.repeat(20_000) };
  const site = await serveBy(scheme, ({ url }) => PAGES[url] && { headers, body: PAGES[url] });
  const proxy = await proxyTo(site.port, proxyScheme);
  const origin = `${scheme}://site.test`;
  const { stdout, stderr } = await sitewalk([origin, '-qo', '-', '--proxy', proxy.url('me:pw@')], trusting());
  expect([stderr, locs(stdout, origin), ...proxy.hosts]).toEqual(['', ['/', '/a'], 'site.test']);
  expect(site.requests.filter((request) => request.headers['proxy-authorization'])).toEqual([]);
});

test.for(ROUTES)('a proxy by %s is asked for the pinned address of a site on %s', async ([proxyScheme, scheme]) => {
  const site = await serveBy(scheme);
  const proxy = await proxyTo(site.port, proxyScheme);
  const options = { proxy: proxy.url(), resolve: ['site.test:81:127.0.0.1'], insecure: true };
  expect((await walk(`${scheme}://site.test:81`, options)).listed).toEqual(['/', '/a']);
  expect([...proxy.hosts, site.requests[0].headers.host]).toEqual(['127.0.0.1', 'site.test:81']);
});

test.for(['http', 'socks5'])('a tunnel by %s carries replies that need the lenient parser', async (scheme) => {
  const site = await serveRaw((target, socket) =>
    socket.end(`HTTP/1.0 ${PAGES[target] ? 200 : 404} OK\nContent-Type: text/html\n\n${PAGES[target]}`),
  );
  const proxy = await proxyTo(site.port, scheme);
  const options = { proxy: proxy.url(), resolve: ['site.test:81:127.0.0.1'] };
  expect((await walk('http://site.test:81', options)).listed).toEqual(['/', '/a']);
});

test('no_proxy may name the pinned address', async () => {
  const site = await serve(PAGES);
  const proxy = await proxyTo(site.port, 'http');
  const env = { http_proxy: proxy.url(), no_proxy: '127.0.0.0/8' };
  const run = await sitewalk([`http://site.test:${site.port}`, '--resolve', `*:${site.port}:127.0.0.1`], { env });
  expect([run.code, proxy.hosts.size]).toEqual([0, 0]);
});

test.for(SCHEMES)('a proxy by %s gets its login as it was meant', async (scheme) => {
  const proxy = await proxyTo((await serve(PAGES)).port, scheme);
  for (const login of ['me:p%40ss@', 'key:@', 'me:50%@'])
    await walk('http://site.test', { proxy: proxy.url(login), insecure: true });
  expect([...proxy.logins]).toEqual(['me:p@ss', 'key:', 'me:50%']);
});

test.for(['http', 'https'])('a proxy that wants a login for a site on %s says so', async (scheme) => {
  const server = http.createServer((_, response) => response.writeHead(407).end());
  server.on('connect', (_, client) => client.end('HTTP/1.1 407 Login\r\n\r\n'));
  const proxy = `127.0.0.1:${await listen(server)}`;
  await expect(walk(`${scheme}://site.test`, { proxy })).rejects.toThrow('the proxy answered 407; check the login');
});

test.for(['http', 'socks5'])(
  'a proxy by %s that hangs up or never answers ends the run in a sentence',
  async (scheme) => {
    for (const onConnection of [(socket) => socket.destroy(), () => {}]) {
      const proxy = `${scheme}://127.0.0.1:${await listen(net.createServer(onConnection))}`;
      const { code, stderr } = await sitewalk([
        'https://site.test',
        '--proxy',
        proxy,
        '--timeout',
        '1s',
        '--retries',
        '0',
      ]);
      expect([code, stderr]).toEqual([1, expect.stringMatching(/^sitewalk: Cannot fetch .*\n$/)]);
    }
  },
);
