/**
 * A page's text as hashes, block by block: paragraphs, cells, list items and images. Link text is left out, as it
 * describes other pages. Each block is a header of FIELDS integers, and then a hash for each run of three words.
 */
export type Blocks = Int32Array;

export const FIELD = {
  /** Its BLOCK bits, its number of words and its number of shingles. */
  header: 0,
  /** The kind of element that it stands in. */
  place: 1,
  /** A hash of its exact characters. */
  text: 2,
  /** The sum of its words' hashes, without any number. The difference of two is what one block adds to the other. */
  wording: 3,
  /** A hash of its words and numbers without those that echo the URL or could be a date. 0 if none is left. */
  gist: 4,
} as const;
export const FIELDS = 5;

export const BLOCK = {
  image: 1,
  title: 2,
  /** It has only words of the title, as a heading does. */
  heading: 4,
  /** It is text that starts with a link, or a picture beside one, as in a list of other pages. */
  teaser: 8,
  /** Its gist has a number. */
  figures: 16,
  /** It is no text, but stands for all the small numbers on the page that do not count up as a calendar's days do. */
  table: 32,
} as const;

const NAME = BLOCK.title | BLOCK.heading;
const MAX_WORDS = 0xfff;

export const headerOf = (bits: number, words: number, shingles: number): number =>
  bits | (Math.min(words, MAX_WORDS) << 8) | (shingles << 20);

/** Reads blocks in turn: `for (const block = new BlockCursor(blocks); block.next(); )`. */
export class BlockCursor {
  bits = 0;
  words = 0;
  place = 0;
  text = 0;
  wording = 0;
  gist = 0;
  /** Where its shingles lie in the blocks. An odd shingle holds a word of the page's URL. */
  start = 0;
  end = 0;
  readonly #blocks: Blocks;

  constructor(blocks: Blocks) {
    this.#blocks = blocks;
  }

  /** What a neighbouring block is recognised by on any page: its wording, unless that is the page's own name. */
  get landmark(): number {
    return this.bits & NAME ? 1 : this.wording;
  }

  get nextLandmark(): number {
    if (this.end >= this.#blocks.length) return 0;
    return (this.#blocks[this.end] as number) & NAME ? 1 : (this.#blocks[this.end + FIELD.wording] as number);
  }

  next(): boolean {
    const blocks = this.#blocks;
    const at = this.end;
    if (at >= blocks.length) return false;
    const header = blocks[at] as number;
    this.bits = header & 0xff;
    this.words = (header >> 8) & MAX_WORDS;
    this.place = blocks[at + FIELD.place] as number;
    this.text = blocks[at + FIELD.text] as number;
    this.wording = blocks[at + FIELD.wording] as number;
    this.gist = blocks[at + FIELD.gist] as number;
    this.start = at + FIELDS;
    this.end = this.start + (header >>> 20);
    return true;
  }
}
