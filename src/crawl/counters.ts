import { type ChangedBlock, type Content, differenceOf } from '../parse/text/content.js';
import type { UrlKey } from '../url/key.js';

/** How many pages are asked for again in vain before a run stops looking for boxes. Counters are all tried. */
const MAX_IDLE_TRIES = 100;
/** A box that has rotated at one place on this many pages is taken to stand there on all. */
const PAGES_FOR_SITE_WIDE = 30;
const MAX_PLACES = 4000;

/**
 * Tells a counter or a rotating box from an edit. When a block has taken another's place since the last run,
 * the page is asked for once more: an edit stays, and the others move again.
 */
export class Counters {
  readonly #reread: (key: UrlKey) => Promise<Content | undefined>;
  readonly #counters: number[];
  /** The wordings of renumbered blocks, and the texts of others. */
  readonly #tried = new Set<number>();
  readonly #pagesByPlace = new Map<number, number>();
  #idleTries = 0;

  /** What is found is added to `counters`. */
  constructor(counters: number[], reread: (key: UrlKey) => Promise<Content | undefined>) {
    this.#reread = reread;
    this.#counters = counters;
  }

  async inspect(key: UrlKey, before: Content, after: Content): Promise<void> {
    if (before.length === after.length && before.every((hash, index) => hash === after[index])) return;
    const isKnown = (place: number): boolean => this.#counters.includes(place);
    const nameOf = ({ isRenumbered, wording, text }: ChangedBlock): number => (isRenumbered ? wording : text);
    const untried = differenceOf(before, after, key).filter(
      (block) =>
        block.places.length > 0 &&
        !block.isRemoved &&
        !block.places.some(isKnown) &&
        !block.sitePlaces.some(isKnown) &&
        !this.#tried.has(nameOf(block)) &&
        (block.isRenumbered || this.#idleTries < MAX_IDLE_TRIES),
    );
    if (untried.length === 0) return;
    for (const block of untried) if (block.isRenumbered) this.#tried.add(block.wording);
    this.#idleTries++;
    const again = await this.#reread(key);
    const moved = again ? differenceOf(after, again, key).filter(({ isRemoved }) => isRemoved) : [];
    for (const block of untried) if (!moved.some(({ text }) => text === block.text)) this.#tried.add(nameOf(block));
    if (moved.length > 0) this.#idleTries--;
    for (const { places, sitePlaces } of moved)
      for (const place of [...places, ...sitePlaces.filter((one) => this.#isSiteWide(one))])
        if (!isKnown(place) && this.#counters.length < MAX_PLACES) this.#counters.push(place);
  }

  /** Counts one more page for a place. */
  #isSiteWide(place: number): boolean {
    const pages = (this.#pagesByPlace.get(place) ?? 0) + 1;
    this.#pagesByPlace.set(place, pages);
    return pages >= PAGES_FOR_SITE_WIDE;
  }
}
