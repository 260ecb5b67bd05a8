import { createRequire } from 'node:module';

/** A tree takes quadratic time to build beyond this nesting, and a hundred times the page's size in memory. */
export const MAX_SELECTED_NESTING = 2_000;
export const MAX_SELECTED_LENGTH = 4 * 1024 * 1024;

/** Loaded only when a selector is in play: it takes longer than all else that a small crawl does. */
const cheerio = (): typeof import('cheerio') => createRequire(import.meta.url)('cheerio');

export function isSelector(selector: string): boolean {
  try {
    cheerio().load('<p></p>').root().find(selector);
    return selector.trim() !== '';
  } catch {
    return false;
  }
}

/** Parses a page once. The result gives the markup of what a CSS selector matches, or undefined if nothing does. */
export function fragmentsOf(html: string, xhtml: boolean): (selector: string) => string | undefined {
  const $ = cheerio().load(
    html,
    xhtml ? { xml: { xmlMode: false, recognizeSelfClosing: true } } : { scriptingEnabled: false },
  );
  return (selector) => {
    const matches = $(selector).toArray();
    const matched = new Set<unknown>(matches);
    const outermost = matches.filter((node) => {
      for (let above = node.parent; above; above = above.parent) if (matched.has(above)) return false;
      return true;
    });
    return matches.length ? outermost.map((node) => $.html(node)).join('<br>') : undefined;
  };
}
