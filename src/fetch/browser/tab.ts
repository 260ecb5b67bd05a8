import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Browser, Page, Route } from 'playwright-core';
import type { Reply } from '../reply.js';
import { serialise, waitForQuiet, watchActivity } from './in-page.js';
import { fulfilmentOf, type Resources } from './resources.js';

export type Rendered = { html: string } | { redirect: string };

/** They bring no links, or never end. */
const SKIPPED = /^(image|font|media|texttrack|manifest|eventsource|ping|prefetch)$/;
/** The browser stays on its page when a navigation is answered so. */
const NO_CONTENT = { status: 204 };

/** One page while it loads. */
interface Load {
  url: URL;
  reply?: Reply;
  /** Where a script has sent the browser. */
  redirect?: string;
  /** The requests that are worth waiting for, by path. */
  pending: Map<Promise<unknown>, string>;
  /** A request that is made again is polling. */
  made: Set<string>;
  ended: AbortController;
}

/** Whether the router went to another page. Adding parameters, as a list does with its defaults, is not that. */
function hasMoved(from: URL, to: URL): boolean {
  return (
    to.pathname !== from.pathname ||
    [...from.searchParams].some(([name, value]) => !to.searchParams.getAll(name).includes(value))
  );
}

/** A browser tab that is used for one page after another. Each has a context, and so a process, of its own. */
export class Tab {
  readonly #page: Page;
  readonly #resources: Resources;
  /** Paths that never answer, such as a long poll's, shared by all tabs. */
  readonly #endless: Set<string>;
  #load?: Load;

  private constructor(page: Page, resources: Resources, endless: Set<string>) {
    this.#page = page;
    this.#resources = resources;
    this.#endless = endless;
  }

  static async open(browser: Browser, userAgent: string, resources: Resources, endless: Set<string>): Promise<Tab> {
    const context = await browser.newContext({ userAgent, serviceWorkers: 'block', acceptDownloads: false });
    await context.addInitScript(watchActivity);
    const tab = new Tab(await context.newPage(), resources, endless);
    // A route fails when its page has moved on, and then nobody is waiting for it.
    await context.route('**/*', (route) => tab.#route(route).catch(() => {}));
    context.on('page', (popup) => void popup.close().catch(() => {}));
    return tab;
  }

  /** Runs a page that has been fetched. A page that is still busy after `patienceMs` is taken as it stands. */
  async render(url: URL, reply: Reply, patienceMs: number): Promise<Rendered> {
    const load: Load = { url, reply, pending: new Map(), made: new Set(), ended: new AbortController() };
    setMaxListeners(0, load.ended.signal);
    this.#load = load;
    try {
      await this.#page.goto(url.href, { waitUntil: 'commit', timeout: 0 });
      const patience = sleep(patienceMs, 'over', { signal: load.ended.signal }).catch(() => {});
      if (await Promise.race([this.#settle(load), patience]))
        for (const path of load.pending.values()) this.#endless.add(path);
      const html = await this.#page.evaluate(serialise);
      const here = this.#page.url();
      const redirect = load.redirect ?? (hasMoved(url, new URL(here)) ? here : undefined);
      return redirect ? { redirect } : { html };
    } catch (error) {
      if (load.redirect) return { redirect: load.redirect };
      throw error;
    } finally {
      load.ended.abort();
    }
  }

  async close(): Promise<void> {
    this.#load?.ended.abort();
    await this.#page
      .context()
      .close()
      .catch(() => {});
  }

  async #settle(load: Load): Promise<void> {
    for (let made = -1; made !== load.made.size && !load.redirect && !load.ended.signal.aborted; ) {
      while (load.pending.size > 0) await Promise.all(load.pending.keys());
      made = load.made.size;
      await this.#page.evaluate(waitForQuiet);
    }
  }

  async #route(route: Route): Promise<void> {
    const request = route.request();
    const load = this.#load;
    if (!load || load.ended.signal.aborted || SKIPPED.test(request.resourceType())) return route.abort('aborted');
    if (request.isNavigationRequest()) return this.#navigate(route, load);
    // Until the new document is asked for, requests come from the page before.
    if (load.reply) return route.abort('aborted');
    const done = this.#resources
      .fetch(request, load.url.origin, load.ended.signal)
      .then((fulfilment) => (fulfilment ? route.fulfill(fulfilment) : route.abort()))
      .catch(() => {});
    const path = request.url().replace(/\?.*/s, '');
    const key = `${request.url().replace(/\d{10,}|0\.\d{6,}/g, '')} ${request.postData()}`;
    if (load.made.has(key) || this.#endless.has(path)) return;
    load.made.add(key);
    load.pending.set(done, path);
    await done;
    load.pending.delete(done);
  }

  /** Only the page itself is ever loaded. Where a script navigates, the crawl goes later, under its own rules. */
  #navigate(route: Route, load: Load): Promise<void> {
    const request = route.request();
    if (request.frame() !== this.#page.mainFrame()) return route.fulfill(NO_CONTENT);
    const { reply, url } = load;
    const isOwn = request.url() === url.href;
    if (reply && isOwn) {
      load.reply = undefined;
      return route.fulfill(fulfilmentOf(reply));
    }
    if (!reply && !isOwn && request.method() === 'GET') load.redirect ??= request.url();
    return route.fulfill(NO_CONTENT);
  }
}
