import type { Analysis } from '../analyse/analyse.js';
import type { PageLink } from '../analyse/page-links.js';
import type { Summary, Verdict } from '../analyse/record.js';
import { isAsset } from '../parse/extract/assets.js';
import { type Check, knownIds, storedChecks, storedReferences } from '../store/audit.js';
import { NONE, type UrlId } from '../store/fetch-record.js';
import type { Verification } from '../store/run.js';
import type { UrlKey } from '../url/key.js';

const MAX_PAGES_OF_ANCHORS = 2000;

/** An analysis, with the helpers that findings share. */
export class FindingContext {
  readonly analysis: Analysis;
  readonly summary: Summary;
  readonly inList: Set<UrlId>;
  /** What the site's own sitemaps name. */
  readonly inSitemap: Set<UrlId>;
  readonly #checks: Map<UrlKey, Check>;
  readonly #anchors = new Map<UrlId, Set<string> | undefined>();

  constructor(analysis: Analysis, summary: Summary) {
    this.analysis = analysis;
    this.summary = summary;
    const { store, walk } = analysis.crawled;
    const withoutToken = (id: UrlId): UrlId => walk.learner.tokens.without(id);
    this.inList = new Set(knownIds(store.db, 'in_list').map(withoutToken));
    this.inSitemap = new Set(knownIds(store.db, 'in_sitemap').map(withoutToken));
    this.#checks = storedChecks(store.db);
  }

  verdict(id: UrlId): Verdict | undefined {
    return this.analysis.verdictTable.verdict(id);
  }

  verifies(what: Verification): boolean {
    return this.summary.verified.includes(what);
  }

  /** Where a URL's redirects end. A loop ends where it starts. */
  end(id: UrlId): UrlId {
    return this.verdict(id) === 'redirect' ? this.analysis.graph.landing(id).id : id;
  }

  /** The URL at which a visitor arrives by a link. NONE for a file that the page loads. */
  destination({ id, kind }: PageLink): UrlId {
    return isAsset(kind) ? NONE : this.end(id);
  }

  /** The file or outside URL that was verified for a link, and what came of that. */
  checkOf(link: PageLink): (Check & { id: UrlId }) | undefined {
    if (!this.verifies(isAsset(link.kind) ? 'assets' : 'external')) return undefined;
    const id = isAsset(link.kind) ? link.id : this.end(link.id);
    if (!isAsset(link.kind) && this.verdict(id) !== 'external') return undefined;
    const check = this.check(id === link.id ? link.key : this.analysis.graph.key(id));
    return check && { ...check, id };
  }

  check(key: UrlKey): Check | undefined {
    return this.#checks.get(key);
  }

  /** Undefined for what is not a page. */
  anchors(page: UrlId): Set<string> | undefined {
    if (!this.#anchors.has(page)) {
      if (this.#anchors.size >= MAX_PAGES_OF_ANCHORS) this.#anchors.clear();
      const anchors = storedReferences(this.analysis.crawled.store.db, page)?.anchors;
      this.#anchors.set(page, anchors && new Set(anchors));
    }
    return this.#anchors.get(page);
  }
}
