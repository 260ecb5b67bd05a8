import { createHash } from 'node:crypto';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import { onTestFinished } from 'vitest';

/** A page with these links. Its text differs with `title`. */
export const page = (title, links = [], head = '') =>
  `<!doctype html><html><head><title>${title}</title>${head}</head><body><h1>${title}</h1>` +
  `${links.map((link) => (link.startsWith('<') ? link : `<a href="${link}">link</a>`)).join(' ')}</body></html>`;

export const redirect = (location, status = 301) => ({ status, headers: { location } });

/** A word with no digits that is different for each number. */
export const word = (number) => `w${String(number).replace(/\d/g, (digit) => 'bcdfghjklm'[digit])}`;

/** A sentence that shares no run of words with that of any other `seed`. */
export const prose = (seed, length = 12) =>
  Array.from(
    createHash('shake256', { outputLength: length * 2 })
      .update(String(seed))
      .digest('hex')
      .matchAll(/..../g),
    ([hex]) => word(Number.parseInt(hex, 16)),
  ).join(' ');

export const range = (count, from = 0) => Array.from({ length: count }, (_, index) => index + from);

async function listen(server, scheme, port) {
  const sockets = new Set();
  server.on('connection', (socket) => sockets.add(socket.on('error', () => {})));
  await new Promise((resolve) => server.listen(port, '127.0.0.1', resolve));
  const close = () => {
    for (const socket of sockets) socket.destroy();
    return new Promise((resolve) => server.close(resolve));
  };
  onTestFinished(close);
  const bound = server.address().port;
  return { port: bound, origin: `${scheme}://127.0.0.1:${bound}`, close };
}

/**
 * Serves a site on loopback until the test ends. `routes` maps request targets to answers, or is a function of the
 * request. An answer is a page's HTML, `{ status, headers, body }`, or a function of request and response that
 * returns one, or returns true after responding itself. Anything else is a 404.
 */
export async function serve(routes, { tls, port = 0 } = {}) {
  const requests = [];
  const load = { now: 0, most: 0 };
  const handler = async (request, response) => {
    const record = { target: request.url, method: request.method, headers: request.headers, at: performance.now() };
    requests.push(record);
    load.most = Math.max(load.most, ++load.now);
    const route = typeof routes === 'function' ? routes : routes[request.url];
    const answer = typeof route === 'function' ? await route(request, response) : route;
    load.now--;
    if (answer === true) return;
    const { status = 200, headers, body } = typeof answer === 'string' ? { body: answer } : (answer ?? { status: 404 });
    record.status = status;
    response.writeHead(status, { 'content-type': 'text/html; charset=utf-8', ...headers }).end(body);
  };
  const server = tls ? https.createServer(tls, handler) : http.createServer(handler);
  const listening = await listen(server, tls ? 'https' : 'http', port);
  return { ...listening, requests, load, targets: () => requests.map(({ target }) => target) };
}

/** Serves bytes that Node's HTTP server would not send. `respond` gets each request's target and the socket. */
export function serveRaw(respond) {
  const server = net.createServer((socket) => socket.on('data', (data) => respond(String(data).split(' ')[1], socket)));
  return listen(server, 'http', 0);
}

/** The routes of a home page that links to `count` others. */
export function flatSite(count) {
  const paths = range(count).map((number) => `/page/${number}`);
  return { '/': page('Home', paths), ...Object.fromEntries(paths.map((path, number) => [path, page(word(number))])) };
}
