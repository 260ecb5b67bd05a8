import { groupBy } from '../group.js';
import { viewPattern } from '../rules/views.js';
import { isReadable, type UrlId } from '../store/fetch-record.js';
import { isOnSite } from '../url/key.js';
import { NONE } from './facts.js';
import type { Analysis } from './judgement.js';
import type { Verdict } from './record.js';

/** With no more than this listed, anything that was left out may be the reason. */
export const LITTLE = 2;
/** Otherwise a cause is named when it removed this many URLs, and this share of what it would have left. */
export const MUCH = { urls: 3, share: 1 / 3 };

/** The judgement, as a diagnosis looks at it. */
export class Case {
  readonly analysis: Analysis;
  readonly little: boolean;
  /** The pages that were read. */
  readonly pages: Int32Array;
  readonly #byVerdict: Map<Verdict | undefined, UrlId[]>;

  constructor(analysis: Analysis) {
    const { reach, verdictTable, listed } = analysis;
    this.analysis = analysis;
    this.little = listed.length <= LITTLE;
    this.pages = reach.where((id) => !reach.orphan[id] && isReadable(reach.kind(id)));
    const leftOut = reach.where((id) => !reach.orphan[id] && verdictTable.verdict(id) !== 'listed');
    this.#byVerdict = groupBy(leftOut, (id) => verdictTable.verdict(id));
  }

  with(verdict: Verdict): UrlId[] {
    return this.#byVerdict.get(verdict) ?? [];
  }

  /** The same, less what are only other views of a page, such as its history. */
  pagesWith(verdict: Verdict): UrlId[] {
    const { facts, reach } = this.analysis;
    const isView = (id: UrlId): boolean =>
      viewPattern(facts.key(reach.referrer[id] as UrlId), facts.key(id)) !== undefined;
    return this.with(verdict).filter((id) => this.little || reach.referrer[id] === NONE || !isView(id));
  }

  matters(ids: readonly UrlId[]): boolean {
    const { length } = ids;
    return this.little
      ? length > 0
      : length >= MUCH.urls && length >= (length + this.analysis.listed.length) * MUCH.share;
  }

  /** The largest group of URLs with one key, and that key. */
  commonest(
    ids: readonly UrlId[],
    keyOf: (id: UrlId) => string = (id) => this.analysis.verdictTable.detail(id),
  ): [UrlId[], string] {
    return [...groupBy(ids, keyOf)].reduce<[UrlId[], string]>(
      (best, [key, group]) => (group.length > best[0].length ? [group, key] : best),
      [[], ''],
    );
  }

  /** Of the URLs that `targetOf` sends off the site, those that go to the commonest origin. */
  leaving(ids: readonly UrlId[], targetOf: (id: UrlId) => UrlId): [UrlId[], string] {
    const { facts } = this.analysis;
    const away = ids.filter((id) => !isOnSite(facts.key(targetOf(id))));
    return this.commonest(away, (id) => /^\w+:\/\/[^/]*/.exec(facts.url(targetOf(id)))?.[0] ?? '');
  }
}
