import { BLOCK, type Blocks, FIELDS, headerOf } from './blocks.js';
import type { TextBuffer } from './buffer.js';
import { mayBeClock } from './clock.js';
import { ContentBuilder, ZONES, type Zone } from './content.js';
import { IN_CALENDAR, IN_TITLE, IN_URL, marksOf, markWord, startPage } from './known-words.js';
import { DIGITS, GAP, hashOf, LETTERS, MAX_WORDS, mix, REFERENCE, WordScanner } from './words.js';

/** These bound what a page costs to keep. Past MAX_BLOCKS, the rest of its text counts as one block. */
const MAX_BLOCKS = 1000;
const MAX_SHINGLES = { block: 250, page: 1000 };
const MAX_IMAGES = 200;
/** A page with this many small numbers out of sequence is a table of figures, and no calendar. */
const MIN_FIGURES = 4;
const FIGURES_PLACE = -1;
/** A page with more blocks that tell a time is a timetable. */
const MAX_CLOCKS = 2;

const scanner = new WordScanner();
const output = new Int32Array((MAX_BLOCKS + MAX_IMAGES + 2) * FIELDS + MAX_SHINGLES.page);

export interface TextSettings {
  /** The page's URL, in any spellings. Its words are an echo wherever the page shows them. */
  url?: string;
  /** Also gather what a later run needs to tell whether the page was edited. */
  trackContent?: boolean;
}

/** Turns a page's visible text and images into blocks. Only one may be at work at a time. */
export class PageText {
  readonly content: ContentBuilder | undefined;
  zone: Zone = ZONES.page;
  /** How many characters were shown outside links, without white space. */
  length = 0;
  readonly #page: TextBuffer;
  #used = 0;
  #blockCount = 0;
  #imageCount = 0;
  #shinglesLeft = MAX_SHINGLES.page;
  #figures = 0;
  #figureCount = 0;
  #lastFigure = 0;
  #clockCount = 0;

  // The block that is open.
  #place = 0;
  /** Where its text lies in the page. */
  #start = 0;
  #end = 0;
  readonly #smallNumbers: number[] = [];
  #isTitle = false;
  #hasLink = false;
  readonly #images: string[] = [];

  constructor(page: TextBuffer, { url = '', trackContent }: TextSettings) {
    this.#page = page;
    this.content = trackContent ? new ContentBuilder(page) : undefined;
    startPage(url);
    scanner.clear();
  }

  add(start: number, end: number): void {
    if (scanner.hash === 0) this.#start = start;
    this.#end = end;
    scanner.length = this.length;
    this.#page.feed(scanner, start, end);
    this.length = scanner.length;
    this.content?.add(start, end, this.zone);
  }

  addLinkText(start: number, end: number): void {
    scanner.addGap();
    this.#hasLink = true;
    this.content?.add(start, end, this.zone);
  }

  addTitle(start: number, end: number): void {
    this.#isTitle = true;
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
    else scanner.endWord();
    this.#place = place;
  }

  finish(): Blocks {
    this.content?.endBlock();
    this.#endBlock();
    if (this.#figureCount >= MIN_FIGURES)
      this.#write(headerOf(BLOCK.table, 0, 0), FIGURES_PLACE, this.#figures, FIGURES_PLACE, this.#figures);
    return output.slice(0, this.#used);
  }

  #endBlock(): void {
    scanner.endWord();
    if (this.#images.length > 0) this.#writeImages();
    if (scanner.count > 0) this.#writeWords();
    if (this.#smallNumbers.length > 0) this.#addSmallNumbers(this.#smallNumbers.splice(0));
    this.#isTitle = this.#hasLink = false;
    scanner.clear();
  }

  #writeWords(): void {
    const shingles = this.#used + FIELDS;
    const maxShingles = Math.min(MAX_SHINGLES.block, this.#shinglesLeft);
    let bits = this.#isTitle ? BLOCK.title | BLOCK.heading : BLOCK.heading;
    let isEmpty = true;
    let words = 0;
    let wording = 0;
    let gist = scanner.count === MAX_WORDS ? scanner.hash : 0;
    let shingleCount = 0;
    // The two words before this one, how many words have run on unbroken, and a bit for each that is an echo.
    let first = 0;
    let second = 0;
    let run = 0;
    let echoes = 0;
    for (let index = 0; index < scanner.count; index++) {
      const makeup = scanner.makeup(index);
      if (makeup === GAP) {
        if (isEmpty) bits |= BLOCK.teaser;
        run = 0;
      }
      if (makeup === GAP || makeup === REFERENCE) continue;
      isEmpty = false;
      const word = scanner.word(index);
      const marks = marksOf(word);
      if (bits & BLOCK.title) markWord(word, IN_TITLE);
      else if (!(marks & IN_TITLE)) bits &= ~BLOCK.heading;
      if (makeup !== LETTERS) {
        if (marks & IN_URL) continue;
        const isDay = makeup === DIGITS && word >= 0 && word <= 31;
        if (isDay && !(bits & (BLOCK.heading | BLOCK.teaser))) this.#smallNumbers.push(word);
        if (isDay || (makeup === DIGITS && word >= 1900 && word < 2200)) continue;
        gist = mix(gist, word);
        bits |= BLOCK.figures;
      } else if (!(marks & IN_CALENDAR)) {
        wording = (wording + word) | 0;
        echoes = ((echoes << 1) | (marks & IN_URL ? 1 : 0)) & 7;
        if (!(marks & IN_URL)) {
          gist = mix(gist, word);
          words++;
        }
        if (++run >= 3 && shingleCount < maxShingles)
          output[shingles + shingleCount++] = (mix(mix(first, second), word) & ~1) | (echoes ? 1 : 0);
        first = second;
        second = word;
      }
    }
    if (isEmpty) return;
    this.#write(headerOf(bits, words, shingleCount), this.#place, scanner.hash, wording, gist);
    this.#used += shingleCount;
    this.#shinglesLeft -= shingleCount;
    this.#blockCount++;
  }

  #addSmallNumbers(numbers: number[]): void {
    // A clock would give every empty page a table of its own.
    const mayTick = numbers.length > 1 && this.#clockCount < MAX_CLOCKS;
    if (mayTick && mayBeClock(this.#page.text.slice(this.#start, this.#end))) {
      this.#clockCount++;
      return;
    }
    for (const number of numbers) {
      if (number !== this.#lastFigure + 1 && number !== 1) {
        this.#figures = mix(this.#figures + 1, number);
        this.#figureCount++;
      }
      this.#lastFigure = number;
    }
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
