import { PAIRS, type TextBuffer } from '../text/buffer.js';
import type { Tag } from './tag.js';

const SLOT_BITS = 15;
/** Longer tags seldom repeat. */
const MAX_TAG_LENGTH = 400;
const POOL_BYTES = 1024 * 1024;
const NUMBER_BYTES = 4;
export const GREATER_THAN = 62;

/** For each kept tag, its number and then its characters. */
const pool = new DataView(new ArrayBuffer(POOL_BYTES + NUMBER_BYTES + MAX_TAG_LENGTH * 2 + 2));
/** For each slot, the last hash that fell there, and its tag's place in the pool or 0. */
const slots = new Int32Array(2 << SLOT_BITS);

/** Whether the text buffer, from byte `first` to the `>` at byte `last`, equals what is at a place in the pool. */
function isInPool(place: number, first: number, last: number): boolean {
  const shift = place + NUMBER_BYTES - first;
  let difference = pool.getInt16(last + shift, true) ^ GREATER_THAN;
  for (let byte = first; byte < last; byte = (byte + 4) | 0)
    difference |= pool.getInt32((byte + shift) | 0, true) ^ PAIRS.getInt32(byte, true);
  return difference === 0;
}

/** What the tokenizer has made of runs of characters that end in `>`. It forgets everything when it is full. */
class TagCache {
  /** Where the run that was last looked up ends. */
  end = 0;
  /** The slot for that run if it has come before but is not kept, or else -1. */
  #vacancy = -1;
  #tags: Tag[] = [];
  #used = NUMBER_BYTES;

  /** Whether `keep` would keep it. A run that comes only once would push out others for nothing. */
  get wantsRun(): boolean {
    return this.#vacancy >= 0;
  }

  /** The tag for exactly the characters from `start` to the next `>`, if that comes before `limit`. */
  find(page: TextBuffer, start: number, limit: number): Tag | undefined {
    const length = Math.min(limit - start, MAX_TAG_LENGTH);
    const first = page.show(start, start + length) << 1;
    const stop = first + (length << 1);
    let hash = 0;
    let last = first;
    for (; last < stop; last = (last + 4) | 0) {
      const pair = PAIRS.getInt32(last, true);
      if ((pair & 0xffff) === GREATER_THAN) break;
      hash = Math.imul(((hash >>> 27) + (hash ^ pair)) | 0, 0x2c1b3c6d);
      if (pair >>> 16 === GREATER_THAN) {
        last += 2;
        break;
      }
    }
    this.end = start + ((last - first) >> 1) + 1;
    this.#vacancy = -1;
    if (last >= stop) return undefined;
    const slot = (hash >>> (32 - SLOT_BITS)) << 1;
    const place = slots[slot + 1] as number;
    if (slots[slot] !== hash) {
      slots[slot] = hash;
      slots[slot + 1] = 0;
    } else if (place !== 0 && isInPool(place, first, last)) return this.#tags[pool.getInt32(place, true)];
    else this.#vacancy = slot;
    return undefined;
  }

  /** Keeps a tag that ends at `end` as the meaning of the run that was last looked up, if that is wanted. */
  keep(page: TextBuffer, start: number, end: number, tag: Tag): void {
    if (!this.wantsRun || end !== this.end) return;
    if (this.#used >= POOL_BYTES) {
      slots.fill(0);
      this.#tags = [];
      this.#used = NUMBER_BYTES;
      return;
    }
    slots[this.#vacancy + 1] = this.#used;
    pool.setInt32(this.#used, this.#tags.push(tag) - 1, true);
    this.#used += NUMBER_BYTES;
    const first = page.show(start, this.end) * 2;
    for (let byte = first; byte < first + (this.end - start) * 2; byte += 4, this.#used += 4)
      pool.setInt32(this.#used, PAIRS.getInt32(byte, true), true);
  }
}

export const tagCache = new TagCache();
