import { NONE, type UrlId } from '../store/fetch-record.js';
import type { LinkGraph } from '../store/link-graph.js';
import { complexityOf, hashCount, hashesOf, shareHash, turnsPage } from './url-shape.js';

/** Short and long forms of a hash agree in their first seven digits. */
const prefixOf = (hash: string): number => Number.parseInt(hash.slice(0, 7), 16);

/** A hash names one item, such as a commit. One URL shows the item, and the others with its hash mostly show views of it. */
export class Hashes {
  readonly #graph: LinkGraph;
  readonly #plainest = new Map<number, UrlId>();

  constructor(graph: LinkGraph) {
    this.#graph = graph;
  }

  add(id: UrlId): void {
    for (const hash of hashesOf(this.#graph.key(id))) {
      const known = this.#plainest.get(prefixOf(hash));
      if (known === undefined || this.#isPlainer(id, known)) this.#plainest.set(prefixOf(hash), id);
    }
  }

  /** Whether a URL has the hash of a plainer one, or of the page that links to it. A list's further pages do not count. */
  isReused(id: UrlId, referrer: UrlId): boolean {
    const key = this.#graph.key(id);
    const from = referrer === NONE ? '' : this.#graph.key(referrer);
    if (shareHash(key, from)) return hashCount(key) !== hashCount(from) || !turnsPage(key, from);
    return hashesOf(key).some((hash) => {
      const plainest = this.#plainest.get(prefixOf(hash)) ?? id;
      return this.#isPlainer(plainest, id) && shareHash(key, this.#graph.key(plainest));
    });
  }

  #isPlainer(id: UrlId, other: UrlId): boolean {
    return complexityOf(this.#graph.key(id)) < complexityOf(this.#graph.key(other));
  }
}
