import PQueue from 'p-queue';
import type { Browser } from 'playwright-core';
import { Cookies } from '../http/cookies.js';
import { kindOfBody, mediaOf } from '../http/media.js';
import { type Failure, type HttpRequest, type HttpResponse, headerLines, type Transport } from '../http/message.js';
import { LATE, within } from './deadline.js';
import { findBrowser } from './find.js';
import { documentOf } from './fulfilment.js';
import { type GuardSettings, RequestGuard } from './guard.js';
import { launch } from './launch.js';
import { type Localise, Resources } from './resources.js';
import { isPageDespiteMove } from './script-move.js';
import { type FetchedPage, type Rendered, Tab, type TabParts } from './tab.js';
import { Delays } from './traffic.js';

const MAX_TABS = 4;
/** The share of the deadline that a page gets to settle in. The rest is for reading it. */
const PATIENCE_SHARE = 0.7;
/** Another page may have caused a crash, so a page is tried in this many tabs before it is blamed. */
const MAX_TRIES = 3;
const MAX_OPENING_MS = 60_000;
const CRASHED: Failure = { kind: 'setup', reason: 'it crashes the browser’s tab' };
const TOO_LARGE: Failure = { kind: 'too-large', reason: 'the rendered page is too large' };
const FORBIDS_SCRIPTS = /(^|[;,])\s*sandbox(?![^;,]*allow-scripts)/i;

export interface RendererSettings extends GuardSettings {
  browser?: string;
  retries: number;
}

function mayRunScripts({ status, headers, body, failure }: HttpResponse): boolean {
  if (status !== 200 || failure || !body) return false;
  if (headerLines(headers, 'content-security-policy').some((policy) => FORBIDS_SCRIPTS.test(policy))) return false;
  return mediaOf(headers).kind !== 'unknown' || kindOfBody(body) === 'html';
}

const failed = (fetched: HttpResponse, failure: Failure): HttpResponse => ({ ...fetched, body: undefined, failure });

/** A rendered page looks like a fetched one. A script's change of location becomes an instant refresh. */
function responseOf(request: HttpRequest, fetched: HttpResponse, { html, redirect, files }: Rendered): HttpResponse {
  // The browser may have left before it had read the page, so the page is taken as the server sent it.
  if (files && redirect?.startsWith(`${request.origin}/`) && (request.isStart || isPageDespiteMove(fetched, files)))
    return { ...fetched, browser: { destination: redirect } };
  if (html === undefined) return failed(fetched, TOO_LARGE);
  // The shell's validators and date say nothing about what scripts put into it.
  const { etag: _, 'last-modified': __, ...kept } = fetched.headers;
  const refresh = redirect && { refresh: `0;url=${redirect}` };
  const headers = { ...kept, ...refresh, 'content-type': 'text/html; charset=utf-8' };
  return { ...fetched, headers, body: [Buffer.from(html)], browser: { unrendered: fetched } };
}

/** A transport that runs each fetched page in a browser. */
export class Renderer implements Transport {
  readonly #http: Transport;
  readonly #guard: RequestGuard;
  readonly #timeoutMs: number;
  readonly #path: string;
  readonly #parts: TabParts;
  readonly #turns: PQueue;
  readonly #idle: Tab[] = [];
  #browser?: Promise<Browser>;
  #closed = false;

  constructor(http: Transport, settings: RendererSettings, localise: Localise) {
    const { browser, concurrency, retries, timeout, userAgent } = settings;
    this.#http = http;
    this.#timeoutMs = timeout;
    this.#path = findBrowser(browser);
    this.#guard = new RequestGuard(http, settings);
    const resources = new Resources(http, this.#guard, localise, retries);
    this.#parts = { userAgent, resources, delays: new Delays(timeout * PATIENCE_SHARE) };
    this.#turns = new PQueue({ concurrency: Math.min(concurrency, MAX_TABS) });
  }

  /** Starts the browser if it is not running, as after a crash. */
  start(): Promise<Browser> {
    this.#browser ??= launch(this.#path).then((browser) =>
      browser.on('disconnected', () => {
        this.#browser = undefined;
        this.#idle.length = 0;
      }),
    );
    return this.#browser;
  }

  async send(request: HttpRequest): Promise<HttpResponse> {
    const loaded = request.read === 'successes' && this.#parts.resources.loaded(request.origin + request.path);
    if (loaded) return loaded;
    const response = await this.#http.send(request);
    if (request.read !== 'pages' || !mayRunScripts(response)) return response;
    this.#guard.noteSite(request.origin, response);
    return this.#turns.add(() => this.#render(request, response));
  }

  async close(): Promise<void> {
    this.#closed = true;
    // A browser that failed to start has been reported, and needs no closing.
    await Promise.all([
      this.#http.close(),
      this.#guard.close(),
      this.#browser?.then((browser) => browser.close()).catch(() => {}),
    ]);
  }

  async #render(request: HttpRequest, fetched: HttpResponse): Promise<HttpResponse> {
    const url = new URL(request.origin + request.path);
    const cookies = new Cookies(request.cookies);
    const page = { url, document: documentOf(fetched, cookies), cookies };
    for (let tries = 0; tries < MAX_TRIES && !this.#closed; tries++) {
      const tab = (tries === 0 ? this.#idle.pop() : undefined) ?? (await this.#openTab());
      const outcome = tab && (await this.#tryIn(tab, page));
      if (outcome === LATE) {
        const reason = `its scripts were still running after ${this.#timeoutMs / 1000} s`;
        return failed(fetched, { kind: 'setup', reason });
      }
      if (outcome) return responseOf(request, fetched, outcome);
    }
    return failed(fetched, CRASHED);
  }

  /** Undefined when the browser crashes meanwhile. */
  async #openTab(): Promise<Tab | undefined> {
    const tab = await within(MAX_OPENING_MS, Tab.open(await this.start(), this.#parts)).catch(() => undefined);
    return tab === LATE ? undefined : tab;
  }

  /** LATE when the page hangs. Undefined when the tab crashed, or the page before would not leave it. */
  async #tryIn(tab: Tab, page: FetchedPage): Promise<Rendered | typeof LATE | undefined> {
    const outcome = await within(this.#timeoutMs, tab.render(page)).catch(() => undefined);
    if (outcome && outcome !== LATE) {
      this.#idle.push(tab);
      return outcome;
    }
    void tab.close();
    return tab.isShowing ? outcome : undefined;
  }
}
