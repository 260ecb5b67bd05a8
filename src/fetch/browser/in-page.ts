/** These functions run in the browser. They are sent as text, so they can use nothing outside themselves. */

interface PageNode {
  nodeType: number;
  shadowRoot?: PageNode | null;
  querySelectorAll(selector: string): Iterable<PageNode>;
  getHTML?(options: { shadowRoots: PageNode[] }): string;
  innerHTML: string;
}

interface PageGlobals {
  setTimeout(handler: unknown, delay?: number, ...rest: unknown[]): number;
  clearTimeout(id?: number): void;
  MutationObserver: new (listener: () => void) => { observe(node: unknown, options: object): void };
  document: { documentElement: PageNode; querySelector(selector: string): unknown };
  /** Resolves once the page has been still for a moment. */
  sitewalkQuiet(): Promise<void>;
}

/** Installed before the page's own scripts. It notes changes to the document, and timers that may bring more. */
export function watchActivity(): void {
  const QUIET_MS = 40;
  const QUIET_WITHOUT_LINKS_MS = 300;
  const MAX_TIMER_MS = 3000;
  /** A clock or a carousel never rests, so a timer that was set by a timer's timer is not waited for. */
  const MAX_TIMER_GENERATION = 2;
  const MAX_RESTLESS_MS = 1500;

  const page = globalThis as unknown as PageGlobals;
  const { setTimeout, clearTimeout } = page;
  const timers = new Set<number | undefined>();
  let generation = 0;
  let changedAt = 0;
  page.setTimeout = (handler, delay = 0, ...rest) => {
    if (typeof handler !== 'function') return setTimeout(handler, delay, ...rest);
    const own = generation + 1;
    const id = setTimeout(() => {
      if (timers.delete(id)) changedAt = performance.now();
      generation = own;
      // What the handler sets after an await belongs to its generation too.
      setTimeout(() => {
        generation = 0;
      });
      handler.apply(page, rest);
    }, delay);
    if (delay <= MAX_TIMER_MS && own <= MAX_TIMER_GENERATION && performance.now() < MAX_TIMER_MS * 2) timers.add(id);
    return id;
  };
  page.clearTimeout = (id) => {
    timers.delete(id);
    clearTimeout(id);
  };
  new page.MutationObserver(() => {
    changedAt = performance.now();
  }).observe(page.document, { subtree: true, childList: true, attributeFilter: ['href'] });

  page.sitewalkQuiet = async () => {
    for (let since = performance.now(); ; ) {
      await new Promise((resolve) => setTimeout(resolve, QUIET_MS / 2));
      const now = performance.now();
      const needed = page.document.querySelector('a[href]') ? QUIET_MS : QUIET_WITHOUT_LINKS_MS;
      if (timers.size > 0) since = now;
      else if (now - Math.max(since, changedAt) >= needed || now - since > MAX_RESTLESS_MS) return;
    }
  };
}

export const waitForQuiet = (): Promise<void> => (globalThis as unknown as PageGlobals).sitewalkQuiet();

/** The document as HTML, with the content of open shadow roots. */
export function serialise(): string {
  const root = (globalThis as unknown as PageGlobals).document.documentElement;
  const scopes = [root];
  for (const scope of scopes)
    for (const { shadowRoot } of scope.querySelectorAll('*')) if (shadowRoot) scopes.push(shadowRoot);
  return root.getHTML?.({ shadowRoots: scopes.slice(1) }) ?? root.innerHTML;
}
