import type { TextBuffer } from './buffer.js';
import { hashOf, LETTERS, mix, type WordListener, WordScanner, type WordSet } from './words.js';

/**
 * A page's content, to compare with a later run's: 1 if markup or a selector sets it apart and else 0,
 * and then for each block the hash of its text and the hash of its wording. Link text counts here.
 */
export type Content = number[];

/** Where a block stands. The highest zone that a page has is its content. */
export const ZONES = { page: 0, article: 1, main: 2 } as const;
export type Zone = (typeof ZONES)[keyof typeof ZONES];

/** Past this, the rest of a page's text counts as one block. */
const MAX_BLOCKS = 50_000;

export class ContentBuilder implements WordListener {
  readonly #page: TextBuffer;
  readonly #dateWords: WordSet;
  readonly #scanner = new WordScanner(this);
  readonly #blocks: { text: number; wording: number; zone: Zone }[] = [];
  readonly #images: { hash: number; zone: Zone }[] = [];
  #wording = 0;
  #zone: Zone = ZONES.page;

  constructor(page: TextBuffer, dateWords: WordSet) {
    this.#page = page;
    this.#dateWords = dateWords;
  }

  add(start: number, end: number, zone: Zone): void {
    if (this.#scanner.length === 0) this.#zone = zone;
    this.#page.feed(this.#scanner, start, end);
  }

  addImage(src: string, zone: Zone): void {
    this.#images.push({ hash: hashOf(src.replace(/\?.*/s, '')), zone });
  }

  onWord(word: number, makeup: number): void {
    if (makeup === LETTERS && !this.#dateWords.has(word)) this.#wording = mix(this.#wording, word);
  }

  endBlock(): void {
    const scanner = this.#scanner;
    scanner.endWord();
    if (scanner.length === 0) return;
    const last = this.#blocks.length >= MAX_BLOCKS ? this.#blocks.at(-1) : undefined;
    if (last) last.text = mix(last.text, scanner.hash);
    else this.#blocks.push({ text: scanner.hash, wording: this.#wording, zone: this.#zone });
    scanner.hash = scanner.length = this.#wording = 0;
  }

  /** `isSelected` means that a selector chose all of this text. */
  build(isSelected: boolean): Content {
    const top = isSelected ? ZONES.page : this.#blocks.reduce<number>((most, { zone }) => Math.max(most, zone), 0);
    const content = [isSelected || top !== ZONES.page ? 1 : 0];
    let wording = 0;
    for (const block of this.#blocks) {
      if (block.zone < top) continue;
      // A bare number is known by the words before it, which tells a price from a visitor count.
      wording = block.wording || (wording + 1) | 0;
      content.push(block.text ^ wording, wording);
    }
    return content;
  }
}

export const isSetApart = (content: Content): boolean => content[0] === 1;

/** The wording of each block, by the hash of its text. */
export function blocksOf(content: Content): Map<number, number> {
  const blocks = new Map<number, number>();
  for (let index = 1; index < content.length; index += 2)
    blocks.set(content[index] as number, content[index + 1] as number);
  return blocks;
}

/** A block that only one of two versions has. */
export interface ChangedBlock {
  text: number;
  isRemoved: boolean;
  /**
   * Where it took another block's place. If only numbers changed, that is its wording; otherwise it is what
   * stands before it and what stands after it. Empty for a block that was only added or removed.
   */
  places: number[];
  isRenumbered: boolean;
}

const [BEFORE, AFTER] = [0x2545f491, 0x4f6cdd1d];

function onlyIn(content: Content, other: Map<number, number>): { text: number; wording: number; sides: number[] }[] {
  const blocks = [];
  for (let index = 1; index < content.length; index += 2) {
    const [text = 0, wording = 0] = content.slice(index, index + 2);
    const [previous = 0, next = 0] = [index > 1 ? content[index - 1] : 0, content[index + 3]];
    if (!other.has(text)) blocks.push({ text, wording, sides: [previous ^ BEFORE, next ^ AFTER] });
  }
  return blocks;
}

export function differenceOf(before: Content, after: Content): ChangedBlock[] {
  const versions = [onlyIn(before, blocksOf(after)), onlyIn(after, blocksOf(before))];
  return versions.flatMap((blocks, version) => {
    const others = versions[1 - version] ?? [];
    const wordings = new Set(others.map(({ wording }) => wording));
    const surroundings = new Set(others.map(({ sides }) => sides.join()));
    return blocks.map(({ text, wording, sides }) => {
      const isRenumbered = wordings.has(wording);
      const places = isRenumbered ? [wording] : surroundings.has(sides.join()) ? sides : [];
      return { text, isRemoved: version === 0, places, isRenumbered };
    });
  });
}
