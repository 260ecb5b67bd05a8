import { stemOf } from '../rules/variants.js';
import type { Id } from '../store/answer.js';
import { isOnSite } from '../url/address.js';
import type { Facts } from './facts.js';
import type { Reach } from './reach.js';

/** Knows the home page under all its names: the root or the typed folder, their index files, and where they land. */
export class Home {
  readonly #facts: Facts;
  readonly #stems: Set<string>;
  readonly #landings: Set<Id>;

  constructor(facts: Facts, reach: Reach) {
    const roots = ['/', facts.run.names.folder];
    this.#facts = facts;
    this.#stems = new Set(roots.map(stemOf));
    this.#landings = new Set(
      roots.flatMap((root) => facts.store.book.find(root) ?? []).map((id) => reach.landing(id).id),
    );
  }

  has(id: Id): boolean {
    const address = this.#facts.address(id);
    return (
      isOnSite(address) && (this.#landings.has(id) || (!address.includes('?') && this.#stems.has(stemOf(address))))
    );
  }
}
