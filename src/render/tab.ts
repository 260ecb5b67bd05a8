import { setMaxListeners } from 'node:events';
import { unescape as unescaped } from 'node:querystring';
import type { Browser, CDPSession, Page } from 'playwright-core';
import type { Cookies } from '../http/cookies.js';
import { MAX_PAGE_BYTES } from '../http/message.js';
import { LATE, within } from './deadline.js';
import { type Fulfilment, fulfilmentOf } from './fulfilment.js';
import { forgetVisit, hideHistory, type Snapshot, takeSnapshot, waitForQuiet, watchActivity } from './in-page.js';
import { type BrowserRequest, isWanted, pageRequestOf } from './requests.js';
import type { Resources } from './resources.js';
import { type Delays, Traffic } from './traffic.js';

export interface FetchedPage {
  url: URL;
  document: Fulfilment;
  cookies: Cookies;
}

export interface Rendered {
  /** Absent when it is too large. */
  html?: string;
  /** Where a script has sent the browser. */
  redirect?: string;
  /** Set when that was a navigation, and not a router's doing: the script files that had been loaded, in base64. */
  files?: string[];
}

/** What all tabs share. */
export interface TabParts {
  userAgent: string;
  resources: Resources;
  delays: Delays;
}

/** One page while it loads. */
interface Load {
  url: URL;
  cookies: Cookies;
  /** The fetched page, which is kept here until the browser asks for it. */
  document?: Fulfilment;
  /** While this is false, events still come from the previous page. */
  isShown: boolean;
  /** Where a script has asked to go, which may be the page itself. */
  destination?: string;
  files: string[];
  traffic: Traffic;
  ended: AbortController;
  /** Ends the wait for the page to settle. */
  interrupt?(): void;
}

/** The browser stays on its page when a navigation is answered so. */
const NO_CONTENT = fulfilmentOf({ status: 204, headers: {} });
/** No end is reported for a worker's request, or for a body that nobody reads. */
const MAX_DELIVERY_MS = 1000;
/** A refresh is left to the page reader, which knows its delay, and a POST leads to nothing that can be listed. */
const BY_SCRIPT = /^(scriptInitiated|anchorClick|formSubmissionGet|reload)$/;

