import { type Content, differenceOf } from '../parse/text/content.js';
import type { UrlKey } from '../url/key.js';

/** How many pages are asked for again to find boxes whose words rotate. Counters are all tried, once for each wording. */
const MAX_BOX_TRIES = 30;
const MAX_PLACES = 2000;

/**
 * Tells a counter or a rotating box from an edit. When a block has taken another's place since the last run,
 * the page is asked for once more: an edit stays, and the others move again.
 */
export class Counters {
  readonly #reread: (key: UrlKey) => Promise<Content | undefined>;
  readonly #counters: number[];
  readonly #tried = new Set<number>();
  #boxTries = 0;

  /** What is found is added to `counters`. */
  constructor(counters: number[], reread: (key: UrlKey) => Promise<Content | undefined>) {
    this.#reread = reread;
    this.#counters = counters;
  }

  async inspect(key: UrlKey, before: Content, after: Content): Promise<void> {
    if (before.length === after.length && before.every((hash, index) => hash === after[index])) return;
    const unexplained = differenceOf(before, after).filter(
      ({ places }) => places.length && !places.some((place) => this.#counters.includes(place)),
    );
    const wordings = unexplained.filter(({ isRenumbered }) => isRenumbered).flatMap(({ places }) => places);
    const hasNewWording = wordings.some((wording) => !this.#tried.has(wording));
    if (!hasNewWording && (wordings.length === unexplained.length || this.#boxTries++ >= MAX_BOX_TRIES)) return;
    for (const wording of wordings) this.#tried.add(wording);
    const again = await this.#reread(key);
    const moved = again ? differenceOf(after, again).flatMap(({ places }) => places) : [];
    for (const place of moved)
      if (!this.#counters.includes(place) && this.#counters.length < MAX_PLACES) this.#counters.push(place);
  }
}
