import { groupBy } from '../group.js';
import { isTemporary } from '../http/message.js';
import { experimentTarget } from '../learn/experiments.js';
import { type FetchRecord, isReadable, type UrlId } from '../store/fetch-record.js';
import type { UrlTable } from '../store/url-table.js';
import type { UrlKey } from '../url/key.js';
import { isMessage, looksLikeBarrier, signatureOf, titleWording } from './likeness.js';

const MAX_SECTIONS = 200;
/** Every site has many of these, so they are the last to be doubted. */
const EVERYDAY_STATUSES = [301, 308, 404, 410];

export interface Answer {
  id: UrlId;
  /** What was requested, which for an experiment is not the id's key. */
  key: UrlKey;
  record: FetchRecord;
  signature: number;
  /** True when more than its looks speaks against it, as when the URL gave another page in the last run. */
  isSurprising: boolean;
  /** The last pages that worked before it, in its own folder if there are any. */
  witnesses: Answer[];
}

/** Answers that are alike and may come from interference. */
export interface Suspects {
  /** The one that is least likely to be a true answer. */
  sample: Answer;
  all: Answer[];
  /** Pages that worked before the first of them came. */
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

  /** The last working page whose title was another than that of the newest. */
  #otherTitle?: Answer;

  constructor(urlTable: UrlTable) {
    this.#urlTable = urlTable;
  }

  get size(): number {
    return this.#answers.length;
  }

  add(id: UrlId, record: FetchRecord, isSurprising = false): void {
    const stored = this.#urlTable.key(id);
    const key = experimentTarget(stored) ?? stored;
    const section = sectionOf(key);
    const nearby = this.#workingBySection.get(section);
    const signature = signatureOf(record, this.#urlTable);
    const answer = { id, key, record, signature, isSurprising, witnesses: nearby ?? this.#working };
    this.#keep(answer);
    if (record.kind !== 'page' || key !== stored) return;
    // Without its own witnesses, so that no chain of them stays in memory.
    const witness = { ...answer, witnesses: [] };
    this.start ??= witness;
    if (this.#isOdd(answer)) return;
    const [last] = this.#working;
    if (last && titleWording(last.record) !== titleWording(record)) this.#otherTitle = last;
    this.#working = [witness, ...this.#working.slice(0, 1)];
    if (nearby || this.#workingBySection.size < MAX_SECTIONS)
      this.#workingBySection.set(section, [witness, ...(nearby ?? []).slice(0, 1)]);
  }

  /** A page that tells what `answer` shares with the rest of the site. */
  otherThan(answer: Answer): FetchRecord | undefined {
    const others = [...this.#working, this.#otherTitle, this.start].filter(
      (other) => other && other.signature !== answer.signature,
    );
    // The same page under a token or a permalink would leave it nothing of its own but a banner.
    const title = titleWording(answer.record);
    return (others.find((other) => other && titleWording(other.record) !== title) ?? others.at(-1))?.record;
  }

  /** The odd answers that call for a second look, the likeliest first. */
  suspects(): Suspects[] {
    const odd = this.#answers.filter((answer) => this.#isOdd(answer));
    const groups = groupBy(odd, ({ signature }) => signature);
    const runs: Answer[][] = [];
    for (const answer of this.#answers)
      if (answer.signature === runs.at(-1)?.[0]?.signature) runs.at(-1)?.push(answer);
      else runs.push([answer]);
    const scored = runs.flatMap((run) => {
      const all = groups.get(run[0]?.signature as number) ?? [];
      return (all.length > 0 ? this.#samplesOf(run) : []).flatMap((sample, rank) => {
        const weight = this.#weigh(sample, run.length);
        const score = weight * this.size + run.length / (rank + 1);
        return weight ? [{ sample, all, score }] : [];
      });
    });
    scored.sort((a, b) => b.score - a.score);
    const byGroup = groupBy(scored, ({ all }) => all);
    // Each group has its turn before any has a second.
    const inTurns = [...byGroup.values()].flatMap((group) => group.map((suspect, turn) => ({ ...suspect, turn })));
    return inTurns
      .filter(({ sample, turn }) => turn === 0 || sample.record.kind !== 'page')
      .sort((a, b) => a.turn - b.turn)
      .map(({ sample, all }) => ({
        sample,
        all,
        witnesses: all[0]?.witnesses.filter((witness) => !this.#isOdd(witness)) ?? [],
      }));
  }

  /** Takes the first `count` as true answers. The `confirmed` ones have come again while the site was well. */
  accept(count: number, confirmed: Answer[] = []): void {
    for (const { record, signature } of confirmed) if (record.kind === 'page') this.#usual.add(signature);
    const later = this.#answers.slice(count);
    this.#clear();
    for (const answer of later) this.#keep(answer);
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

  #keep(answer: Answer): void {
    const { key, signature } = answer;
    this.#answers.push(answer);
    if (!this.#firstKeys.has(signature)) this.#firstKeys.set(signature, key);
    else if (this.#firstKeys.get(signature) !== key) this.#repeated.add(signature);
    this.streak = this.#isOdd(answer) ? this.streak + 1 : 0;
  }

  /** The middle of a run comes first, as its ends may be true answers that happen to stand beside it. */
  #samplesOf(run: Answer[]): Answer[] {
    // An experiment's answer is meant to be odd.
    const linked = run.filter(({ id, key }) => key === this.#urlTable.key(id));
    const surprising = linked.filter(({ isSurprising }) => isSurprising);
    const likely = surprising.length > 0 ? surprising : linked;
    return [...new Set([likely[likely.length >> 1], likely[likely.length >> 2], likely.at(-1)])].filter(
      (sample) => sample !== undefined,
    );
  }

  /** How much speaks against an odd answer that came `length` times in a row. 0 is too little for a request. */
  #weigh({ record, signature, isSurprising }: Answer, length: number): number {
    const isEveryday = EVERYDAY_STATUSES.includes(record.status) || record.kind === 'unanswered';
    const isStriking = !isEveryday && (this.#repeated.has(signature) || looksLikeBarrier(record));
    const byLooks = isStriking ? 2 : Number(length > 2 || isTemporary(record.status));
    return byLooks + 2 * Number(isSurprising);
  }

  #isOdd({ key, record, signature }: Answer): boolean {
    if (record.kind === 'other' && record.status === 200) return isMessage(key, record);
    if (record.kind !== 'page') return !isReadable(record.kind);
    return !this.#usual.has(signature) && (this.#repeated.has(signature) || looksLikeBarrier(record));
  }

  #clear(): void {
    this.#answers = [];
    this.#firstKeys.clear();
    this.#repeated.clear();
    this.streak = 0;
  }
}
