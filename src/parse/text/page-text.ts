import { BLOCK, type Blocks, FIELDS, headerOf } from './blocks.js';
import type { TextBuffer } from './buffer.js';
import { ContentBuilder, ZONES, type Zone } from './content.js';
import { DIGITS, hashOf, LETTERS, mix, REFERENCE, type WordListener, WordScanner, WordSet } from './words.js';

/** These bound what a page costs to keep. Past MAX_BLOCKS, the rest of its text counts as one block. */
const MAX_BLOCKS = 1000;
const MAX_SHINGLES = { block: 250, page: 1000 };
const MAX_IMAGES = 200;
/** A page with this many small numbers out of sequence is a table of figures, and no calendar. */
const MIN_FIGURES = 4;
const FIGURES_PLACE = -1;

const CALENDAR_NAMES = new WordSet(
  `january february march april may june july august september october november december
  monday tuesday wednesday thursday friday saturday sunday`.replace(/(\w{3})\w*/g, '$1 $&'),
);

const shingles = new Int32Array(MAX_SHINGLES.block);
const output = new Int32Array((MAX_BLOCKS + MAX_IMAGES + 2) * FIELDS + MAX_SHINGLES.page);

export interface TextSettings {
  /** The page's URL, in any spellings. Its words are an echo wherever the page shows them. */
  url?: string;
  /** Also gather what a later run needs to tell whether the page was edited. */
  trackContent?: boolean;
}

/** Turns a page's visible text and images into blocks. Only one may be at work at a time. */
export class PageText implements WordListener {
  readonly content: ContentBuilder | undefined;
  zone: Zone = ZONES.page;
  readonly #page: TextBuffer;
  readonly #scanner = new WordScanner(this);
  readonly #urlWords: WordSet;
  readonly #titleWords = new WordSet();
  #used = 0;
  #blockCount = 0;
  #imageCount = 0;
  #shinglesLeft = MAX_SHINGLES.page;
  #figures = 0;
  #figureCount = 0;
  #lastFigure = 0;

  // The block that is open.
  #place = 0;
  #bits = 0;
  #hasLink = false;
  #isEmpty = true;
  #isHeading = true;
  #words = 0;
  #wording = 0;
  #gist = 0;
  #shingleCount = 0;
  #images: string[] = [];
  /** The two words before this one, how many words have run on unbroken, and a bit for each that is an echo. */
  #first = 0;
  #second = 0;
  #run = 0;
  #echoes = 0;

  constructor(page: TextBuffer, { url, trackContent }: TextSettings) {
    this.#page = page;
    this.#urlWords = new WordSet(url);
    this.content = trackContent ? new ContentBuilder(page, CALENDAR_NAMES) : undefined;
  }

  /** How many characters were shown outside links, without white space. */
  get length(): number {
    return this.#scanner.length;
  }

  add(start: number, end: number): void {
    this.#page.feed(this.#scanner, start, end);
    this.content?.add(start, end, this.zone);
  }

  addLinkText(start: number, end: number): void {
    this.#scanner.endWord();
    if (this.#isEmpty) this.#bits |= BLOCK.teaser;
    this.#hasLink = true;
    this.#run = 0;
    this.content?.add(start, end, this.zone);
  }

  addTitle(start: number, end: number): void {
    this.#bits |= BLOCK.title;
    this.add(start, end);
  }

  addImage(src: string, isInLink: boolean): void {
    this.#hasLink ||= isInLink;
    if (this.#imageCount++ < MAX_IMAGES) this.#images.push(src);
    this.content?.addImage(src, this.zone);
  }

  /** Ends the open block. `place` names the element that the next one stands in. */
  startBlock(place: number): void {
    this.content?.endBlock();
    if (this.#blockCount < MAX_BLOCKS) this.#endBlock();
    else this.#scanner.endWord();
    this.#place = place;
  }

  finish(): Blocks {
    this.content?.endBlock();
    this.#endBlock();
    if (this.#figureCount >= MIN_FIGURES)
      this.#write(headerOf(BLOCK.table, 0, 0), FIGURES_PLACE, this.#figures, FIGURES_PLACE, this.#figures);
    return output.slice(0, this.#used);
  }

  onWord(word: number, makeup: number): void {
    if (makeup === REFERENCE) return;
    this.#isEmpty = false;
    const isEcho = this.#urlWords.has(word);
    if (this.#bits & BLOCK.title) this.#titleWords.onWord(word);
    else if (this.#isHeading && !this.#titleWords.has(word)) this.#isHeading = false;
    if (makeup !== LETTERS) {
      if (!isEcho) this.#addNumber(word, makeup);
      return;
    }
    if (CALENDAR_NAMES.has(word)) return;
    this.#wording = (this.#wording + word) | 0;
    if (!isEcho) {
      this.#gist = mix(this.#gist, word);
      this.#words++;
    }
    this.#echoes = ((this.#echoes << 1) | (isEcho ? 1 : 0)) & 7;
    if (++this.#run >= 3 && this.#shingleCount < MAX_SHINGLES.block)
      shingles[this.#shingleCount++] = (mix(mix(this.#first, this.#second), word) & ~1) | (this.#echoes ? 1 : 0);
    this.#first = this.#second;
    this.#second = word;
  }

  #addNumber(number: number, makeup: number): void {
    const isDay = makeup === DIGITS && number >= 0 && number <= 31;
    const isYear = makeup === DIGITS && number >= 1900 && number < 2200;
    if (!isDay && !isYear) {
      this.#gist = mix(this.#gist, number);
      this.#bits |= BLOCK.figures;
    }
    if (!isDay || this.#isHeading || this.#bits & BLOCK.teaser) return;
    if (number !== this.#lastFigure + 1 && number !== 1) {
      this.#figures = mix(this.#figures + 1, number);
      this.#figureCount++;
    }
    this.#lastFigure = number;
  }

  #endBlock(): void {
    this.#scanner.endWord();
    if (this.#images.length > 0) this.#writeImages();
    if (!this.#isEmpty) {
      const count = Math.min(this.#shingleCount, this.#shinglesLeft);
      const header = headerOf(this.#bits | (this.#isHeading ? BLOCK.heading : 0), this.#words, count);
      this.#write(header, this.#place, this.#scanner.hash, this.#wording, this.#gist);
      for (let index = 0; index < count; index++) output[this.#used++] = shingles[index] as number;
      this.#shinglesLeft -= count;
      this.#blockCount++;
      this.#isEmpty = true;
      this.#isHeading = true;
      this.#words = this.#wording = this.#gist = this.#shingleCount = this.#run = this.#echoes = 0;
    }
    this.#bits = 0;
    this.#hasLink = false;
    this.#scanner.hash = 0;
  }

  #writeImages(): void {
    const header = headerOf(BLOCK.image | (this.#hasLink ? BLOCK.teaser : 0), 1, 0);
    for (const src of this.#images.splice(0)) {
      // A copy of the page at another depth reaches the same picture by another relative path.
      const path = src.replace(/^(?:https?:)?(?:\/\/[^/]*)?[./]*/, '');
      // A long number in the query is a time or a token, and does not pick the picture.
      const gist = path.includes('?') ? path.replace(/(?<=[?&].*)[\da-f.]{9,}/g, '') : path;
      this.#write(header, this.#place, hashOf(path), hashOf(path.replace(/\d+/g, '')), hashOf(gist));
    }
  }

  #write(header: number, place: number, text: number, wording: number, gist: number): void {
    let at = this.#used;
    output[at++] = header;
    output[at++] = place;
    output[at++] = text;
    output[at++] = wording;
    output[at++] = gist;
    this.#used = at;
  }
}