/** The browser escapes a few characters that we do not. */
const areAlike = (a: string, b: string): boolean => unescaped(a) === unescaped(b);
const withoutFragment = (url: string): string => url.replace(/#.*/s, '');

/** Whether the router went to another page. Adding parameters, as a list does with its defaults, is not that. */
function hasMoved(from: URL, to: URL): boolean {
  return (
    !areAlike(to.pathname, from.pathname) ||
    [...from.searchParams].some(([name, value]) => !to.searchParams.getAll(name).includes(value))
  );
}

/**
 * A browser tab that is used for one page after another. Each has a context, and so a process, of its own.
 * It speaks the DevTools protocol itself, because Playwright's routing turns off CORS and the cache of compiled
 * scripts, and does not see the request that follows a redirect.
 */
export class Tab {
  readonly #page: Page;
  readonly #devtools: CDPSession;
  readonly #frameId: string;
  readonly #parts: TabParts;
  #load?: Load;
  /** A command to a crashed tab is never answered. */
  #onDeath?: (error: Error) => void;

  private constructor(page: Page, devtools: CDPSession, frameId: string, parts: TabParts) {
    this.#page = page;
    this.#devtools = devtools;
    this.#frameId = frameId;
    this.#parts = parts;
    const die = (): void => this.#onDeath?.(new Error('The tab has crashed or closed.'));
    page.on('crash', die).on('close', die);
    this.#listen();
  }

  static async open(browser: Browser, parts: TabParts): Promise<Tab> {
    const { userAgent } = parts;
    const context = await browser.newContext({ userAgent, serviceWorkers: 'block', acceptDownloads: false });
    await Promise.all([watchActivity, hideHistory].map((script) => context.addInitScript(script)));
    const page = await context.newPage();
    const devtools = await context.newCDPSession(page);
    const [{ frameTree }] = await Promise.all([
      devtools.send('Page.getFrameTree'),
      devtools.send('Page.enable'),
      devtools.send('Network.enable', { maxTotalBufferSize: 0, maxResourceBufferSize: 0 }),
      devtools.send('Fetch.enable'),
    ]);
    return new Tab(page, devtools, frameTree.frame.id, parts);
  }

  /** Whether the page that was last asked for has taken the place of the one before. */
  get isShowing(): boolean {
    return this.#load?.isShown ?? false;
  }

  /** Runs a page that has been fetched. It rejects if the tab crashes, and never ends if the page hangs. */
  render(page: FetchedPage): Promise<Rendered> {
    return new Promise((resolve, reject) => {
      this.#onDeath = reject;
      this.#visit(page).then(resolve, reject);
    });
  }

  async close(): Promise<void> {
    this.#load?.ended.abort();
    // It fails only when the browser has gone, and the tab with it.
    await this.#page
      .context()
      .close()
      .catch(() => {});
  }

  async #visit(page: FetchedPage): Promise<Rendered> {
    let rendered = await this.#show(page);
    // A page may store a setting and reload itself.
    const isReload = ({ redirect = '' }: Rendered): boolean => areAlike(redirect, page.url.href);
    if (isReload(rendered)) rendered = await this.#show(page);
    // The next page is seen by a new visitor.
    await Promise.all([this.#run(forgetVisit), this.#devtools.send('Network.clearBrowserCookies')]);
    return isReload(rendered) ? { html: rendered.html } : rendered;
  }

  async #show({ url, document, cookies }: FetchedPage): Promise<Rendered> {
    const { delays } = this.#parts;
    const load: Load = {
      url,
      document,
      cookies,
      files: [],
      isShown: false,
      traffic: new Traffic(delays),
      ended: new AbortController(),
    };
    setMaxListeners(0, load.ended.signal);
    this.#load = load;
    const interrupted = new Promise<void>((resolve) => {
      load.interrupt = resolve;
    });
    try {
      await this.#page.goto(url.href, { waitUntil: 'commit', timeout: 0 });
      // A page that is still busy when its time is up is taken as it stands.
      if ((await within(delays.patienceMs, Promise.race([this.#settle(load), interrupted]))) === LATE)
        load.traffic.giveUp();
      const { url: here, html } = (await this.#run(takeSnapshot, MAX_PAGE_BYTES)) as Snapshot;
      if (load.destination) return { html, redirect: load.destination, files: load.files };
      return { html, redirect: hasMoved(url, new URL(here)) ? here : undefined };
    } finally {
      load.ended.abort();
    }
  }

  async #settle({ traffic, ended }: Load): Promise<void> {
    for (let count = -1; count !== traffic.count && !ended.signal.aborted; ) {
      await traffic.idle();
      count = traffic.count;
      await this.#run(waitForQuiet);
    }
  }

  /** Undefined if the code throws. Playwright's `evaluate` would count as a click, and so let popups open. */
  async #run<Result>(code: (value: number) => Result, value = 0): Promise<Awaited<Result> | undefined> {
    const expression = `(${code})(${value})`;
    const options = { expression, awaitPromise: true, returnByValue: true };
    const { result, exceptionDetails } = await this.#devtools.send('Runtime.evaluate', options);
    return exceptionDetails ? undefined : result.value;
  }

  /** The page's own process sends all but the last of these, so they come in order with the results of `#run`. */
  #listen(): void {
    const devtools = this.#devtools;
    devtools.on('Page.frameNavigated', ({ frame }) => {
      if (this.#load && frame.id === this.#frameId) this.#load.isShown = true;
    });
    devtools.on('Page.frameRequestedNavigation', ({ frameId, url, reason, disposition }) => {
      const isMove = frameId === this.#frameId && disposition === 'currentTab' && BY_SCRIPT.test(reason);
      if (!this.#load?.isShown || !isMove || !/^https?:/.test(url)) return;
      this.#load.destination = withoutFragment(url);
      this.#load.interrupt?.();
    });
    devtools.on('Network.requestWillBeSent', ({ requestId, request, type }) => this.#track(requestId, request, type));
    devtools.on('Network.loadingFinished', ({ requestId }) => this.#load?.traffic.end(requestId));
    devtools.on('Network.loadingFailed', ({ requestId }) => this.#load?.traffic.end(requestId));
    devtools.on('Fetch.requestPaused', ({ requestId, networkId = requestId, request, resourceType, frameId }) => {
      const traffic = this.#load?.traffic;
      this.#track(networkId, request, resourceType);
      const answer =
        resourceType === 'Document' ? this.#navigate(request, frameId) : this.#fetch(request, resourceType);
      void this.#respond(requestId, answer).then(() => traffic?.dropAfter(networkId, MAX_DELIVERY_MS));
    });
  }

  #track(id: string, request: BrowserRequest, type?: string): void {
    if (this.#load?.isShown && isWanted(request, type)) this.#load.traffic.begin(id, request.url, request.postData);
  }

  /** Only the page itself is ever loaded. Where a script navigates, the crawl goes later, under its own rules. */
  async #navigate(request: BrowserRequest, frameId: string): Promise<Fulfilment> {
    const load = this.#load;
    const isOwn = frameId === this.#frameId && load && areAlike(request.url, load.url.href);
    const document = isOwn ? load.document : undefined;
    if (load && document) load.document = undefined;
    return document ?? NO_CONTENT;
  }

  async #fetch(request: BrowserRequest, type: string): Promise<Fulfilment | undefined> {
    const load = this.#load;
    if (!load || load.document || load.ended.signal.aborted || !isWanted(request, type)) return undefined;
    const page = { site: load.url.origin, cookies: load.cookies, signal: load.ended.signal };
    const answer = await this.#parts.resources.fetch(pageRequestOf(request, type), page);
    if (answer && type === 'Script') load.files.push(answer.body);
    return answer;
  }

  async #respond(requestId: string, answer: Promise<Fulfilment | undefined>): Promise<void> {
    try {
      const fulfilment = await answer;
      if (fulfilment) return void (await this.#devtools.send('Fetch.fulfillRequest', { requestId, ...fulfilment }));
    } catch {
      // The page has moved on, or the browser finds the answer malformed. Either way the request fails.
    }
    await this.#devtools.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' }).catch(() => {});
  }
}
