import type { Dispatcher } from 'undici';
import { decompress, UnsupportedCoding } from './decompress.js';
import { describeError, isParseError, proxyRefusal } from './failure.js';
import { isGeneric, kindOfBody, type Media, mediaOf, SNIFFED_BYTES } from './media.js';
import {
  type Failure,
  type Headers,
  type HttpRequest,
  type HttpResponse,
  headerLines,
  MAX_PAGE_BYTES,
  whole,
} from './message.js';

/** An unwanted body up to this size is cheaper to drain than a new connection is to open. */
const MAX_DRAINED_BYTES = 64 * 1024;
/** Installers and mail have the same container as the older Office formats. */
const NOT_A_DOCUMENT = /\.ms[gipt](\?|$)/i;

export type Controller = Pick<Dispatcher.DispatchController, 'abort'>;

export const isWorthDraining = (headers: Headers): boolean => Number(headers['content-length']) <= MAX_DRAINED_BYTES;

/** undici encodes the bytes of an HTTP/2 header as UTF-8 once more. */
function decodeHttp2Headers(headers: Headers): Headers {
  const decode = (line: string): string => Buffer.from(line, 'latin1').toString();
  return Object.fromEntries(
    Object.entries(headers).map(([name, value = '']) => [
      name,
      Array.isArray(value) ? value.map(decode) : decode(value),
    ]),
  );
}

/** Gathers one response under a deadline and a size cap, from undici or from the lenient parser. */
export class Exchange implements Dispatcher.DispatchHandler {
  /** What is known about the other end, once the connection is open. */
  peer?: { proxy?: URL; isPrivate?: boolean; usesHttp2: boolean };
  readonly #request: HttpRequest;
  readonly #maxBytes: number;
  readonly #done: (response: HttpResponse) => void;
  readonly #deadline: NodeJS.Timeout;
  readonly #response: HttpResponse;
  #controller?: Controller;
  #chunks?: Buffer[];
  /** Set while the start of the body has yet to show whether it is a page. */
  #unknownMedia?: Media;
  #sniffAtBytes = Number.POSITIVE_INFINITY;
  #settled = false;

  constructor(request: HttpRequest, timeoutMs: number, done: (response: HttpResponse) => void) {
    this.#request = request;
    this.#maxBytes = request.maxBytes ?? MAX_PAGE_BYTES;
    this.#done = done;
    this.#response = {
      status: 0,
      headers: {},
      body: undefined,
      failure: undefined,
      bytes: 0,
      sentAt: Date.now(),
    };
    // undici's own timers measure silence, which a dripping body never breaks.
    this.#deadline = setTimeout(() => {
      const reason = `no complete answer came within ${timeoutMs / 1000} s`;
      this.#hangUp({ kind: 'timeout', reason, remedy: 'check the server, or raise --timeout' });
    }, timeoutMs);
    request.signal?.addEventListener('abort', () =>
      this.#hangUp({ kind: 'network', reason: 'it was no longer needed' }),
    );
  }

  onRequestStart(controller: Controller): void {
    this.#controller = controller;
    if (this.#settled) controller.abort(new Error('too late'));
  }

  onResponseStart(_: Controller, status: number, headers: Headers): void {
    if (status < 200 || this.#settled) return;
    if (status === 407 && this.peer?.proxy) {
      this.#hangUp(proxyRefusal(status));
      return;
    }
    this.#response.status = status;
    this.#response.headers = this.peer?.usesHttp2 ? decodeHttp2Headers(headers) : headers;
    this.#response.isPrivate = this.peer?.isPrivate;
    const announced = Number(headers['content-length']);
    const media = this.#request.read === 'pages' ? mediaOf(headers) : undefined;
    if (this.#wants(status, media)) {
      this.#chunks = [];
      if (media?.kind === 'unknown') {
        this.#unknownMedia = media;
        this.#sniffAtBytes =
          isWorthDraining(headers) || headers['content-encoding'] ? MAX_DRAINED_BYTES : SNIFFED_BYTES;
      } else if (announced > this.#maxBytes && !this.#request.truncate) this.#hangUp(this.#tooLarge());
    } else if (status === 200 && this.#request.method !== 'HEAD' && !isWorthDraining(headers)) {
      this.#hangUp();
    }
  }

  onResponseData(_: Controller, chunk: Buffer): void {
    if (this.#settled) return;
    this.#response.bytes += chunk.length;
    this.#chunks?.push(chunk);
    if (this.#response.bytes > this.#sniffAtBytes) {
      this.#sniffAtBytes = Number.POSITIVE_INFINITY;
      if (!this.#startsAsPage()) this.#hangUp();
    } else if (this.#response.bytes > (this.#chunks ? this.#maxBytes : MAX_DRAINED_BYTES)) {
      this.#hangUp(this.#request.truncate ? undefined : this.#tooLarge());
    }
  }

  onResponseEnd(): void {
    this.#settle();
  }

  onResponseError(_: Controller, error: NodeJS.ErrnoException): void {
    const failure = describeError(error);
    const lengthAndChunks = error.code === 'UND_ERR_RES_CONTENT_LENGTH_MISMATCH' && !this.#response.bytes;
    if (isParseError(error) || lengthAndChunks) failure.kind = 'dialect';
    else if (failure.kind === 'reset' && this.#response.status) failure.kind = 'network';
    this.#settle(failure);
  }

  #wants(status: number, media: Media | undefined): boolean {
    if (this.#request.read === 'all') return status !== 304 && status !== 204;
    if (this.#request.read === 'successes') return status < 300;
    if (!media || status !== 200 || (isGeneric(media) && NOT_A_DOCUMENT.test(this.#request.path))) return false;
    return media.kind !== 'document' && media.kind !== 'other';
  }

  #startsAsPage(): boolean {
    if (this.#unknownMedia && isGeneric(this.#unknownMedia)) return false;
    const { body } = this.#decode(this.#chunks ?? []);
    return body === undefined || kindOfBody(body) === 'html';
  }

  #tooLarge(): Failure {
    return { kind: 'too-large', reason: `the body is over ${Math.round(this.#maxBytes / 2 ** 20)} MiB` };
  }

  #hangUp(failure?: Failure): void {
    this.#settle(failure);
    this.#controller?.abort(new Error('hung up'));
  }

  #settle(failure?: Failure): void {
    if (this.#settled) return;
    this.#settled = true;
    clearTimeout(this.#deadline);
    // Once the status is in, what befalls a body that nobody wants does not matter.
    if (this.#chunks || !this.#response.status) this.#response.failure = failure;
    if (this.#chunks && !failure) Object.assign(this.#response, this.#decode(this.#chunks));
    // A file of a generic type may be a document, but it is never a page.
    if (this.#unknownMedia && isGeneric(this.#unknownMedia) && kindOfBody(this.#response.body ?? []) !== 'document')
      this.#response.body = undefined;
    this.#chunks = undefined;
    this.#done(this.#response);
  }

  #decode(chunks: Buffer[]): Pick<HttpResponse, 'body' | 'failure'> {
    const codings = headerLines(this.#response.headers, 'content-encoding');
    try {
      const maxBytes = Math.max(this.#maxBytes, MAX_PAGE_BYTES);
      return { body: codings.length ? [decompress(whole(chunks), codings, maxBytes)] : chunks };
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE') return { failure: this.#tooLarge() };
      const reason = error instanceof UnsupportedCoding ? error.message : `the body is not valid ${codings}`;
      return { failure: { kind: 'setup', reason } };
    }
  }
}
