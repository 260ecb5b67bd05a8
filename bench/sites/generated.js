import { once } from 'node:events';
import { createServer } from 'node:net';
import { afterRow } from '../harness/scratch.js';
import { numberOf, pageHtml, pathOf } from './pages.js';

const NOT_FOUND = 'HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n';
const FOUND =
  'HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=utf-8\r\nLast-Modified: Mon, 01 Jan 2024 00:00:00 GMT\r\n';

/** Calls `answer` with each request's head. node:http would take much of a core from the crawler. */
export async function listen(answer) {
  const server = createServer({ noDelay: true }, (socket) => {
    let pending = '';
    socket.on('data', (chunk) => {
      const heads = (pending + chunk.toString('latin1')).split('\r\n\r\n');
      pending = heads.pop();
      for (const head of heads) answer(head, socket);
    });
    // A crawler that exits or is killed resets its connections.
    socket.on('error', () => socket.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  afterRow(() => server.close());
  return `http://127.0.0.1:${server.address().port}/`;
}

/** Paths on demand: a million strings kept in this process would slow the server's garbage collection. */
const pathsWhere = (count, isIncluded) => ({
  *[Symbol.iterator]() {
    for (let number = 0; number < count; number++) if (isIncluded(number)) yield pathOf(number);
  },
});

/**
 * Serves `count` generated pages until the row ends, in the shape that `serveFolder` returns.
 * `delaysMs` holds each page's latency. `signalAfter(n)` aborts once n more requests have come.
 */
export async function serveGenerated({ count, paragraphs, delaysMs }) {
  const noTraffic = () => ({ requests: 0, bytes: 0, served: new Uint8Array(count) });
  const respond = (number) => {
    const html = pageHtml(number, { count, paragraphs });
    return `${FOUND}Content-Length: ${html.length}\r\n\r\n${html}`;
  };
  // Long pages take too long to make while the clock runs.
  const ready = paragraphs ? Array.from({ length: count }, (_, number) => Buffer.from(respond(number))) : [];
  let traffic = noTraffic();
  let alarm;

  const url = await listen((head, socket) => {
    const number = numberOf(head.split(' ', 2)[1], count);
    const response = number === undefined ? NOT_FOUND : (ready[number] ?? respond(number));
    if (number !== undefined) traffic.served[number] = 1;
    traffic.bytes += head.length + response.length;
    if (++traffic.requests === alarm?.at) alarm.controller.abort();
    if (delaysMs?.[number]) setTimeout(() => socket.write(response, 'latin1'), delaysMs[number]);
    else socket.write(response, 'latin1');
  });

  return {
    url,
    pages: pathsWhere(count, () => true),
    takeTraffic() {
      const { requests, bytes, served } = traffic;
      traffic = noTraffic();
      return { requests, bytes, pages: pathsWhere(count, (number) => served[number]) };
    },
    signalAfter(requests) {
      alarm = { at: traffic.requests + requests, controller: new AbortController() };
      return alarm.controller.signal;
    },
  };
}
