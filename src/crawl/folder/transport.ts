import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { extname } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { fileError } from '../../errors.js';
import { kindOfBody, SNIFFED_BYTES } from '../../http/media.js';
import { type HttpRequest, type HttpResponse, MAX_PAGE_BYTES, type Transport } from '../../http/message.js';
import { normaliseEscapes } from '../../url/escapes.js';
import { areTwins } from '../../url/key.js';
import { pathOf } from '../../url/parameters.js';
import { markupOf } from '../parser-input.js';
import { canonicalOf } from '../seed.js';
import { isPageFile, Layout } from './layout.js';

/** The types that a crawl or a browser must be told. Documents are known by how they begin. */
const TYPES: Record<string, string> = {
  '.html': 'text/html',
  '.htm': 'text/html',
  '.xhtml': 'application/xhtml+xml',
  '.js': 'text/javascript',
  '.mjs': 'text/javascript',
  '.css': 'text/css',
  '.json': 'application/json',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
  '.txt': 'text/plain',
  '.xml': 'application/xml',
};

const answer = (status: number, headers = {}): HttpResponse => ({
  status,
  headers,
  bytes: 0,
  sentAt: Date.now(),
  isFromDisk: true,
});

/** The start of a file. Reading in step is several times faster than through Node's thread pool. */
function readStart(path: string, maxBytes: number): { bytes: Buffer; size: number; modified: Date } {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, 'r');
    const { size, mtime } = fstatSync(descriptor);
    const buffer = Buffer.allocUnsafe(Math.min(size, maxBytes));
    return { bytes: buffer.subarray(0, readSync(descriptor, buffer)), size, modified: mtime };
  } catch (error) {
    throw fileError('read', path, error);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

function serve(name: string, path: string, { read, truncate, maxBytes = MAX_PAGE_BYTES }: HttpRequest): HttpResponse {
  const extension = extname(name).toLowerCase();
  const isWanted = read === 'pages' ? isPageFile(name) || extension === '' : read !== 'none';
  const { bytes, size, modified } = readStart(path, isWanted ? maxBytes : SNIFFED_BYTES);
  const response = answer(200, {
    'content-type': TYPES[extension] ?? 'application/octet-stream',
    'content-length': String(size),
    'last-modified': modified.toUTCString(),
  });
  if (isWanted && size > maxBytes && !truncate)
    response.failure = { kind: 'too-large', reason: `the file is over ${maxBytes / 2 ** 20} MiB` };
  else if (isWanted || kindOfBody([bytes]) === 'document') response.body = [bytes];
  return response;
}

/** Answers for the public site from its build folder, as a static host would. Other sites are left to `elsewhere`. */
export class FolderTransport implements Transport {
  readonly #site: URL;
  readonly #files: ReadonlyMap<string, string>;
  readonly #layout: Layout;
  readonly #elsewhere: Transport;

  constructor(site: URL, files: ReadonlyMap<string, string>, elsewhere: Transport) {
    this.#site = site;
    this.#files = files;
    this.#layout = new Layout(normaliseEscapes(site.pathname), files.keys());
    this.#elsewhere = elsewhere;
  }

  async send(request: HttpRequest): Promise<HttpResponse> {
    const { origin, path } = request;
    if (origin !== this.#site.origin && !areTwins(new URL(origin), this.#site)) return this.#elsewhere.send(request);
    // Files are read in step, so signals, timers and the parser's thread need a turn in between.
    await nextTurn();
    // The folder's robots.txt counts even when the site is served below the root.
    const { name = '', redirect } =
      this.#layout.locate(path === '/robots.txt' ? `${this.#site.pathname}robots.txt` : path) ?? {};
    const file = this.#files.get(name);
    if (file === undefined) return answer(404);
    const response = serve(name, file, request);
    if (redirect === undefined) return response;
    // Hosts differ about the last slash, and the page's canonical shows how its own is set up.
    const url = new URL(origin + path);
    const canonical = canonicalOf({ url, response, markup: markupOf(response) });
    if (canonical && normaliseEscapes(canonical.pathname) === normaliseEscapes(pathOf(path))) return response;
    return answer(301, { location: redirect + url.search });
  }

  close(): Promise<void> {
    return this.#elsewhere.close();
  }
}
