import http from 'node:http';
import { expect, test } from 'vitest';
import { walk } from '../support/run.js';
import { page, range, word } from '../support/server.js';
import { listen } from './helpers.js';

const BODY = Buffer.alloc(100_000, 'x');
const TYPES = { jpg: 'image/jpeg', png: 'image/png', pdf: 'application/pdf' };
const MISSING = '/files/255.jpg';
const VIEWER = '/files/258.jpg';

/** Pages that link to five large files each. `onHead` may answer a HEAD in its own way, and then returns true. */
async function gallery(pageCount, { onHead, nameOf = (number, extension) => `/files/${number}.${extension}` } = {}) {
  const pages = range(pageCount).map((number) => `/album/${word(number)}`);
  const routes = { '/': page('Home', pages) };
  const types = {};
  for (const [index, path] of pages.entries()) {
    const files = range(5, 200 + index * 5).map((number) => {
      const [extension, type] = Object.entries(TYPES)[number % 3];
      types[nameOf(number, extension)] = type;
      return nameOf(number, extension);
    });
    routes[path] = page(`Album ${word(index)}`, [
      `<p>${range(9, index * 9)
        .map(word)
        .join(' ')}</p>`,
      ...files,
    ]);
  }
  delete types[MISSING];
  routes[VIEWER] = page('Viewer', ['<p>A page with the name of a picture.</p>']);

  const counts = { connections: 0 };
  const server = http.createServer(({ url, method }, response) => {
    if (method === 'HEAD' && onHead?.(response, routes[url] ? undefined : types[url])) return;
    const headers = { 'content-length': BODY.length, 'last-modified': 'Tue, 05 Mar 2024 10:00:00 GMT' };
    if (routes[url]) response.writeHead(200, { 'content-type': 'text/html' }).end(routes[url]);
    else if (types[url]) response.writeHead(200, { 'content-type': types[url], ...headers }).end(BODY);
    else response.writeHead(404).end();
  });
  server.keepAliveTimeout = 60_000;
  server.on('connection', () => counts.connections++);
  const { records } = await walk(`http://127.0.0.1:${await listen(server)}`);
  const facts = Object.entries(records).map(([path, { verdict, status, lastmod }]) => [path, verdict, status, lastmod]);
  return { ...counts, facts };
}

test.for([
  ['by their extensions', undefined, 162],
  ['by their folder', (number) => `/download/${number}`, 161],
])('300 large files that are known %s take few connections', async ([, nameOf, listed]) => {
  const { connections, facts } = await gallery(60, { nameOf });
  expect(facts.filter(([, verdict]) => verdict === 'listed')).toHaveLength(listed);
  expect(connections).toBeLessThanOrEqual(30);
});

test.for([
  ['is not allowed', (response) => response.writeHead(405).end()],
  ['is not implemented', (response) => response.writeHead(501).end()],
  ['finds nothing', (response) => response.writeHead(404).end()],
  ['calls everything a page', (response) => response.writeHead(200, { 'content-type': 'text/html' }).end()],
  ['gives no date', (response) => response.writeHead(200, { 'content-type': TYPES.pdf, 'content-length': 0 }).end()],
  ['drops the connection', (response) => response.destroy()],
  [
    'sends a body',
    ({ socket }, type) =>
      type && socket.write(`HTTP/1.1 200 OK\r\nContent-Type: ${type}\r\nContent-Length: 100000\r\n\r\n${BODY}`),
  ],
])('the records are the same where HEAD %s', async ([, onHead]) => {
  expect((await gallery(12, { onHead })).facts).toEqual((await gallery(12)).facts);
});
