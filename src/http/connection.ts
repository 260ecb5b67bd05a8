import type http from 'node:http';
import { createRequire } from 'node:module';
import type { Dispatcher } from 'undici';
import type { Controller, Exchange } from './exchange.js';
import type { HttpRequest } from './message.js';
import { type Pin, pinnedLookup, proxyFor } from './route.js';

const require = createRequire(import.meta.url);

/** What Chrome allows. */
const MAX_HEADER_BYTES = 256 * 1024;

export interface ConnectionSettings {
  concurrency: number;
  timeout: number;
  insecure: boolean;
  resolve: readonly Pin[];
  proxy?: string;
}

export type Message = Pick<HttpRequest, 'method' | 'path' | 'body'> & { headers: Record<string, string> };

/** The sockets to one origin. undici serves it, unless its replies need Node's lenient parser. */
export class Connection {
  readonly proxy?: URL;
  /** Whether requests now go through the lenient parser. */
  lenient = false;
  readonly #origin: URL;
  readonly #originText: string;
  readonly #dispatcher: Dispatcher;
  readonly #socketOptions: http.AgentOptions & { rejectUnauthorized: boolean };
  #lenientAgent?: http.Agent;

  constructor(origin: string, settings: ConnectionSettings) {
    // Loaded here, so that what makes no request does not wait for it.
    const { Pool, ProxyAgent }: typeof import('undici') = require('undici');
    this.#origin = new URL(origin);
    this.#originText = origin;
    this.proxy = proxyFor(this.#origin, settings.proxy);
    const tls = { rejectUnauthorized: !settings.insecure, timeout: settings.timeout };
    const limits = {
      connections: settings.concurrency,
      maxHeaderSize: MAX_HEADER_BYTES,
      headersTimeout: 0,
      bodyTimeout: 0,
    };
    this.#socketOptions = {
      rejectUnauthorized: !settings.insecure,
      lookup: pinnedLookup(this.#origin, settings.resolve),
    };
    this.#dispatcher = this.proxy
      ? new ProxyAgent({
          uri: this.proxy.href,
          proxyTunnel: false,
          requestTls: tls,
          factory: (target, options) => new Pool(target, { ...options, ...limits }),
        })
      : new Pool(origin, { ...limits, connect: { ...tls, lookup: this.#socketOptions.lookup } });
  }

  send({ method = 'GET', path, headers, body }: Message, exchange: Exchange): void {
    if (this.lenient) {
      this.#sendLeniently({ method, path, headers, body }, exchange);
      return;
    }
    // A proxy agent writes into the headers that it is given.
    const own = this.proxy ? { ...headers } : headers;
    this.#dispatcher.dispatch({ origin: this.#originText, method, path, headers: own, body }, exchange);
  }

  async close(): Promise<void> {
    this.#lenientAgent?.destroy();
    await this.#dispatcher.destroy();
  }

  #sendLeniently({ body, ...message }: Message, exchange: Exchange): void {
    const client: typeof http = require(this.#origin.protocol === 'https:' ? 'node:https' : 'node:http');
    this.#lenientAgent ??= new client.Agent({ ...this.#socketOptions, keepAlive: true });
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
