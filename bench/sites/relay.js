import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { buffer } from 'node:stream/consumers';
import PQueue from 'p-queue';
import { afterRow } from '../harness/scratch.js';
import { HOST } from './ports.js';

/** These servers are small, so a burst waits here and not in their backlog. */
const queue = new PQueue({ concurrency: 4 });

async function ask(port, { method, url, headers }) {
  const options = { host: HOST, port, agent: false, method, path: url, headers: { ...headers, connection: 'close' } };
  const [answer] = await once(request(options).end(), 'response');
  // The crawler's connection stays open whatever the application does, as it would behind nginx.
  const { connection, ...passedOn } = answer.headers;
  return { status: answer.statusCode, headers: passedOn, body: await buffer(answer) };
}

/**
 * Stands in front of an application for one crawl, and counts. It answers the first `cap` requests, then aborts `signal`.
 * `traffic` gives the requests in order of arrival, the connections, and the bytes both ways with headers.
 */
export async function startRelay(port, cap) {
  const requests = [];
  const sockets = [];
  const capped = new AbortController();
  let answered = 0;
  let failure;

  const server = createServer(async (incoming, outgoing) => {
    if (requests.length === cap) return;
    const entry = { path: incoming.url, isPage: false };
    requests.push(entry);
    try {
      const { status, headers, body } = await queue.add(() => ask(port, incoming));
      const isHtml = status === 200 && /^text\/html/.test(headers['content-type']);
      entry.isPage = isHtml && incoming.method === 'GET' && !outgoing.destroyed;
      outgoing.writeHead(status, headers).end(body);
    } catch (cause) {
      failure ??= new Error(`The application did not answer ${incoming.url}: ${cause.message}`, { cause });
      outgoing.destroy();
    }
    if (++answered === cap) capped.abort();
  });
  // Otherwise a slow machine would have more connections to count.
  server.keepAliveTimeout = 0;
  server.on('connection', (socket) => sockets.push(socket));
  await once(server.listen(0, HOST), 'listening');
  afterRow(() => server.close().closeAllConnections());

  function traffic() {
    if (failure) throw failure;
    const bytes = sockets.reduce((sum, socket) => sum + socket.bytesRead + socket.bytesWritten, 0);
    return { requests, bytes, connections: sockets.length };
  }
  return { url: `http://${HOST}:${server.address().port}/`, signal: capped.signal, traffic };
}
