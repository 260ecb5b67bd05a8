import type { GuessKind } from '../../parse/leads.js';
import type { UrlId } from '../../store/fetch-record.js';
import type { UrlKey } from '../../url/key.js';

/** How many wrong guesses a script file or a page may make, and all of its kin together. */
export const MISSES = { source: 6, kin: 24 } as const;
/** What a right guess adds to that. */
const REWARD = 3;
const GOLDEN_RATIO = 0.618034;

/** A guess that waits for its turn. */
export interface Candidate {
  key: UrlKey;
  kind: GuessKind;
  page: UrlId;
  isRepeat: boolean;
}

/** How many more wrong guesses are put up with. A guess is paid for when it is made, and paid back if it is right. */
export interface Allowance {
  credit: number;
}

/** The guesses of one kind from one script file or page. */
export class Source {
  readonly #allowances: Allowance[];
  #waiting: Candidate[] = [];
  #added: Candidate[] = [];

  constructor(shared: Allowance) {
    this.#allowances = [{ credit: MISSES.source }, shared];
  }

  get waiting(): readonly Candidate[] {
    return [...this.#waiting, ...this.#added];
  }

  get isEmpty(): boolean {
    return this.#waiting.length + this.#added.length === 0;
  }

  add(candidate: Candidate): void {
    this.#added.push(candidate);
  }

  /** The next guess, while there is credit for it. */
  next(): Candidate | undefined {
    if (this.#allowances.some(({ credit }) => credit <= 0)) return undefined;
    if (this.#waiting.length === 0) this.#waiting = spread(this.#added.splice(0)).reverse();
    return this.#waiting.pop();
  }

  charge(): void {
    for (const allowance of this.#allowances) allowance.credit--;
  }

  reward(): void {
    for (const allowance of this.#allowances) allowance.credit += REWARD;
  }
}

/** Page by page, and evenly over each page's list, so that one dead branch of a menu does not condemn the rest. */
function spread(candidates: Candidate[]): Candidate[] {
  let pages = 0;
  return candidates
    .map((candidate, index) => {
      if (candidate.page !== candidates[index - 1]?.page) pages++;
      return { candidate, place: pages + ((index * GOLDEN_RATIO) % 1) };
    })
    .sort((a, b) => a.place - b.place)
    .map(({ candidate }) => candidate);
}
