import { Connection, type ConnectionSettings } from './connection.js';
import { withRenewals } from './cookies.js';
import { ACCEPT_ENCODING } from './decompress.js';
import { Exchange } from './exchange.js';
import { type HttpRequest, type HttpResponse, headerLines, type Transport } from './message.js';

export interface HttpSettings extends ConnectionSettings {
  userAgent: string;
  /** The user's headers, with Authorization and Cookie among them. All count as secret. Names are in lower case. */
  credentials: Record<string, string>;
}

/** Makes single requests. It follows no redirect and repeats nothing. */
export class HttpClient implements Transport {
  readonly #settings: HttpSettings;
  readonly #publicHeaders: Record<string, string>;
  readonly #trustedHeaders: Record<string, string>;
  readonly #trusted = new Set<string>();
  readonly #connections = new Map<string, Connection>();

  constructor(settings: HttpSettings) {
    this.#settings = settings;
    this.#publicHeaders = {
      'user-agent': settings.userAgent,
      accept: 'text/html,application/xhtml+xml,*/*;q=0.8',
      'accept-encoding': ACCEPT_ENCODING,
    };
    this.#trustedHeaders = { ...this.#publicHeaders, ...settings.credentials };
  }

  /** Lets the user's credentials go to an origin. They go to no other. */
  trust(origin: string): void {
    this.#trusted.add(origin);
  }

  distrust(origin: string): void {
    this.#trusted.delete(origin);
  }

  /** A later request opens new connections. */
  async close(): Promise<void> {
    const connections = [...this.#connections.values()];
    this.#connections.clear();
    await Promise.all(connections.map((connection) => connection.close()));
  }

  #isTrusted({ origin, anonymous }: HttpRequest): boolean {
    return !anonymous && this.#trusted.has(origin);
  }

  #headers(request: HttpRequest): Record<string, string> {
    const { origin, path, headers, anonymous, cookies } = request;
    const usual = this.#isTrusted(request) ? this.#trustedHeaders : this.#publicHeaders;
    if (!headers && !cookies?.size) return usual;
    const all = { ...usual, ...headers, ...(this.#isTrusted(request) && this.#settings.credentials) };
    const given = [usual.cookie, headers?.cookie].filter(Boolean).join('; ');
    const cookie = cookies && !anonymous ? cookies.header(origin + path, given) : given;
    if (cookie) all.cookie = cookie;
    return all;
  }

  #keepCookies(request: HttpRequest, lines: string[]): void {
    request.cookies?.keep(lines, request.origin + request.path);
    const { cookie } = this.#trustedHeaders;
    if (cookie && this.#isTrusted(request)) this.#trustedHeaders.cookie = withRenewals(cookie, lines);
  }

  send(request: HttpRequest): Promise<HttpResponse> {
    const connection = this.#connections.get(request.origin) ?? new Connection(request.origin, this.#settings);
    this.#connections.set(request.origin, connection);
    const { lenient, proxy } = connection;
    return new Promise((resolve) => {
      const exchange = new Exchange(request, this.#settings.timeout, (response) => {
        const { failure, headers } = response;
        // Each parser takes some replies that the other refuses.
        if (failure?.kind === 'dialect') connection.lenient = !lenient;
        if (failure?.code && proxy && !response.status) failure.reason += ` (through the proxy at ${proxy.host})`;
        if (headers['set-cookie'] && !request.anonymous) this.#keepCookies(request, headerLines(headers, 'set-cookie'));
        resolve(response);
      });
      const { method, path, body } = request;
      connection.send({ method, path, body, headers: this.#headers(request) }, exchange);
    });
  }
}
