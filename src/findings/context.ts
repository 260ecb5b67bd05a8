import type { Analysis } from '../analyse/analyse.js';
import type { PageLink } from '../analyse/page-links.js';
import type { Summary, Verdict } from '../analyse/record.js';
import { isAsset } from '../parse/extract/assets.js';
import { type Check, knownIds, storedChecks, storedReferences } from '../store/audit.js';
import { NONE, type UrlId } from '../store/fetch-record.js';
import type { Verification } from '../store/run.js';
import { StringTable } from '../store/string-table.js';
import type { UrlKey } from '../url/key.js';

/** An analysis, with the helpers that findings share. */
export class FindingContext {
  readonly analysis: Analysis;
  readonly summary: Summary;
  readonly inList: Set<UrlId>;
  /** What the site's own sitemaps name. */
  readonly inSitemap: Set<UrlId>;
  readonly #checks: Map<UrlKey, Check>;
  /** Each anchor of the pages that fragments lead to, after its page's id. A site may have millions. */
  readonly #anchors = new StringTable();
  /** Whether the markup of each of those pages was stored. */
  readonly #hasMarkup = new Map<UrlId, boolean>();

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

  /** False also when the page's markup was not kept, since nothing is known then. */
  lacksAnchor(page: UrlId, name: string): boolean {
    if (!this.#hasMarkup.has(page)) {
      const anchors = storedReferences(this.analysis.crawled.store.db, page)?.anchors;
      for (const anchor of anchors ?? []) this.#anchors.numberOf(`${page}#${anchor}`, true);
      this.#hasMarkup.set(page, anchors !== undefined);
    }
    return this.#hasMarkup.get(page) === true && this.#anchors.numberOf(`${page}#${name}`, false) === undefined;
  }
}
