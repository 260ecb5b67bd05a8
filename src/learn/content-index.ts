import { BLOCK, BlockCursor, type Blocks } from '../parse/text/blocks.js';
import { mix } from '../parse/text/words.js';
import { NONE, type UrlId } from '../store/fetch-record.js';
import { Integers } from '../store/integers.js';

/** At this size the table stops growing and forgets old text, which can only make a copy look new. */
const MAX_SLOTS = 1 << 22;
const MAX_PROBES = 8;
/** A block with this many new words is prose. A shorter one is a detail. */
const PROSE_WORDS = 6;
/** Up to this many pictures are what a page is about. More, beside links, are thumbnails of other pages. */
const MAX_OWN_PICTURES = 2;

/** An entry is its owner's id plus one, and then these bits. */
const OWNER_SHIFT = 3;
const TEASER = 4;
const USES = 3;
/** Text that this many other pages show too belongs to the site's design. */
const COMMON_USES = 2;

/** Whose text a page shows. Amounts are in words. */
export interface Ownership {
  prose: number;
  /** Prose that follows a link, and so may only describe another page. */
  teasers: number;
  details: number;
  /** How many of the details are numbers that are neither a date nor part of the URL. */
  figures: number;
  /** Words in blocks that are another page's in part, or with some words changed. */
  edits: number;
  /** How many runs of words in those blocks are new. */
  changes: number;
  /** Whether it has a table of small numbers that no other page has. */
  hasTable: boolean;
  /** How many pictures it has of its own. They count as prose too. */
  pictures: number;
  /** `own` says what no other title does, beyond echoing the URL. `first` was the first of many titles that are alike. */
  title: 'own' | 'first' | 'other';
  /** The page that owns its exact title, the one that it borrows most from, and one with all the same blocks. */
  titleOwner: UrlId;
  lender: UrlId;
  twin: UrlId;
  borrowed: number;
  /** Whether it shows any text of the page that owns its title. */
  sharesText: boolean;
}

export const NOTHING: Readonly<Ownership> = {
  prose: 0,
  teasers: 0,
  details: 0,
  figures: 0,
  edits: 0,
  changes: 0,
  hasTable: false,
  pictures: 0,
  title: 'other',
  titleOwner: NONE,
  lender: NONE,
  twin: NONE,
  borrowed: 0,
  sharesText: false,
};

/** Says whether a later page has a better claim to some text than its owner has. */
export type Outranks = (page: UrlId, owner: UrlId) => boolean;

/** All of a page's blocks together. One hash alone would confuse some pages of a large site. */
interface Summary {
  signature: number;
  check: number;
}

function summaryOf(blocks: Blocks): Summary {
  const summary = { signature: 1, check: 1 };
  // Sums, so that rows in another order make no other page.
  for (const block = new BlockCursor(blocks); block.next(); ) {
    summary.signature = (summary.signature + Math.imul(block.text, block.text | 1)) | 0;
    summary.check = (summary.check + mix(block.text, 1)) | 0;
  }
  return summary;
}

/** Gives each block of text, and each run of words, to one page: the first to show it, unless a plainer one does too. */
export class ContentIndex {
  /** How many words each page has whose blocks were added, its own or not. */
  readonly wordCounts = new Integers();
  readonly #checks = new Integers();
  readonly #outranks: Outranks;
  readonly #onLoss: (owner: UrlId) => void;
  /** Open addressing: a hash and an entry for each slot. */
  #slots = new Int32Array(1 << 12);
  #size = 0;

  constructor(outranks: Outranks, onLoss: (owner: UrlId) => void) {
    this.#outranks = outranks;
    this.#onLoss = onLoss;
  }

  /** Returns the page that has all the same blocks, if another has the better claim to them. */
  addWhole(page: UrlId, blocks: Blocks): UrlId {
    const summary = summaryOf(blocks);
    this.#checks.set(page, summary.check);
    this.#claim(summary.signature, page, 0, this.#outranks);
    return this.#twinOf(page, summary);
  }

