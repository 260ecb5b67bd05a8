import { BLOCK, BlockCursor, type Blocks } from '../parse/text/blocks.js';
import { mix } from '../parse/text/words.js';

const [BEFORE, AFTER] = [0x2545f491, 0x4f6cdd1d];

const textsOf = (blocks: Blocks, field: 'text' | 'gist' | 'wording'): Set<number> => {
  const texts = new Set<number>();
  for (const block = new BlockCursor(blocks); block.next(); ) texts.add(block[field]);
  return texts;
};

const placeOf = (block: BlockCursor): number => mix(block.place, block.bits & BLOCK.image);

/** The parts of a site's pages that change by themselves: counters, clocks, banners, quotations and shuffled links. */
export class Noise {
  /** How many of a page's links differ from one request to the next. */
  links = 0;
  /** A counter is known by its wording. Anything else is known by its element and the block before or after it. */
  readonly #wordings = new Set<number>();
  readonly #places = new Set<number>();

  /** Learns from two versions of one page, and returns whether anything was news. `by` is what must differ. */
  learn(first: Blocks, second: Blocks, by: 'text' | 'gist' = 'text'): boolean {
    const known = this.#wordings.size + this.#places.size;
    const [texts, wordings] = [textsOf(second, by), textsOf(second, 'wording')];
    let previous = 0;
    for (const block = new BlockCursor(first); block.next(); previous = block.landmark) {
      if (texts.has(block[by]) || block.bits & BLOCK.title) continue;
      if (block.wording !== 0 && wordings.has(block.wording)) this.#wordings.add(block.wording);
      else
        this.#places.add(mix(placeOf(block), previous ^ BEFORE)).add(mix(placeOf(block), block.nextLandmark ^ AFTER));
    }
    return this.#wordings.size + this.#places.size > known;
  }

  /** A page's blocks without its noise. */
  removeFrom(blocks: Blocks): Blocks {
    if (this.#wordings.size + this.#places.size === 0) return blocks;
    const kept = new Int32Array(blocks.length);
    let [length, start, previous] = [0, 0, 0];
    for (const block = new BlockCursor(blocks); block.next(); [start, previous] = [block.end, block.landmark]) {
      const isNoise =
        this.#wordings.has(block.wording) ||
        this.#places.has(mix(placeOf(block), previous ^ BEFORE)) ||
        this.#places.has(mix(placeOf(block), block.nextLandmark ^ AFTER));
      if (isNoise && !(block.bits & BLOCK.title)) continue;
      kept.set(blocks.subarray(start, block.end), length);
      length += block.end - start;
    }
    return kept.subarray(0, length);
  }

  /** Whether two pages say the same, once their noise and the echoes of their URLs are set aside. */
  areAlike(first: Blocks, second: Blocks): boolean {
    if (this.#match(this.removeFrom(first), this.removeFrom(second))) return true;
    return this.#wordings.size > 0 && this.#match(first, second);
  }

  #match(first: Blocks, second: Blocks): boolean {
    const [a, b] = [new BlockCursor(first), new BlockCursor(second)];
    for (;;) {
      const [hasA, hasB] = [a.next(), b.next()];
      if (!hasA || !hasB) return hasA === hasB;
      // A reference number beside an echo of the URL has another wording on every page.
      const isReference = this.#wordings.has(a.wording) && a.words === b.words && a.bits === b.bits;
      if (a.text !== b.text && a.gist !== b.gist && !isReference) return false;
    }
  }
}
