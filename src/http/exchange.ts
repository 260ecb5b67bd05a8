import type { Dispatcher } from 'undici';
import { decompress } from './decompress.js';
import { describeError, isParseError } from './failure.js';
import { mediaOf } from './media.js';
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

export type Controller = Pick<Dispatcher.DispatchController, 'abort'>;

/** Gathers one response under a deadline and a size cap, from undici or from the lenient parser. */
export class Exchange implements Dispatcher.DispatchHandler {
  readonly #request: HttpRequest;
  readonly #maxBytes: number;
  readonly #done: (response: HttpResponse) => void;
  readonly #deadline: NodeJS.Timeout;
  readonly #response: HttpResponse;
  #controller?: Controller;
  #chunks?: Buffer[];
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
    if (status < 200) return;
    this.#response.status = status;
    this.#response.headers = headers;
    const announced = Number(headers['content-length']);
    if (this.#wants(status, headers)) {
      this.#chunks = [];
      if (announced > this.#maxBytes && !this.#request.truncate) this.#hangUp(this.#tooLarge());
    } else if (status === 200 && !(announced <= MAX_DRAINED_BYTES)) {
      this.#hangUp();
    }
  }

  onResponseData(_: Controller, chunk: Buffer): void {
    if (this.#settled) return;
    this.#response.bytes += chunk.length;
    this.#chunks?.push(chunk);
    if (this.#response.bytes > (this.#chunks ? this.#maxBytes : MAX_DRAINED_BYTES)) {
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

  #wants(status: number, headers: Headers): boolean {
    if (this.#request.read === 'all') return status !== 304 && status !== 204;
    if (this.#request.read === 'successes') return status < 300;
    if (this.#request.read === 'none' || status !== 200) return false;
    const { kind } = mediaOf(headers);
    return kind !== 'document' && kind !== 'other';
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
    if (this.#chunks && !failure) this.#unpack(this.#chunks);
    this.#chunks = undefined;
    this.#done(this.#response);
  }

  #unpack(chunks: Buffer[]): void {
    const codings = headerLines(this.#response.headers, 'content-encoding');
    try {
      const maxBytes = Math.max(this.#maxBytes, MAX_PAGE_BYTES);
      this.#response.body = codings.length ? [decompress(whole(chunks), codings, maxBytes)] : chunks;
    } catch (error) {
      const tooLarge = (error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE';
      this.#response.failure = tooLarge
        ? this.#tooLarge()
        : { kind: 'setup', reason: `the body is not valid ${codings}` };
    }
  }
}