  addBlocks(page: UrlId, blocks: Blocks, outranks = this.#outranks): void {
    let words = 0;
    for (const block = new BlockCursor(blocks); block.next(); ) {
      words += block.words;
      const teaser = block.bits & BLOCK.teaser ? TEASER : 0;
      if (!this.#claim(block.text, page, teaser, outranks)) continue;
      if (block.gist !== 0) this.#claim(block.gist, page, teaser, outranks);
      for (let at = block.start; at < block.end; at++) this.#claim((blocks[at] as number) | 1, page, teaser, outranks);
    }
    this.wordCounts.set(page, words);
  }

  /** Counts a page among those that show other pages' blocks, where `counts` says that it is no mere copy of them. */
  countUses(page: UrlId, blocks: Blocks, counts: (owner: UrlId, isProse: boolean) => boolean): void {
    for (const block = new BlockCursor(blocks); block.next(); ) {
      const owner = this.#otherOwner(block.text, page) ?? this.#otherOwner(block.gist, page);
      if (owner === undefined || !counts(owner, block.words >= PROSE_WORDS)) continue;
      this.#countUse(block.text, page);
      if (block.gist !== 0) this.#countUse(block.gist, page);
    }
  }

  /** With `isQuick`, it stops at the first prose under an own title, which is all that most pages need. */
  ownership(page: UrlId, blocks: Blocks, isQuick: boolean): Ownership {
    const result = { ...NOTHING };
    const loans = new Map<UrlId, number>();
    const lend = (owner: UrlId, words: number): void => void loans.set(owner, (loans.get(owner) ?? 0) + words);
    const pictures = { all: 0, own: 0, unlinked: 0 };
    for (
      const block = new BlockCursor(blocks);
      block.next() && !(isQuick && result.prose > 0 && result.titleOwner === NONE && result.title === 'own');
    ) {
      const owner = this.#otherOwner(block.text, page) ?? this.#otherOwner(block.gist, page);
      const isCommon = this.#isCommon(block.text) || this.#isCommon(block.gist);
      if (owner === result.titleOwner && !(block.bits & (BLOCK.title | BLOCK.heading))) result.sharesText = true;
      if (block.bits & BLOCK.title) {
        result.titleOwner = this.#otherOwner(block.text, page) ?? NONE;
        if (owner === undefined && block.gist !== 0) result.title = isCommon ? 'first' : 'own';
      } else if (block.bits & BLOCK.table) result.hasTable = owner === undefined;
      else if (
        block.bits & BLOCK.heading ||
        (isCommon && (owner !== undefined || block.words < PROSE_WORDS || result.titleOwner !== NONE))
      )
        continue;
      else if (block.bits & BLOCK.image) {
        pictures.all++;
        if (owner !== undefined) lend(owner, 1);
        else pictures[block.bits & BLOCK.teaser ? 'own' : 'unlinked']++;
      } else if (owner !== undefined) lend(owner, block.words);
      else if (block.gist !== 0) this.#weighNewBlock(page, blocks, block, result, lend);
    }
    const ownPictures = pictures.unlinked + (pictures.all <= MAX_OWN_PICTURES ? pictures.own : 0);
    result.prose += ownPictures * PROSE_WORDS;
    let [lender, borrowed] = [NONE, 0];
    for (const [owner, words] of loans) if (words > borrowed) [lender, borrowed] = [owner, words];
    const twin = result.prose > 0 ? NONE : this.#twinOf(page, summaryOf(blocks));
    return { ...result, pictures: ownPictures, lender, borrowed, twin };
  }

  /** A block that no other page has may still be an excerpt or an edit of one that another page has. */
  #weighNewBlock(
    page: UrlId,
    blocks: Blocks,
    block: BlockCursor,
    own: Pick<Ownership, 'prose' | 'details' | 'teasers' | 'figures' | 'edits' | 'changes'>,
    lend: (owner: UrlId, words: number) => void,
  ): void {
    const owners = new Map<UrlId, number>();
    let [fresh, known, most, lender] = [0, 0, 0, NONE];
    for (let at = block.start; at < block.end; at++) {
      const shingle = blocks[at] as number;
      const owner = this.#otherOwner(shingle | 1, page);
      if (owner === undefined) fresh += 1 - (shingle & 1);
      else {
        const count = (owners.get(owner) ?? 0) + 1;
        owners.set(owner, count);
        if (count > most) [most, lender] = [count, owner];
        known++;
      }
    }
    const isTeaser = (block.bits & BLOCK.teaser) !== 0;
    const isRenumbered = fresh === 0 && (block.bits & BLOCK.figures) !== 0;
    const isBorrowed = known > 1 && (known >= fresh || most * 3 >= fresh) && !isRenumbered;
    if (isBorrowed) {
      lend(lender, most + 2);
      if (!isTeaser) own.edits += block.words;
      if (!isTeaser) own.changes += fresh;
    } else if (block.words >= PROSE_WORDS && (fresh > 1 || (block.start === block.end && !isTeaser)))
      own[isTeaser ? 'teasers' : 'prose'] += block.words;
    else if (!isTeaser) {
      own.details += Math.max(1, Math.min(block.words, fresh + 2));
      if (block.bits & BLOCK.figures) own.figures++;
    }
  }

