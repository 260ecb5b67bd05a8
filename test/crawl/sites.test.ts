import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import zlib from 'node:zlib';
import { expect, test } from 'vitest';
import { locs, ROOT, sitewalk } from '../support/run.js';
import { serve } from '../support/server.js';

// Each file in fixtures/sites is a small site and the sitemap that it should give. fixtures/README.md has the format.
const SITES = join(ROOT, 'fixtures/sites');
const COMPRESS = {
  gzip: zlib.gzipSync,
  br: zlib.brotliCompressSync,
  deflate: zlib.deflateSync,
  'deflate-raw': zlib.deflateRawSync,
};

function answerOf(spec, target, values) {
  const fill = (text) => text.replace(/\{(\w+)\}/g, (whole, name) => values[name] ?? whole);
  const plain = spec.bodyBase64 ? Buffer.from(spec.bodyBase64, 'base64') : fill(spec.body ?? '');
  const stated = {
    'content-type': target === '/robots.txt' ? 'text/plain' : 'text/html; charset=utf-8',
    ...spec.headers,
  };
  if (spec.compress) stated['content-encoding'] = spec.compress.replace('-raw', '');
  const headers = Object.entries(stated).flatMap(([name, value]) =>
    value === null ? [] : [[name, [value].flat().map(fill)]],
  );
  return {
    status: spec.status ?? 200,
    headers: Object.fromEntries(headers),
    body: spec.compress ? COMPRESS[spec.compress](plain) : plain,
  };
}

async function serveFixture({ routes = {}, patterns = [] }) {
  const other = await serve({});
  const site = await serve(async ({ url: target, socket }, response) => {
    const turns = [
      routes[target] ?? patterns.find(({ match }) => new RegExp(match).test(target)) ?? { status: 404 },
    ].flat();
    const spec = turns[site.targets().filter((one) => one === target).length - 1] ?? turns.at(-1);
    await sleep(spec.delayMs ?? 0);
    const { status, headers, body } = answerOf(spec, target, {
      origin: site.origin,
      host: `127.0.0.1:${site.port}`,
      other: other.origin,
      target,
      random: randomBytes(16).toString('hex'),
      next: Number(/(\d+)\D*$/.exec(target)?.[1] ?? 0) + 1,
      now: new Date().toUTCString(),
    });
    if (spec.reset) socket.resetAndDestroy();
    else if (spec.rawBase64) socket.end(Buffer.from(spec.rawBase64, 'base64'));
    else response.writeHead(status, headers).end(body);
    return true;
  });
  return { site, other };
}

test.for(readdirSync(SITES))('%s', async (name) => {
  const fixture = JSON.parse(readFileSync(join(SITES, name), 'utf8'));
  const wanted = fixture.expect;
  const { site, other } = await serveFixture(fixture);
  const run = await sitewalk([site.origin + (fixture.start ?? '/')], { env: { TZ: 'America/Denver' } });

  expect(other.requests).toEqual([]);
  expect(site.targets().filter((target) => wanted.neverRequested?.includes(target))).toEqual([]);
  expect(site.requests.length).toBeLessThanOrEqual(wanted.maxRequests ?? Infinity);
  expect(run.code, run.stderr).toBe(wanted.fails ? 1 : 0);
  expect(existsSync(join(run.cwd, 'sitemap.xml'))).toBe(!wanted.fails);
  if (wanted.fails) return;

  const entries = run.read('sitemap.xml').match(/<url>.*?<\/url>/gs);
  const paths = entries.flatMap((entry) => locs(entry, site.origin));
  const field = (path, tag) => new RegExp(`<${tag}>(.*?)<`).exec(entries[paths.indexOf(path)])?.[1] ?? null;
  expect(paths).toEqual([...new Set(wanted.listed ?? paths)].sort());
  expect(paths).toEqual(expect.arrayContaining(wanted.includes ?? []));
  expect(paths.filter((path) => wanted.excludes?.includes(path) || !path.startsWith('/'))).toEqual([]);
  expect(paths.length).toBeLessThanOrEqual(wanted.maxListed ?? Infinity);
  for (const [path, date] of Object.entries(wanted.lastmod ?? {})) expect(field(path, 'lastmod')).toBe(date);
  for (const [path, depth] of Object.entries(wanted.depth ?? {}))
    expect(Number(field(path, 'priority'))).toBeCloseTo(0.8 ** depth, 2);
});
