import http2 from 'node:http2';
import { describe, expect, test } from 'vitest';
import { isPrivate } from '../../src/http/address.js';
import { stubNetwork, stubResolver } from '../support/resolver.js';
import { locs, sitewalk, walk } from '../support/run.js';
import { page, redirect, serve, serveRaw } from '../support/server.js';
import { listen, PAGES, tls, trusting } from './helpers.js';

const [V4, V6] = ['192.0.2.1', '2001:db8::1'];

describe('a host with two addresses', () => {
  test.for([
    ['the first is distant and the second unreachable', [V4, V6], { [V4]: 700 }],
    ['the first never answers', [V6, V4], { [V6]: 600_000, [V4]: 0 }],
    ['the first is unreachable', [V6, V4], { [V4]: 0 }],
  ])('is reached when %s', async ([, addresses, delays]) => {
    const { port } = await serve(PAGES);
    stubResolver({ 'site.test': addresses });
    stubNetwork(delays);
    expect((await walk(`http://site.test:${port}`, { retries: 0 })).listed).toEqual(['/', '/a']);
  });

  test('is reported by the error that says most', async () => {
    const { port, close } = await serve(PAGES);
    await close();
    stubResolver({ 'site.test': [V6, V4] });
    stubNetwork({ [V4]: 0 });
    await expect(walk(`http://site.test:${port}`, { retries: 0 })).rejects.toThrow('the connection was refused');
  });
});

test('a public name that turns private midway is not followed there', async () => {
  let address = V4;
  const { port } = await serve(({ url }) => {
    if (url === '/') address = '10.0.0.1';
    return { status: PAGES[url] ? 200 : 404, headers: { connection: 'close' }, body: PAGES[url] };
  });
  stubResolver({ 'site.test': () => (address === V4 ? [V4] : [address, V4]) });
  const tried = stubNetwork({ [V4]: 0 });
  expect((await walk(`http://site.test:${port}`)).listed).toEqual(['/', '/a']);
  expect(new Set(tried)).toEqual(new Set([`${V4} ${port}`]));
});

test('private addresses are told from public ones', () => {
  const inside = `0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.2 169.254.1.1 172.31.0.1 192.168.1.1 :: ::1 fd00::1 fe80::1
    ::ffff:a00:1 64:ff9b::a00:1 localhost localhost. app.localhost printer.local router`;
  const outside = '172.32.0.1 192.0.2.1 2001:db8::1 ::ffff:c000:201 64:ff9b::c000:201 example.com local.example';
  expect(inside.split(/\s+/).filter((host) => !isPrivate(host))).toEqual([]);
  expect(outside.split(' ').filter(isPrivate)).toEqual([]);
});

describe('TLS', () => {
  test('that ends at a proxy keeps its pages, though redirects and canonicals say http', async () => {
    const site = await serve(
      ({ url, headers: { host } }) =>
        ({
          '/': page('Home', ['/docs']),
          '/docs': redirect(`http://${host}/docs/`),
          '/docs/': page('Docs', [], `<link rel="canonical" href="http://${host}/docs/">`),
        })[url],
      { tls },
    );
    expect((await walk(site.origin, { insecure: true })).listed).toEqual(['/', '/docs/']);
  });

  test('1.0 is refused with a remedy that works', async () => {
    const old = { ...tls, minVersion: 'TLSv1', maxVersion: 'TLSv1', ciphers: 'DEFAULT@SECLEVEL=0' };
    const secure = await serve(PAGES, { tls: old });
    const plain = await serve(({ url }) => redirect(secure.origin + url));
    const { stderr } = await sitewalk([plain.origin], trusting());
    expect(stderr).toContain('pass --insecure');
    expect(stderr).not.toContain('use http://');
    expect((await walk(plain.origin, { insecure: true })).listed).toEqual(['/', '/a']);
  });

  test('with a certificate for another name is refused', async () => {
    const { port } = await serve(PAGES, { tls });
    const run = await sitewalk([`https://other.test:${port}`, '--resolve', `*:${port}:127.0.0.1`], trusting());
    expect([run.code, run.stderr]).toEqual([1, expect.stringContaining('the certificate is not trusted')]);
  });

  test('that never answers times out', async () => {
    const { port } = await serveRaw(() => {});
    const { code, stderr } = await sitewalk([`https://127.0.0.1:${port}`, '--timeout', '1s', '--retries', '0']);
    expect([code, stderr]).toEqual([1, expect.stringMatching(/within 1 s|timed out/)]);
  });

  test.for([
    [false, '2.0'],
    [true, '1.1'],
  ])('where HTTP/1.1 is allowed: %s, carries HTTP/%s', async ([allowHTTP1, version]) => {
    const versions = new Set();
    const pages = { '/': page('Home', ['/old', '/big.zip']), '/caf%C3%A9': page('Café') };
    const server = http2.createSecureServer({ ...tls, allowHTTP1 }, ({ url, httpVersion }, response) => {
      versions.add(httpVersion);
      if (url === '/old') response.writeHead(301, { location: Buffer.from('/café').toString('latin1') }).end();
      else if (url === '/big.zip') response.writeHead(200, { 'content-type': 'application/zip' }).write('PK');
      else response.writeHead(pages[url] ? 200 : 404, { 'content-type': 'text/html' }).end(pages[url]);
    });
    const origin = `https://127.0.0.1:${await listen(server)}`;
    expect(locs((await sitewalk([origin, '-o', '-'], trusting())).stdout, origin)).toEqual(['/', '/caf%C3%A9']);
    expect([...versions]).toEqual([version]);
  });
});
