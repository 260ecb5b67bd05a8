import PQueue from 'p-queue';
import { type Browser, chromium } from 'playwright-core';
import { SitewalkError } from '../../errors.js';
import { kindOfBody, mediaOf } from '../media.js';
import { type Failure, MAX_PAGE_BYTES, type Reply, type Request, type Transport } from '../reply.js';
import { findBrowser } from './find.js';
import { type Localise, Resources } from './resources.js';
import { type Rendered, Tab } from './tab.js';

const MAX_TABS = 4;
/** The share of the deadline that a page gets to settle in. The rest is for reading it. */
const PATIENCE_SHARE = 0.7;
/** Every request goes through our own client, so the browser is left with no way out. */
const FLAGS = [
  '--host-resolver-rules=MAP * ~NOTFOUND',
  '--no-proxy-server',
  '--disable-quic',
  '--blink-settings=imagesEnabled=false',
];

export interface RendererSettings {
  browser?: string;
  concurrency: number;
  timeout: number;
  userAgent: string;
}

function isPage({ status, headers, body }: Reply): boolean {
  const { kind } = mediaOf(headers);
  return status === 200 && body !== undefined && (kind !== 'unknown' || kindOfBody(body) === 'html');
}

/** A rendered page looks like a fetched one. A script's change of location becomes an instant refresh. */
function replyOf(fetched: Reply, rendered: Rendered): Reply {
  // The shell's validators and date say nothing about what scripts put into it.
  const { etag: _, 'last-modified': __, ...kept } = fetched.headers;
  const headers = { ...kept, 'content-type': 'text/html; charset=utf-8' };
  if ('redirect' in rendered)
    return { ...fetched, headers: { ...headers, refresh: `0;url=${rendered.redirect}` }, body: Buffer.from(' ') };
  if (rendered.html.length <= MAX_PAGE_BYTES) return { ...fetched, headers, body: Buffer.from(rendered.html) };
  return { ...fetched, body: undefined, failure: { kind: 'too-large', reason: 'the rendered page is too large' } };
}

/** A transport that runs each fetched page in a browser. */
export class Renderer implements Transport {
  readonly #http: Transport;
  readonly #settings: RendererSettings;
  readonly #path: string;
  readonly #resources: Resources;
  readonly #turns: PQueue;
  readonly #endless = new Set<string>();
  readonly #idle: Tab[] = [];
  #browser?: Promise<Browser>;
  #closed = false;

  constructor(http: Transport, settings: RendererSettings, localise: Localise) {
    this.#http = http;
    this.#settings = settings;
    this.#path = findBrowser(settings.browser);
    this.#resources = new Resources(http, localise);
    this.#turns = new PQueue({ concurrency: Math.min(settings.concurrency, MAX_TABS) });
  }

  /** Starts the browser if it is not running, as after a crash. */
  start(): Promise<Browser> {
    this.#browser ??= this.#launch();
    return this.#browser;
  }

  async send(request: Request): Promise<Reply> {
    const reply = await this.#http.send(request);
    if (request.read !== 'pages' || !isPage(reply)) return reply;
    return this.#turns.add(() => this.#render(new URL(request.origin + request.path), reply));
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all([this.#http.close(), this.#browser?.then((browser) => browser.close()).catch(() => {})]);
  }

  async #launch(): Promise<Browser> {
    // Chrome refuses to start its sandbox as root. Signals are the caller's to handle.
    const chromiumSandbox = process.getuid?.() !== 0;
    const signals = { handleSIGINT: false, handleSIGTERM: false, handleSIGHUP: false };
    const browser = await chromium
      .launch({ executablePath: this.#path, args: FLAGS, chromiumSandbox, ...signals })
      .catch((cause: Error) => {
        const reason = /sandbox/i.test(cause.message.replaceAll('--no-sandbox', ''))
          ? 'its sandbox cannot run here'
          : 'it ended at once';
        throw new SitewalkError(
          'input',
          `Cannot start ${this.#path}, as ${reason}; name a working Chrome, Chromium or Edge with --browser.`,
          { cause },
        );
      });
    return browser.on('disconnected', () => {
      this.#browser = undefined;
      this.#idle.length = 0;
    });
  }

  async #render(url: URL, fetched: Reply): Promise<Reply> {
    const { timeout, userAgent } = this.#settings;
    const failed = (failure: Failure): Reply => ({ ...fetched, body: undefined, failure });
    const crashed = failed({ kind: 'network', reason: 'the page crashed its browser tab' });
    if (this.#closed) return crashed;
    const browser = await this.start();
    let tab: Tab | undefined;
    let deadline: NodeJS.Timeout | undefined;
    try {
      tab = this.#idle.pop() ?? (await Tab.open(browser, userAgent, this.#resources, this.#endless));
      const hung = new Promise<void>((resolve) => {
        deadline = setTimeout(resolve, timeout);
      });
      const rendered = await Promise.race([tab.render(url, fetched, timeout * PATIENCE_SHARE), hung]);
      if (!rendered)
        return failed({ kind: 'setup', reason: `its scripts were still running after ${timeout / 1000} s` });
      this.#idle.push(tab);
      tab = undefined;
      return replyOf(fetched, rendered);
    } catch {
      return crashed;
    } finally {
      clearTimeout(deadline);
      await tab?.close();
    }
  }
}
