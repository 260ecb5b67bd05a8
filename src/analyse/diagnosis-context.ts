import { groupBy } from '../group.js';
import { namesSamePage } from '../learn/url-shape.js';
import { isReadable, NONE, type UrlId } from '../store/fetch-record.js';
import type { UrlIds } from '../store/link-graph.js';
import { isOnSite } from '../url/key.js';
import type { Analysis } from './analyse.js';
import type { Verdict } from './record.js';

/** With no more than this listed, anything that was left out may be the reason. */
export const LITTLE = 2;
/** Otherwise a cause is named when it removed this many URLs, and this share of what it would have left. */
const MUCH = { urls: 3, share: 1 / 3 };

/** An analysis, with the helpers that diagnoses share. */
export class DiagnosisContext {
  readonly analysis: Analysis;
  readonly little: boolean;
  /** The pages that were read. */
  readonly pages: UrlIds;
  readonly #byVerdict: Map<Verdict | undefined, UrlId[]>;

  constructor(analysis: Analysis) {
    const { crawled, graph, verdictTable, listed } = analysis;
    this.analysis = analysis;
    this.little = listed.length <= LITTLE;
    this.pages = graph.where((id) => !graph.isOrphan(id) && isReadable(graph.kind(id)));
    const isLinked = (id: UrlId): boolean => !graph.isOrphan(id) && !crawled.walk.guesses.unlinked.has(id);
    const leftOut = graph.where((id) => isLinked(id) && verdictTable.verdict(id) !== 'listed');
    this.#byVerdict = groupBy(leftOut, (id) => verdictTable.verdict(id));
  }

  with(verdict: Verdict): UrlId[] {
    return this.#byVerdict.get(verdict) ?? [];
  }

  /** The same, less what are only other views of a page, such as its history. */
  pagesWith(verdict: Verdict): UrlId[] {
    const { graph } = this.analysis;
    const isView = (id: UrlId): boolean =>
      graph.depth(id) > 1 && namesSamePage(graph.key(id), graph.key(graph.referrer(id)));
    return this.with(verdict).filter((id) => this.little || graph.referrer(id) === NONE || !isView(id));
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
    const { crawled, graph } = this.analysis;
    const away = ids.filter((id) => !isOnSite(graph.key(targetOf(id))));
    return this.commonest(away, (id) => /^\w+:\/\/[^/]*/.exec(crawled.url(targetOf(id)))?.[0] ?? '');
  }
}
