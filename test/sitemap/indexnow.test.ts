import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { ensureKeyFile, submitUrls } from '../../src/sitemap/announce/indexnow.js';
import { pages, SITE, scratch } from './helpers.js';

const key = 'a1b2c3d4e5';
const answering = (status, text) => async () => ({ status, text });
const urls = (count) => pages(count).map(({ url }) => url);

/** An endpoint on loopback that answers with these statuses in turn. */
async function mockEndpoint(...statuses) {
  const bodies = [];
  const server = createServer(async (request, response) => {
    bodies.push(await json(request));
    response.writeHead(statuses.shift() ?? 200, { connection: 'close' }).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const endpoint = `http://127.0.0.1:${server.address().port}/indexnow`;
  const post = async (url, body) => ({ status: (await fetch(url, { method: 'POST', body })).status, text: '' });
  return { bodies, options: { key, endpoint, post } };
}

test('the key file is made once, and found afterwards', async () => {
  const folder = scratch();
  folder.write('changelog.txt', 'not a key');
  const made = await ensureKeyFile(folder.root);
  expect(made).toMatchObject({ key: expect.stringMatching(/^[\da-f]{32}$/), created: true });
  expect(folder.read(`${made.key}.txt`)).toBe(made.key);
  expect(await ensureKeyFile(folder.root)).toEqual({ ...made, created: false });
});

test('distinct URLs go in batches of 10,000', async () => {
  const { bodies, options } = await mockEndpoint(202, 200);
  const result = await submitUrls([...urls(10_001), `${SITE}/0`], options);
  expect(result).toMatchObject({ urls: 10_001, accepted: 10_001, keyUrl: `${SITE}/${key}.txt` });
  expect(bodies[0].urlList).toHaveLength(10_000);
  expect(bodies[1]).toEqual({ host: 'example.com', key, urlList: [`${SITE}/10000`] });
});

test.each([
  [400, 'malformed'],
  [403, `${SITE}/${key}.txt`],
  [422, "key's host"],
  [429, 'wait'],
  [503, 'later'],
  [404, 'check the endpoint'],
])('%i is explained, and stops the sending', async (status, words) => {
  const { options } = await mockEndpoint(status);
  const { batches } = await submitUrls(urls(10_001), options);
  expect(batches).toEqual([{ urls: 10_000, status, accepted: false, explanation: expect.stringContaining(words) }]);
});

test('nothing is sent in a dry run, for a URL that the key does not cover, or before the key is online', async () => {
  const { bodies, options } = await mockEndpoint();
  expect((await submitUrls(urls(10_001), { ...options, dryRun: true })).batches).toHaveLength(2);
  await expect(submitUrls([...urls(10_001), 'https://example.org/'], options)).rejects.toThrow('covers only');
  await expect(submitUrls(urls(1), { ...options, keyLocation: `${SITE}/docs/key.txt` })).rejects.toThrow('covers only');
  await expect(submitUrls(urls(1), { ...options, get: answering(404, '') })).rejects.toThrow('deploy the key file');
  expect(bodies).toEqual([]);
  expect((await submitUrls(urls(1), { ...options, get: answering(200, `${key}\n`) })).accepted).toBe(1);
});
