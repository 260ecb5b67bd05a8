import type http from 'node:http';
import { createRequire } from 'node:module';
import type { Socket } from 'node:net';
import type { Dispatcher } from 'undici';
import { Connector, type ConnectorSettings } from './connector.js';
import type { Controller, Exchange } from './exchange.js';
import type { HttpRequest } from './message.js';
import { proxyHeaders } from './proxy.js';

const require = createRequire(import.meta.url);

/** What Chrome allows. */
const MAX_HEADER_BYTES = 256 * 1024;

export interface ConnectionSettings extends ConnectorSettings {
  concurrency: number;
}

export type Message = Pick<HttpRequest, 'method' | 'path' | 'body'> & { headers: Record<string, string> };

/** The sockets to one origin. undici serves it, unless its replies need Node's lenient parser. */
export class Connection {
  readonly proxy?: URL;
  /** Whether requests now go through the lenient parser. */
  lenient = false;
  readonly #origin: string;
  readonly #connector: Connector;
  readonly #pool: Dispatcher;
  #lenientAgent?: http.Agent;

  constructor(origin: string, settings: ConnectionSettings) {
    // Loaded here, so that a command that makes no request does not wait for it.
    const { Pool }: typeof import('undici') = require('undici');
    this.#origin = origin;
    this.#connector = new Connector(new URL(origin), settings);
    this.proxy = this.#connector.proxy;
    this.#pool = new Pool(origin, {
      connections: settings.concurrency,
      maxHeaderSize: MAX_HEADER_BYTES,
      headersTimeout: 0,
      bodyTimeout: 0,
      connect: (_, done) =>
        this.#connector.connect().then(
          (socket) => done(null, socket),
          (error) => done(error, null),
        ),
    });
  }

  send({ method = 'GET', path, headers, body }: Message, exchange: Exchange): void {
    const message = { method, path, headers, body };
    if (this.proxy && this.#connector.forwards) {
      message.path = this.#origin + path;
      message.headers = { ...headers, ...proxyHeaders(this.proxy) };
    }
    exchange.peer = this.#connector;
    if (this.lenient) this.#sendLeniently(message, exchange);
    // Unless told otherwise, undici closes the connection after a HEAD.
    else this.#pool.dispatch(method === 'HEAD' ? { ...message, reset: false } : message, exchange);
  }

  async close(): Promise<void> {
    this.#connector.close();
    this.#lenientAgent?.destroy();
    await this.#pool.destroy();
  }

  #sendLeniently({ body, ...message }: Message, exchange: Exchange): void {
    const client: typeof http = require(this.#origin.startsWith('https:') ? 'node:https' : 'node:http');
    this.#lenientAgent ??= Object.assign(new client.Agent({ keepAlive: true }), {
      createConnection: (_: unknown, done: (error: Error | null, socket?: Socket) => void): void => {
        this.#connector.connect().then((socket) => done(null, socket), done);
      },
    });
    const options = {
      ...message,
      agent: this.#lenientAgent,
      insecureHTTPParser: true,
      maxHeaderSize: MAX_HEADER_BYTES,
    };
    const request = client.request(this.#origin, options);
    const controller: Controller = { abort: (reason) => request.destroy(reason) };
    const fail = (error: Error): void => exchange.onResponseError(controller, error);
    exchange.onRequestStart(controller);
    request.on('error', fail).on('response', (response) => {
      response.on('error', fail).on('end', () => exchange.onResponseEnd());
      response.on('data', (chunk: Buffer) => exchange.onResponseData(controller, chunk));
      exchange.onResponseStart(controller, response.statusCode ?? 0, response.headersDistinct);
    });
    request.end(body);
  }
}
