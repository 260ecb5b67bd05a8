import { type Content, differenceOf } from '../page/content.js';
import type { Address } from '../url/address.js';
import type { Answerer } from './answerer.js';

/**
 * Tells a counter from an edit. When only the numbers in a block have changed since the last run, the page
 * is asked for once more: an edit stays, and a counter or a token moves again. Each wording is tried once.
 */
export class CounterWatch {
  readonly #answerer: Answerer;
  readonly #counters: number[];
  readonly #tried: Set<number>;

  /** What is found is added to `counters`. */
  constructor(answerer: Answerer, counters: number[]) {
    this.#answerer = answerer;
    this.#counters = counters;
    this.#tried = new Set(counters);
  }

  async inspect(address: Address, before: Content, after: Content): Promise<void> {
    if (before.length === after.length && before.every((hash, index) => hash === after[index])) return;
    const suspects = [...differenceOf(before, after).renumbered].filter((wording) => !this.#tried.has(wording));
    if (suspects.length === 0) return;
    for (const wording of suspects) this.#tried.add(wording);
    const again = (await this.#answerer.peek(address))?.content;
    const moved = again && differenceOf(after, again).renumbered;
    for (const wording of suspects) if (moved?.has(wording)) this.#counters.push(wording);
  }
}
