/** These functions run in the browser. They are sent as text, so they can use nothing outside themselves. */

interface PageNode {
  shadowRoot?: PageNode | null;
  querySelectorAll(selector: string): Iterable<PageNode>;
  getHTML?(options: { shadowRoots: PageNode[] }): string;
  innerHTML: string;
}

type Schedule = (handler: unknown, ...rest: unknown[]) => number;
type Scheduler = 'setTimeout' | 'setInterval' | 'requestAnimationFrame' | 'requestIdleCallback';
type Canceller = 'clearTimeout' | 'clearInterval' | 'cancelAnimationFrame' | 'cancelIdleCallback';

interface Activity {
  /** Callbacks that are due soon, each named by its source and delay, so that one that repeats can be told. */
  due: Map<string, string>;
  /** The names of those that have run. */
  ran: Set<string>;
  /** Goes up whenever the document changes or such a callback runs. */
  changes: number;
  /** Sleeps by the browser's own timer, which is not watched. */
  sleep(ms: number): Promise<void>;
}

interface PageGlobals extends Record<Scheduler, Schedule>, Record<Canceller, (id: number) => void> {
  MutationObserver: new (listener: () => void) => { observe(node: unknown, options: object): void };
  document: { documentElement: PageNode | null; readyState: string; querySelector(selector: string): unknown };
  location: { href: string };
  history: object;
  localStorage: { clear(): void };
  sessionStorage: { clear(): void };
  sitewalkActivity: Activity;
}

export interface Snapshot {
  url: string;
  /** Absent when it is too long. */
  html?: string;
}

/** Installed before the page's own scripts. It notes changes to the document, and timers that may bring more. */
export function watchActivity(): void {
  const page = globalThis as unknown as PageGlobals;
  const { setTimeout } = page;
  const sleep = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));
  const activity: Activity = { due: new Map(), ran: new Set(), changes: 0, sleep };
  page.sitewalkActivity = activity;

  // Timeouts and intervals share their ids, and either function clears both.
  const watch = (set: Scheduler, clear: Canceller, ids: string, maxDelayMs = Infinity): void => {
    const [schedule, cancel] = [page[set], page[clear]];
    page[set] = (handler, ...rest) => {
      const delay = Number(rest[0]) || 0;
      if (typeof handler !== 'function' || delay > maxDelayMs) return schedule(handler, ...rest);
      const name = `${delay} ${Function.prototype.toString.call(handler).slice(0, 200)}`;
      const run = (...values: unknown[]): void => {
        if (set !== 'setInterval') activity.due.delete(ids + id);
        activity.ran.add(name);
        activity.changes++;
        handler.apply(page, values);
      };
      const id = schedule(run, ...rest);
      activity.due.set(ids + id, name);
      return id;
    };
    page[clear] = (id) => {
      activity.due.delete(ids + id);
      cancel(id);
    };
  };
  watch('setTimeout', 'clearTimeout', 'timer', 3000);
  watch('setInterval', 'clearInterval', 'timer', 1000);
  watch('requestAnimationFrame', 'cancelAnimationFrame', 'frame');
  watch('requestIdleCallback', 'cancelIdleCallback', 'idle');
  const changes = { subtree: true, childList: true, characterData: true, attributeFilter: ['href'] };
  new page.MutationObserver(() => activity.changes++).observe(page.document, changes);
}

/** Resolves once the page has been still for a moment, or has shown that it never will be. */
export async function waitForQuiet(): Promise<void> {
  const TICK_MS = 10;
  // Stillness is counted in turns of the event loop, since a page that is starved of CPU only seems still.
  const QUIET_TICKS = 3;
  const QUIET_TICKS_WITHOUT_LINKS = 30;
  /** A clock, a carousel or an animation never rests, so what repeats is watched only this long. */
  const MAX_RESTLESS_MS = 1000;
  const MAX_TIMERS_MS = 6000;

  const { document, sitewalkActivity: activity } = globalThis as unknown as PageGlobals;
  const began = performance.now();
  activity.ran.clear();
  for (let still = 0, sinceNews = 0; ; ) {
    const { changes } = activity;
    await activity.sleep(TICK_MS);
    const waited = performance.now() - began;
    const isNewDue = waited < MAX_TIMERS_MS && [...activity.due.values()].some((name) => !activity.ran.has(name));
    sinceNews = isNewDue || document.readyState === 'loading' ? 0 : sinceNews + 1;
    still = sinceNews === 0 || activity.due.size > 0 || activity.changes !== changes ? 0 : still + 1;
    const needed = document.querySelector('a[href]') ? QUIET_TICKS : QUIET_TICKS_WITHOUT_LINKS;
    if ((waited < MAX_RESTLESS_MS ? still : sinceNews) >= needed) return;
  }
}

/** The document as HTML, with the content of open shadow roots. */
export function takeSnapshot(maxLength: number): Snapshot {
  const { document, location } = globalThis as unknown as PageGlobals;
  const root = document.documentElement;
  const scopes = root ? [root] : [];
  for (const scope of scopes)
    for (const { shadowRoot } of scope.querySelectorAll('*')) if (shadowRoot) scopes.push(shadowRoot);
  const html = root?.getHTML?.({ shadowRoots: scopes.slice(1) }) ?? root?.innerHTML ?? '';
  return { url: location.href, html: html.length > maxLength ? undefined : html };
}

/** Installed before the page's own scripts. A visitor who has just arrived has no page to go back to. */
export function hideHistory(): void {
  const stay = (): void => {};
  Object.assign((globalThis as unknown as PageGlobals).history, { back: stay, forward: stay, go: stay });
}

/** What a page shows must not depend on which pages its tab showed before, as a "recently viewed" box would. */
export function forgetVisit(): void {
  const page = globalThis as unknown as PageGlobals;
  page.localStorage.clear();
  page.sessionStorage.clear();
}
