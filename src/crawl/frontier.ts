import type { UrlId } from '../store/fetch-record.js';
import { Integers } from '../store/integers.js';

/** Goes through the frontier in its order: nearest first, and then first come. */
export class FrontierCursor {
  readonly #levels: Integers[];
  readonly #positions: number[] = [];
  /** No level before this one has anything unread. */
  level = 0;

  constructor(levels: Integers[]) {
    this.#levels = levels;
  }

  next(): UrlId | undefined {
    for (; this.level < this.#levels.length; this.level++) {
      const position = this.#positions[this.level] ?? 0;
      const ids = this.#levels[this.level];
      if (ids && position < ids.length) {
        this.#positions[this.level] = position + 1;
        return ids.at(position) as UrlId;
      }
    }
    return undefined;
  }
}

/** The URLs that the walk will fetch. One that comes nearer is added again, so a cursor may meet it twice. */
export class Frontier {
  readonly #levels: Integers[] = [];
  /** The walk's own place, and that of the requests that run ahead of it. */
  readonly head = new FrontierCursor(this.#levels);
  readonly ahead = new FrontierCursor(this.#levels);

  add(id: UrlId, level: number): void {
    this.#levels[level] ??= new Integers();
    this.#levels[level].push(id);
    this.head.level = Math.min(this.head.level, level);
    this.ahead.level = Math.min(this.ahead.level, level);
  }
}
