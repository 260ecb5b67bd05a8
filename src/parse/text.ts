import { TextHash } from './hash.js';
import type { TextBuffer } from './html/text-buffer.js';
import { type Passage, passageOf } from './passage.js';

/** Past these, the rest of a page's text counts as one block, known only by its hash. */
const MAX_KEPT_CHARACTERS = 2_000_000;
const MAX_KEPT_PIECES = 200_000;

/** Where a block stands. The highest zone that a page has is its content. */
export const ZONES = { page: 0, article: 1, main: 2 } as const;
export type Zone = (typeof ZONES)[keyof typeof ZONES];

/** As written, with entities not decoded. */
export interface Block extends Passage {
  zone: Zone;
}

/** A page's visible text: always its hash and length, and on request its blocks. */
export class PageText {
  readonly hash = new TextHash();
  /** Not counting white space. */
  length = 0;
  readonly blocks: Block[] = [];
  readonly #page: TextBuffer;
  readonly #keep: boolean;
  #open: number[] | undefined = undefined;
  #pieces = 0;
  #overflow: { hash: TextHash; zone: Zone } | undefined = undefined;

  constructor(page: TextBuffer, keepBlocks: boolean) {
    this.#page = page;
    this.#keep = keepBlocks;
  }

  /** Returns whether there was more than white space. */
  add(start: number, end: number, zone: Zone): boolean {
    this.#page.feed(this.hash, start, end);
    const isShown = this.hash.length > this.length;
    this.length = this.hash.length;
    if (this.#keep && (isShown || this.#open !== undefined)) this.#keepPiece(start, end, zone);
    return isShown;
  }

  endBlock(): void {
    this.#open = undefined;
  }

  end(): void {
    if (!this.#overflow) return;
    // Spelt in letters, or it would be masked as a number.
    const text = String(this.#overflow.hash.value).replace(/\d/g, (digit) => 'abcdefghij'.charAt(Number(digit)));
    this.blocks.push({ ...passageOf(text), zone: this.#overflow.zone });
  }

  #keepPiece(start: number, end: number, zone: Zone): void {
    if (++this.#pieces > MAX_KEPT_PIECES || this.length > MAX_KEPT_CHARACTERS) {
      this.#overflow ??= { hash: new TextHash(), zone };
      this.#page.feed(this.#overflow.hash, start, end);
    } else if (this.#open !== undefined) {
      this.#open.push(start, end);
    } else {
      this.#open = [start, end];
      this.blocks.push({ source: this.#page, spans: this.#open, zone });
    }
  }
}
