import { groupBy } from '../group.js';
import { experimentTarget } from '../learn/experiments.js';
import { type FetchRecord, isReadable, type UrlId } from '../store/fetch-record.js';
import type { UrlTable } from '../store/url-table.js';
import type { UrlKey } from '../url/key.js';
import { looksLikeBarrier, signatureOf } from './likeness.js';

const MAX_SECTIONS = 200;
/** Every site has many of these, so they are the last to be doubted. */
const EVERYDAY_STATUSES = [301, 308, 404, 410];

export interface Answer {
  id: UrlId;
  /** What was requested, which for an experiment is not the id's key. */
  key: UrlKey;
  record: FetchRecord;
  signature: number;
  /** The last pages that worked before it, in its own folder if there are any. */
  witnesses: Answer[];
}

const sectionOf = (key: UrlKey): string => /^\/[^/?]*\//.exec(key)?.[0] ?? '/';

/** The answers since the last good health check, in the order in which they came. */
export class RecentAnswers {
  /** The first page that was answered. */
  start?: Answer;
  /** How many in a row were no page of their own. */
  streak = 0;
  readonly #urlTable: UrlTable;
  #answers: Answer[] = [];
  /** The first URL that gave each signature, and the signatures that another URL gave too. */
  readonly #firstKeys = new Map<number, UrlKey>();
  readonly #repeated = new Set<number>();
  /** The signatures of pages that repeat on a healthy site too. */
  readonly #usual = new Set<number>();
  readonly #workingBySection = new Map<string, Answer[]>();
  #working: Answer[] = [];

  constructor(urlTable: UrlTable) {
    this.#urlTable = urlTable;
  }

  get size(): number {
    return this.#answers.length;
  }

  add(id: UrlId, record: FetchRecord): void {
    const stored = this.#urlTable.key(id);
    const key = experimentTarget(stored) ?? stored;
    const section = sectionOf(key);
    const nearby = this.#workingBySection.get(section);
    const signature = signatureOf(record, this.#urlTable);
    const answer = { id, key, record, signature, witnesses: nearby ?? this.#working };
    this.#answers.push(answer);
    if (!this.#firstKeys.has(signature)) this.#firstKeys.set(signature, key);
    else if (this.#firstKeys.get(signature) !== key) this.#repeated.add(signature);
    const isOdd = this.#isOdd(answer);
    this.streak = isOdd ? this.streak + 1 : 0;
    if (record.kind !== 'page' || key !== stored) return;
    // Without its own witnesses, so that no chain of them stays in memory.
    const witness = { ...answer, witnesses: [] };
    this.start ??= witness;
    if (isOdd) return;
    this.#working = [witness, ...this.#working.slice(0, 1)];
    if (nearby || this.#workingBySection.size < MAX_SECTIONS)
      this.#workingBySection.set(section, [witness, ...(nearby ?? []).slice(0, 1)]);
  }

  /** A page that tells what `answer` shares with the rest of the site. */
  otherThan(answer: Answer): FetchRecord | undefined {
    return [...this.#working, this.start].find((other) => other && other.signature !== answer.signature)?.record;
  }

  /** The answer that is likeliest to come from interference, with pages that worked before its kind began to come. */
  suspect(): Answer | undefined {
    const odd = this.#answers.filter((answer) => this.#isOdd(answer));
    const groups = groupBy(odd, ({ signature }) => signature);
    let [best, bestScore, runStart]: [Answer | undefined, number, number] = [undefined, 0, 0];
    for (const [index, { record, signature }] of this.#answers.entries()) {
      if (signature !== this.#answers[runStart]?.signature) runStart = index;
      const length = index - runStart + 1;
      const isEveryday = EVERYDAY_STATUSES.includes(record.status) || record.kind === 'unanswered';
      const isDoubted = isEveryday ? length > 2 : this.#repeated.has(signature) || looksLikeBarrier(record);
      const score = isDoubted && groups.has(signature) ? length + (isEveryday ? 0 : this.size) : 0;
      // The middle of a run is the least likely to be a true answer that happens to stand beside it.
      if (score > bestScore) [best, bestScore] = [this.#answers[(runStart + index) >> 1], score];
    }
    const witnesses = (best && groups.get(best.signature)?.[0]?.witnesses) ?? [];
    return best && { ...best, witnesses: witnesses.filter((witness) => !this.#isOdd(witness)) };
  }

  /** Takes all as true answers. `confirmed` has come again while the site was well. */
  accept(confirmed?: Answer): void {
    if (confirmed?.record.kind === 'page') this.#usual.add(confirmed.signature);
    this.#clear();
  }

  /** Returns those that may have come from the interference that gave `sample`. */
  reject(sample: FetchRecord): UrlId[] {
    const signature = signatureOf(sample, this.#urlTable);
    // A wall that looks different at each URL may have begun anywhere.
    const isRecognisable = sample.kind !== 'page' || this.#firstKeys.has(signature);
    const isSpoilt = (answer: Answer): boolean =>
      !isRecognisable || answer.signature === signature || this.#isOdd(answer);
    const spoilt = this.#answers.filter((answer) => answer.id !== this.start?.id && isSpoilt(answer));
    this.#working = [];
    this.#workingBySection.clear();
    this.#usual.delete(signature);
    this.#clear();
    return spoilt.map(({ id }) => id);
  }

  #isOdd({ record, signature }: Answer): boolean {
    if (record.kind !== 'page') return !isReadable(record.kind) && (record.kind !== 'other' || record.status !== 200);
    return !this.#usual.has(signature) && (this.#repeated.has(signature) || looksLikeBarrier(record));
  }

  #clear(): void {
    this.#answers = [];
    this.#firstKeys.clear();
    this.#repeated.clear();
    this.streak = 0;
  }
}