  #twinOf(page: UrlId, { signature, check }: Summary): UrlId {
    const owner = this.#otherOwner(signature, page);
    return owner !== undefined && this.#checks.at(owner) === check ? owner : NONE;
  }

  #countUse(hash: number, page: UrlId): void {
    const slot = this.#slotOf(hash);
    const entry = this.#slots[slot + 1] as number;
    if (this.#slots[slot] === hash && ownerOf(entry) !== page && (entry & USES) < USES)
      this.#slots[slot + 1] = entry + 1;
  }

  #isCommon(hash: number): boolean {
    return hash !== 0 && (this.#entry(hash) & USES) >= COMMON_USES;
  }

  #otherOwner(hash: number, page: UrlId): UrlId | undefined {
    const owner = hash === 0 ? NONE : ownerOf(this.#entry(hash));
    return owner === NONE || owner === page ? undefined : owner;
  }

  #entry(hash: number): number {
    const slot = this.#slotOf(hash);
    return this.#slots[slot] === hash ? (this.#slots[slot + 1] as number) : 0;
  }

  /** Returns whether the page has come to own it. Text beside a link yields to the same text standing alone. */
  #claim(hash: number, page: UrlId, teaser: number, outranks: Outranks): boolean {
    const slot = this.#slotOf(hash);
    const entry = this.#slots[slot] === hash ? (this.#slots[slot + 1] as number) : 0;
    if (entry !== 0) {
      const owner = ownerOf(entry);
      const isStronger = teaser < (entry & TEASER) && !outranks(owner, page);
      if (owner === page || !(isStronger || (teaser <= (entry & TEASER) && outranks(page, owner)))) return false;
      this.#onLoss(owner);
    }
    this.#slots[slot] = hash;
    this.#slots[slot + 1] = ((page + 1) << OWNER_SHIFT) | teaser | (entry & USES);
    if (entry === 0 && ++this.#size * 4 > this.#slots.length && this.#slots.length < MAX_SLOTS * 2) this.#grow();
    return true;
  }

  /** The slot that has the hash, or else one to put it in. */
  #slotOf(hash: number): number {
    const slots = this.#slots;
    const mask = slots.length - 1;
    const first = (Math.imul(hash, 0x9e3779b1) >>> 7) << 1;
    const probes = slots.length < MAX_SLOTS * 2 ? slots.length : MAX_PROBES;
    for (let probe = 0; probe < probes; probe++) {
      const slot = (first + probe * 2) & mask;
      if (slots[slot + 1] === 0 || slots[slot] === hash) return slot;
    }
    return first & mask;
  }

  #grow(): void {
    const old = this.#slots;
    this.#slots = new Int32Array(Math.min(old.length * 4, MAX_SLOTS * 2));
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      const slot = this.#slotOf(old[from] as number);
      this.#slots[slot] = old[from] as number;
      this.#slots[slot + 1] = old[from + 1] as number;
    }
  }
}

const ownerOf = (entry: number): UrlId => ((entry >>> OWNER_SHIFT) - 1) as UrlId;
