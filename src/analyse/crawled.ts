import type { Walk } from '../crawl/walk.js';
import type { Policy } from '../rules/policy.js';
import type { UrlId } from '../store/fetch-record.js';
import type { LinkGraph } from '../store/link-graph.js';
import type { Run } from '../store/run.js';
import type { Store } from '../store/store.js';
import { SiteUrls } from '../url/key.js';

/** A walk that has ended, with the run that it belongs to. */
export class Crawled {
  readonly store: Store;
  readonly run: Run;
  readonly policy: Policy;
  readonly walk: Walk;
  readonly graph: LinkGraph;
  readonly siteUrls: SiteUrls;

  constructor(store: Store, run: Run, policy: Policy, walk: Walk) {
    this.store = store;
    this.run = run;
    this.policy = policy;
    this.walk = walk;
    this.graph = walk.graph;
    this.siteUrls = new SiteUrls(run.names);
  }

  url(id: UrlId): string {
    return this.siteUrls.url(this.graph.key(id));
  }

  /** The path and query as the server wants them spelt. */
  spelling(id: UrlId): string {
    return this.#respelt(id) ?? this.graph.key(id);
  }

  /** Orders ids as a sitemap lists them. */
  readonly bySpelling = (a: UrlId, b: UrlId): number => {
    if (!this.#respelt(a) && !this.#respelt(b)) return this.store.urlTable.compare(a, b);
    return this.spelling(a) < this.spelling(b) ? -1 : 1;
  };

  #respelt(id: UrlId): string | undefined {
    return this.graph.notes.size > 0 ? this.graph.notes.get(id)?.spelling : undefined;
  }
}
