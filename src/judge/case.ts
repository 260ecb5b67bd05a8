import { groupBy } from '../group.js';
import { viewPattern } from '../rules/views.js';
import { type Id, isReadable } from '../store/answer.js';
import { isOnSite } from '../url/address.js';
import { NONE } from './facts.js';
import type { Judgement } from './judgement.js';
import type { Verdict } from './record.js';

/** With no more than this listed, anything that was left out may be the reason. */
export const LITTLE = 2;
/** Otherwise a cause is named when it removed this many URLs, and this share of what it would have left. */
export const MUCH = { urls: 3, share: 1 / 3 };

/** The judgement, as a diagnosis looks at it. */
export class Case {
  readonly judgement: Judgement;
  readonly little: boolean;
  /** The pages that were read. */
  readonly pages: Int32Array;
  readonly #byVerdict: Map<Verdict | undefined, Id[]>;

  constructor(judgement: Judgement) {
    const { reach, rulings, listed } = judgement;
    this.judgement = judgement;
    this.little = listed.length <= LITTLE;
    this.pages = reach.where((id) => !reach.orphan[id] && isReadable(reach.kind(id)));
    const leftOut = reach.where((id) => !reach.orphan[id] && rulings.verdict(id) !== 'listed');
    this.#byVerdict = groupBy(leftOut, (id) => rulings.verdict(id));
  }

  with(verdict: Verdict): Id[] {
    return this.#byVerdict.get(verdict) ?? [];
  }

  /** The same, less what are only other views of a page, such as its history. */
  pagesWith(verdict: Verdict): Id[] {
    const { facts, reach } = this.judgement;
    const isView = (id: Id): boolean =>
      viewPattern(facts.address(reach.referrer[id] as Id), facts.address(id)) !== undefined;
    return this.with(verdict).filter((id) => this.little || reach.referrer[id] === NONE || !isView(id));
  }

  matters(ids: readonly Id[]): boolean {
    const { length } = ids;
    return this.little
      ? length > 0
      : length >= MUCH.urls && length >= (length + this.judgement.listed.length) * MUCH.share;
  }

  /** The largest group of URLs with one key, and that key. */
  commonest(ids: readonly Id[], keyOf: (id: Id) => string = (id) => this.judgement.rulings.detail(id)): [Id[], string] {
    return [...groupBy(ids, keyOf)].reduce<[Id[], string]>(
      (best, [key, group]) => (group.length > best[0].length ? [group, key] : best),
      [[], ''],
    );
  }

  /** Of the URLs that `targetOf` sends off the site, those that go to the commonest origin. */
  leaving(ids: readonly Id[], targetOf: (id: Id) => Id): [Id[], string] {
    const { facts } = this.judgement;
    const away = ids.filter((id) => !isOnSite(facts.address(targetOf(id))));
    return this.commonest(away, (id) => /^\w+:\/\/[^/]*/.exec(facts.url(targetOf(id)))?.[0] ?? '');
  }
}
