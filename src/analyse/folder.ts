import { FolderPages } from '../crawl/folder/pages.js';
import { FLAG } from '../parse/facts.js';
import type { UrlId } from '../store/fetch-record.js';
import type { BuildFolder } from '../store/run.js';
import type { Crawled } from './crawled.js';
import type { Decision } from './verdict-table.js';

/** What only a build folder shows: which URLs are one file, and which files are not meant to be found. */
export class FolderVerdicts {
  readonly #crawled: Crawled;
  readonly #pages: FolderPages;
  /** For each URL of a file that has several, the one that stands for them. */
  readonly #chosen = new Map<UrlId, UrlId>();

  constructor(crawled: Crawled, folder: BuildFolder) {
    const { graph, policy, run } = crawled;
    this.#crawled = crawled;
    this.#pages = new FolderPages(folder, run.names.folder);
    const first = (test: (id: UrlId) => boolean, a: UrlId, b: UrlId): number => Number(test(b)) - Number(test(a));
    const byPreference = (a: UrlId, b: UrlId): number =>
      first((id) => graph.target(id) === id, a, b) ||
      first((id) => policy.isSeed(graph.key(id)), a, b) ||
      first((id) => !graph.isOrphan(id), a, b) ||
      graph.inlinks.at(b) - graph.inlinks.at(a) ||
      graph.key(a).length - graph.key(b).length;
    // A query is only kept where it may select content.
    const isPlainPage = (id: UrlId): boolean => graph.kind(id) === 'page' && !graph.key(id).includes('?');
    for (const ids of this.#pages.spellings(graph, isPlainPage).values())
      if (ids.length > 1) for (const id of ids.sort(byPreference)) this.#chosen.set(id, ids[0] as UrlId);
  }

  /** Why a page is left out, if the folder shows a reason. */
  of(id: UrlId): Decision | undefined {
    const { graph } = this.#crawled;
    const chosen = this.#chosen.get(id) ?? id;
    if (chosen !== id) return ['duplicate', `it is the same file as ${this.#crawled.url(chosen)}`, chosen];
    const purpose = this.#pages.purposeOf(this.#pages.nameAt(graph.key(id)) ?? '', !graph.isOrphan(id));
    if (purpose) return ['not-a-page', purpose];
    const isPiece = graph.isOrphan(id) && graph.hasFlag(id, FLAG.fragment);
    return isPiece ? ['not-a-page', 'it is only a piece of a page, and no link leads to it'] : undefined;
  }

  /** Whether a URL was chosen to stand for another. */
  standsFor(id: UrlId, other: UrlId | undefined): boolean {
    return other !== undefined && this.#chosen.get(other) === id;
  }
}
