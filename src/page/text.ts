import { TextHash } from './hash.js';

/** Past these, the rest of a page's text counts as one block, known only by its hash. */
const MAX_KEPT_CHARACTERS = 2_000_000;
const MAX_KEPT_PIECES = 200_000;

/** Where a block stands. The highest zone that a page has is its content. */
export const ZONES = { page: 0, article: 1, main: 2 } as const;
export type Zone = (typeof ZONES)[keyof typeof ZONES];

export interface Block {
  /** As written, with entities not decoded. */
  text: string;
  zone: Zone;
}

/** A page's visible text: always its hash and length, and on request its blocks. */
export class PageText {
  readonly hash = new TextHash();
  /** Not counting white space. */
  length = 0;
  readonly blocks: Block[] = [];
  readonly #keep: boolean;
  #open?: Block;
  #pieces = 0;
  #overflow?: { hash: TextHash; zone: Zone };

  constructor(keepBlocks: boolean) {
    this.#keep = keepBlocks;
  }

  add(html: string, start: number, end: number, zone: Zone): void {
    const count = this.hash.add(html, start, end);
    this.length += count;
    if (!this.#keep || (!count && !this.#open)) return;
    if (++this.#pieces > MAX_KEPT_PIECES || this.length > MAX_KEPT_CHARACTERS) {
      this.#overflow ??= { hash: new TextHash(), zone };
      this.#overflow.hash.add(html, start, end);
    } else if (this.#open) {
      this.#open.text += html.slice(start, end);
    } else {
      this.#open = { text: html.slice(start, end), zone };
      this.blocks.push(this.#open);
    }
  }

  endBlock(): void {
    this.#open = undefined;
  }

  end(): void {
    if (!this.#overflow) return;
    // Spelt in letters, or it would be masked as a number.
    const text = String(this.#overflow.hash.value).replace(/\d/g, (digit) => 'abcdefghij'.charAt(Number(digit)));
    this.blocks.push({ text, zone: this.#overflow.zone });
  }
}
