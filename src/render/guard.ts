import { actionEvidence } from '../actions/evidence.js';
import { HttpClient, type HttpSettings } from '../http/client.js';
import { PRIVATE_ADDRESS } from '../http/failure.js';
import type { HttpResponse, Transport } from '../http/message.js';
import { allowedActions } from '../rules/url/action.js';
import type { Ignorable } from '../rules/url-rule.js';
import { normaliseEscapes } from '../url/escapes.js';
import { asKey } from '../url/key.js';
import type { PageRequest } from './requests.js';

export interface GuardSettings extends Omit<HttpSettings, 'credentials'> {
  ignore: readonly Ignorable[];
  allowAction: readonly string[];
  onNotice?: (message: string) => void;
}

export type Sender = Pick<Transport, 'send'>;

/** POST is among them because GraphQL and many search services read by it. */
const READING_METHOD = /^(GET|HEAD|OPTIONS|POST)$/i;
const OVERRIDE_HEADER = /^x-(http-method(-override)?|method-override)$/i;
/** Frameworks take a POST's real method from this field of a query, a form, a multipart form or JSON. */
const OVERRIDE_FIELD = /(?:(?:^|[?&])_method=|name="_method"\s+|"_method"\s*:\s*")(\w+)/gi;
/** As many as a browser opens to one host. */
const CONNECTIONS = 6;

/** The request's method, and those that it asks the server to take it for. */
function methodsOf({ method, url, headers, body = Buffer.alloc(0) }: PageRequest): string[] {
  const inHeaders = Object.entries(headers).flatMap(([name, value]) => (OVERRIDE_HEADER.test(name) ? value : []));
  const inFields = [url, body.toString('latin1')].flatMap((text) => [...text.matchAll(OVERRIDE_FIELD)]);
  return [method, ...inHeaders, ...inFields.map(([, name = '']) => name)];
}

/** Keeps a page's scripts from changing anything in the user's name, and from reaching the user's own network. */
export class RequestGuard {
  readonly #settings: GuardSettings;
  readonly #http: Transport;
  readonly #publicHttp: HttpClient;
  readonly #privateSites = new Set<string>();
  readonly #reported = new Set<string>();

  constructor(http: Transport, settings: GuardSettings) {
    this.#settings = settings;
    this.#http = http;
    const concurrency = settings.concurrency + CONNECTIONS;
    this.#publicHttp = new HttpClient({ ...settings, concurrency, credentials: {}, publicOnly: true });
  }

  /** Learns where a site is from one of its pages. */
  noteSite(origin: string, { isPrivate }: HttpResponse): void {
    if (isPrivate) this.#privateSites.add(origin);
  }

  /** The browser asks again after each redirect, so every hop passes through here. */
  allows(request: PageRequest): boolean {
    const { origin, pathname, search } = new URL(request.url);
    const method = methodsOf(request).find((name) => !READING_METHOD.test(name));
    const key = asKey(normaliseEscapes(pathname + search));
    const { ignore, allowAction } = this.#settings;
    const action = !ignore.includes('actions') && actionEvidence(key) && !allowedActions(allowAction)(key);
    if (method)
      this.#report('method', `A script’s ${method} of ${origin}${pathname} was not sent, as it could change the site.`);
    else if (action)
      this.#report(
        'action',
        `A script’s request for ${origin}${pathname} was not sent, as it looks like an action; --allow-action sends it.`,
      );
    return !method && !action;
  }

  /** The transport for what a site's scripts ask of other origins. */
  transportFor(site: string): Sender {
    if (this.#privateSites.has(site)) return this.#http;
    return {
      send: async (request) => {
        const response = await this.#publicHttp.send(request);
        if (response.failure?.code === PRIVATE_ADDRESS.code)
          this.#report(
            'address',
            `A script’s request to ${request.origin} was not sent, as that address is private; --resolve allows a host name.`,
          );
        return response;
      },
    };
  }

  close(): Promise<void> {
    return this.#publicHttp.close();
  }

  /** Every page may make the same request, so only the first of each kind is reported. */
  #report(kind: string, message: string): void {
    if (!this.#reported.has(kind)) this.#settings.onNotice?.(message);
    this.#reported.add(kind);
  }
}
