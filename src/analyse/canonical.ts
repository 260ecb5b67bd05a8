import { stemOf } from '../learn/url-shape.js';
import { isReadable, NONE, type UrlId } from '../store/fetch-record.js';
import { isOnSite } from '../url/key.js';
import type { Crawled } from './crawled.js';
import { isDead } from './record.js';
import type { VerdictTable } from './verdict-table.js';

/** A canonical that this many unrelated pages share is a template's mistake. */
const MANY_PAGES = 3;

/** The page that a canonical comes to, or why it is ignored. */
export type Canonical = { original: UrlId } | { ignored: string };

/** Weighs the canonicals of a crawl. Dead URLs must have their verdicts already. */
export class Canonicals {
  readonly #crawled: Crawled;
  readonly #verdictTable: VerdictTable;
  /** For each URL, the pages that name it although they have content of their own. */
  readonly #namers = new Map<UrlId, { pages: number; titles: Set<number> }>();
  /** Each page of a series may name the one before it, and such a chain is followed only once. */
  readonly #ends = new Map<UrlId, UrlId>();

  constructor(crawled: Crawled, verdictTable: VerdictTable) {
    this.#crawled = crawled;
    this.#verdictTable = verdictTable;
    const { graph, walk } = crawled;
    for (const id of graph.where((id) => this.#named(id) !== NONE && this.#differs(id, this.#named(id)))) {
      const namers = this.#namers.get(this.#named(id)) ?? { pages: 0, titles: new Set() };
      namers.pages++;
      walk.learner.classifier.titles.addition(id, this.#named(id));
      if (namers.titles.size < MANY_PAGES) namers.titles.add(walk.learner.classifier.titles.wordings.at(id));
      this.#namers.set(this.#named(id), namers);
    }
  }

  /** Undefined when a page names no canonical but itself. */
  weigh(page: UrlId): Canonical | undefined {
    const { graph, policy } = this.#crawled;
    const named = graph.target(page);
    if (named === NONE || named === page || !policy.obeys('canonical')) return undefined;
    const ignored = (why: string): Canonical => ({
      ignored: `its canonical, ${this.#crawled.url(named)}, is ignored: ${why}`,
    });
    const first = graph.landing(named).id;
    const fault = this.#isUsable(named) ? this.#faultOf(page, first) : 'it leads to no live page';
    if (fault) return ignored(fault);
    const original = first === page ? NONE : this.#endOfChain(first);
    return original === NONE ? ignored('it leads round in a loop') : { original };
  }

  /** Follows canonicals for as long as they are obeyed. NONE stands for a loop. */
  #endOfChain(first: UrlId): UrlId {
    const passed = new Set<UrlId>();
    let end: UrlId | undefined;
    for (let id = first; end === undefined; id = this.#named(id)) {
      const isLast = this.#named(id) === NONE || this.#faultOf(id, this.#named(id)) !== undefined;
      end = isLast ? id : passed.has(id) ? NONE : this.#ends.get(id);
      passed.add(id);
    }
    for (const id of passed) this.#ends.set(id, end);
    return end;
  }

  /** Where a page's canonical lands, if that is another URL. */
  #named(page: UrlId): UrlId {
    const { graph } = this.#crawled;
    if (!isReadable(graph.kind(page)) || graph.target(page) === NONE) return NONE;
    const { id } = graph.landing(graph.target(page));
    return id === page ? NONE : id;
  }

  #isUsable(id: UrlId): boolean {
    const verdict = this.#verdictTable.verdict(id);
    return !isDead(verdict) && verdict !== 'not-a-page';
  }

  #differs(page: UrlId, target: UrlId): boolean {
    const { roles, titles, unsettled } = this.#crawled.walk.learner.classifier;
    const hasProse = unsettled.at(page) === 0;
    return (
      isOnSite(this.#crawled.graph.key(target)) &&
      roles.of(page) === 'content' &&
      (hasProse || !titles.areSame(page, target))
    );
  }

  #faultOf(page: UrlId, target: UrlId): string | undefined {
    const { graph, walk } = this.#crawled;
    if (!this.#isUsable(target)) return 'it leads to no live page';
    if (!this.#differs(page, target)) return undefined;
    const namers = this.#namers.get(target);
    if (!this.#isHome(target) || this.#isHome(page))
      return (namers?.titles.size ?? 0) >= MANY_PAGES ? 'many unrelated pages name it' : undefined;
    // A title that is the home page's, perhaps with a label that other variants have too, is one of its variants.
    const addition = walk.learner.classifier.titles.addition(page, target);
    const isVariant =
      addition === 'label' || (addition === 'nothing' && stemOf(graph.key(page)) === stemOf(graph.key(target)));
    return isVariant && (namers?.pages ?? 0) < MANY_PAGES ? undefined : 'it sends different content to the home page';
  }

  /** The home page is the root or the typed folder, under any index file, or where those land. */
  #isHome(id: UrlId): boolean {
    const { graph, policy, siteUrls } = this.#crawled;
    const key = graph.key(id);
    return ['/', policy.folder].some((root) => {
      const rootId = graph.urlTable.find(siteUrls.ofText(root));
      return (
        (!key.includes('?') && stemOf(key) === stemOf(root)) ||
        (rootId !== undefined && graph.landing(rootId).id === id)
      );
    });
  }
}
