import type { TextBuffer } from './buffer.js';
import { mayBeClock } from './clock.js';
import { IN_CALENDAR, marksOf } from './known-words.js';
import { DIGITS, hashOf, LETTERS, mix, WordScanner } from './words.js';

/**
 * A page's content, to compare with a later run's: 1 if markup or a selector sets it apart and else 0,
 * and then for each block the hash of its text and the hash of its wording. Link text counts here.
 * The lowest two bits of a wording hold the block's kind.
 */
export type Content = number[];

/** All but text may change when nobody has edited the page, so they count only when its date moves too. */
export const BLOCK_KIND = { text: 0, clock: 1, image: 2, version: 3 } as const;
const KIND_BITS = 3;
const ofKind = (wording: number, kind: number): number => (wording & ~KIND_BITS) | kind;

/** Where a block stands. The highest zone that a page has is its content. */
export const ZONES = { page: 0, article: 1, main: 2 } as const;
export type Zone = (typeof ZONES)[keyof typeof ZONES];

/** Past this, the rest of a page's text counts as one block. */
const MAX_BLOCKS = 50_000;
const MAX_IMAGES = 200;

const scanner = new WordScanner();

/** Only one may be at work at a time. */
export class ContentBuilder {
  readonly #page: TextBuffer;
  readonly #blocks: { text: number; wording: number; zone: Zone; kind: number }[] = [];
  readonly #images: { hash: number; zone: Zone }[] = [];
  /** Where the open block lies in the page. */
  #start = 0;
  #end = 0;
  #zone: Zone = ZONES.page;

  constructor(page: TextBuffer) {
    this.#page = page;
    scanner.clear();
    scanner.length = 0;
  }

  add(start: number, end: number, zone: Zone): void {
    if (scanner.length === 0) {
      this.#zone = zone;
      this.#start = start;
    }
    this.#end = end;
    this.#page.feed(scanner, start, end);
  }

  addImage(src: string, zone: Zone): void {
    // The query of a picture's file only defeats caches, whereas that of a script picks the picture.
    const name = src.replace(/(?<=\.(?:avif|gif|jpe?g|png|svg|webp))\?.*/is, '');
    if (this.#images.length < MAX_IMAGES) this.#images.push({ hash: hashOf(name), zone });
  }

  endBlock(): void {
    if (scanner.length === 0) return;
    const last = this.#blocks.length >= MAX_BLOCKS ? this.#blocks.at(-1) : undefined;
    if (last) last.text = mix(last.text, scanner.hash);
    else this.#addBlock();
    scanner.clear();
    scanner.length = 0;
  }

  /** `isSelected` means that a selector chose all of this text. */
  build(isSelected: boolean): Content {
    const top = isSelected ? ZONES.page : this.#blocks.reduce<number>((most, { zone }) => Math.max(most, zone), 0);
    const content = [isSelected || top !== ZONES.page ? 1 : 0];
    let wording = 0;
    for (const block of this.#blocks) {
      if (block.zone < top) continue;
      // A bare number is known by the words before it, which tells a price from a visitor count.
      wording = block.wording || (wording + KIND_BITS + 1) | 0;
      content.push(block.text ^ wording, ofKind(wording, block.kind));
    }
    for (const [index, { hash }] of this.#images.filter(({ zone }) => zone >= top).entries())
      content.push(hash, ofKind(mix(1, index), BLOCK_KIND.image));
    return content;
  }

  #addBlock(): void {
    scanner.endWord();
    let wording = 0;
    let hasNumber = false;
    for (let index = 0; index < scanner.count; index++) {
      const makeup = scanner.makeup(index);
      const word = scanner.word(index);
      if (makeup & DIGITS) hasNumber = true;
      if (makeup === LETTERS && !(marksOf(word) & IN_CALENDAR)) wording = mix(wording, word);
    }
    const isClock = hasNumber && mayBeClock(this.#page.text.slice(this.#start, this.#end));
    const kind = isClock ? BLOCK_KIND.clock : BLOCK_KIND.text;
    this.#blocks.push({ text: scanner.hash, wording, zone: this.#zone, kind });
  }
}

/** A document's body is not downloaded, so its length stands for its text, and its ETag or date for its version. */
export function documentContent(
  key: string,
  length: string | undefined,
  { etag, modified }: { etag: string | undefined; modified: number | undefined },
): Content {
  const blockOf = (value: unknown, kind: number): number[] => [
    hashOf(`${kind} ${key} ${value}`),
    ofKind(hashOf(key), kind),
  ];
  return [1, ...blockOf(length ?? modified, BLOCK_KIND.text), ...blockOf(etag ?? modified, BLOCK_KIND.version)];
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
  wording: number;
  /** One of BLOCK_KIND. A clock that has come, gone or changed its words is text. */
  kind: number;
  isRemoved: boolean;
  /** Whether it took the place of a block that differs only in its numbers. */
  isRenumbered: boolean;
  /**
   * Where it took another block's place. If only numbers changed, that is its wording; otherwise it is what stands
   * before it and what stands after it on this page. Empty for a block that was only added or removed.
   */
  places: number[];
  /** The same neighbours on any page. */
  sitePlaces: number[];
}

const [BEFORE, AFTER] = [0x2545f491, 0x4f6cdd1d];

function onlyIn(content: Content, other: Map<number, number>): { text: number; wording: number; sides: number[] }[] {
  const blocks = [];
  for (let index = 1; index < content.length; index += 2) {
    const [text = 0, wording = 0] = content.slice(index, index + 2);
    const [previous = 0, next = 0] = [index > 1 ? content[index - 1] : 0, content[index + 3]];
    // An image's wording is its place among the images.
    const isImage = (wording & KIND_BITS) === BLOCK_KIND.image;
    if (!other.has(text))
      blocks.push({ text, wording, sides: isImage ? [wording] : [previous ^ BEFORE, next ^ AFTER] });
  }
  return blocks;
}

/** How two versions of the page at `key` differ. */
export function differenceOf(before: Content, after: Content, key: string): ChangedBlock[] {
  const page = hashOf(key);
  const versions = [onlyIn(before, blocksOf(after)), onlyIn(after, blocksOf(before))];
  return versions.flatMap((blocks, version) => {
    const others = versions[1 - version] ?? [];
    const wordings = new Set(others.map(({ wording }) => wording));
    const surroundings = new Set(others.map(({ sides }) => sides.join()));
    return blocks.map(({ text, wording, sides }) => {
      const stated = wording & KIND_BITS;
      const isRenumbered = stated !== BLOCK_KIND.image && wordings.has(wording);
      const kind = stated === BLOCK_KIND.clock && !isRenumbered ? BLOCK_KIND.text : stated;
      const sitePlaces = !isRenumbered && surroundings.has(sides.join()) ? sides : [];
      const places = isRenumbered ? [wording] : sitePlaces.map((side) => mix(page, side));
      // Asking again tells nothing about a document's version, and would cost a request after every deploy.
      const isVersion = kind === BLOCK_KIND.version;
      return {
        text,
        wording,
        kind,
        isRemoved: version === 0,
        isRenumbered,
        places: isVersion ? [] : places,
        sitePlaces,
      };
    });
  });
}
