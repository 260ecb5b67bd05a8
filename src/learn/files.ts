import { FLAG } from '../parse/facts.js';
import { NONE, type UrlId } from '../store/fetch-record.js';
import type { LinkGraph } from '../store/link-graph.js';
import { isOnSite } from '../url/key.js';
import { hashesOf, isDated, stemOf } from './url-shape.js';

/** The site's files are put to the test at this many, and again each time that there are four times as many. */
const FIRST_TEST = 128;

/**
 * Tells the pages that a server keeps as files. Somebody made each one, so it is a page however little of its own it
 * has, and only an exact copy is left out. That spares a static site all weighing of text.
 */
export class Files {
  /** False once the server has shown that it puts a date on pages that it makes up. */
  areTrusted = true;
  readonly #graph: LinkGraph;
  #count = 0;
  #nextTest = FIRST_TEST;

  constructor(graph: LinkGraph) {
    this.#graph = graph;
  }

  /** Whether a page has a Last-Modified date in the past, and a URL that no script would need. */
  has(id: UrlId): boolean {
    const graph = this.#graph;
    if (!this.areTrusted || graph.modified(id) === 0 || graph.hasFlag(id, FLAG.datedByPage | FLAG.passwordField))
      return false;
    const key = graph.key(id);
    if (key.includes('?')) return false;
    // Whether a canonical is right depends on how much the two pages differ.
    const canonical = graph.target(id) === NONE ? key : graph.key(graph.target(id));
    if (canonical !== key && isOnSite(canonical) && stemOf(canonical) !== stemOf(key)) return false;
    return key.endsWith('.html') || !(isDated(key) || hashesOf(key).length > 0);
  }

  /** Counts a file, and returns whether a test is due. */
  count(): boolean {
    if (++this.#count < this.#nextTest) return false;
    this.#nextTest *= 4;
    return true;
  }
}
