import { hashOf } from '../parse/text/words.js';
import type { UrlKey } from '../url/key.js';
import { termsOf } from './url-shape.js';

const hashInAnyOrder = (terms: string[]): number => hashOf(terms.toSorted().join('/')) >> 1;

/** The URLs that add something to the URL of a page that links to them, as filters and folders do. */
export class Extensions {
  readonly #hashes = new Set<number>();

  add(key: UrlKey): void {
    this.#hashes.add(hashInAnyOrder(termsOf(key, true)));
  }

  /** How many of them are this URL with one term less. Filters can be taken off in several ways, folders in one. */
  parentCount(key: UrlKey): number {
    if (this.#hashes.size === 0) return 0;
    const terms = termsOf(key, true);
    const parents = new Set(terms.map((_, index) => hashInAnyOrder(terms.toSpliced(index, 1))));
    return [...parents].filter((parent) => this.#hashes.has(parent)).length;
  }
}
