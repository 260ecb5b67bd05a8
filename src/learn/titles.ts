import { BLOCK, BlockCursor, type Blocks } from '../parse/text/blocks.js';
import type { UrlId } from '../store/fetch-record.js';
import { Integers } from '../store/integers.js';

/** A title that this many pages with prose of their own share says nothing about any of them. */
const SITE_WIDE_PAGES = 3;
const MANY = 0.5;

/** The hashes of a page's title, or 0. */
export function titleOf(blocks: Blocks): { text: number; wording: number } {
  for (const block = new BlockCursor(blocks); block.next(); ) if (block.bits & BLOCK.title) return block;
  return { text: 0, wording: 0 };
}

/** The title of each page, as hashes, and how titles relate. */
export class Titles {
  readonly texts = new Integers();
  readonly wordings = new Integers();
  readonly #repeats = new Map<number, number>();
  /** For each addition to a title, the title that it was added to, or MANY. */
  readonly #additions = new Map<number, number>();

  set(id: UrlId, blocks: Blocks): void {
    const { text, wording } = titleOf(blocks);
    this.texts.set(id, text);
    this.wordings.set(id, wording);
  }

  /** Notes that a page has prose of its own under another page's title. */
  countRepeat(id: UrlId): void {
    this.#repeats.set(this.texts.at(id), (this.#repeats.get(this.texts.at(id)) ?? 1) + 1);
  }

  isSiteWide(id: UrlId): boolean {
    return this.texts.at(id) === 0 || (this.#repeats.get(this.texts.at(id)) ?? 0) >= SITE_WIDE_PAGES;
  }

  areSame(a: UrlId, b: UrlId): boolean {
    return this.texts.at(a) === this.texts.at(b);
  }

  /** What one page's title adds to another's: nothing, a label that other titles get too (or a number), or words of its own. */
  addition(page: UrlId, original: UrlId): 'nothing' | 'label' | 'words' {
    const addition = (this.wordings.at(page) - this.wordings.at(original)) | 0;
    if (addition === 0) return this.areSame(page, original) ? 'nothing' : 'label';
    const base = this.texts.at(original);
    const isAlone = (this.#additions.get(addition) ?? base) === base;
    this.#additions.set(addition, isAlone ? base : MANY);
    return isAlone ? 'words' : 'label';
  }
}
