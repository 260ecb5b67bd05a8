import { stemOf } from '../rules/variants.js';
import type { UrlId } from '../store/fetch-record.js';
import { isOnSite } from '../url/key.js';
import type { Facts } from './facts.js';
import type { Reach } from './reach.js';

/** Knows the home page under all its names: the root or the typed folder, their index files, and where they land. */
export class Home {
  readonly #facts: Facts;
  readonly #stems: Set<string>;
  readonly #landings: Set<UrlId>;

  constructor(facts: Facts, reach: Reach) {
    const roots = ['/', facts.run.names.folder];
    this.#facts = facts;
    this.#stems = new Set(roots.map(stemOf));
    this.#landings = new Set(
      roots.flatMap((root) => facts.store.urlTable.find(root) ?? []).map((id) => reach.landing(id).id),
    );
  }

  has(id: UrlId): boolean {
    const key = this.#facts.key(id);
    return isOnSite(key) && (this.#landings.has(id) || (!key.includes('?') && this.#stems.has(stemOf(key))));
  }
}
