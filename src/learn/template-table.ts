import { NONE, type UrlId } from '../store/fetch-record.js';
import type { LinkGraph } from '../store/link-graph.js';
import type { Account, Budget } from './budget.js';
import { Templates } from './templates.js';
import { areNeighbours } from './url-shape.js';

/** What has been learnt about one URL template. */
export interface Template {
  account: Account;
  first: UrlId;
  last: UrlId;
  pages: number;
  /** How many of its pages had only their name to tell them apart. */
  thin: number;
  /** How many showed another page in another way. */
  views: number;
  /** What an invented URL showed: that the server stores its pages, takes any URL, or makes up content for any. */
  source?: 'stored' | 'any' | 'generated';
  /** Whether a page that seemed to differ from its original only by noise has been looked into. */
  hasChecked: boolean;
}

/** Gives each URL its template. */
export class TemplateTable {
  readonly patterns = new Templates();
  readonly #graph: LinkGraph;
  readonly #budget: Budget;
  readonly #byPattern = new Map<string, Template>();
  readonly #byUrl: (Template | undefined)[] = [];

  constructor(graph: LinkGraph, budget: Budget) {
    this.#graph = graph;
    this.#budget = budget;
  }

  get all(): Iterable<Template> {
    return this.#byPattern.values();
  }

  /** The template that a URL got when it was first met. */
  of(id: UrlId): Template {
    const known = this.#byUrl[id];
    if (known) return known;
    const pattern = this.patterns.add(this.#graph.key(id));
    let template = this.#byPattern.get(pattern);
    if (!template) {
      const account = this.#budget.account(pattern, pattern.replaceAll('#', '*'));
      template = { account, first: NONE, last: NONE, pages: 0, thin: 0, views: 0, hasChecked: false };
      this.#byPattern.set(pattern, template);
    }
    // An array with holes would turn into a slow dictionary.
    while (this.#byUrl.length < id) this.#byUrl.push(undefined);
    this.#byUrl[id] = template;
    return template;
  }

  /** A URL that was seen early got a coarser template than its like have now. */
  current(id: UrlId): Template | undefined {
    return this.#byPattern.get(this.patterns.of(this.#graph.key(id)));
  }

  areSame(a: UrlId, b: UrlId): boolean {
    if (b === NONE) return false;
    const [key, other] = [this.#graph.key(a), this.#graph.key(b)];
    const isTopLevel = !/.[/?]./.test(key);
    return this.patterns.of(key) === this.patterns.of(other) && (isTopLevel || areNeighbours(key, other));
  }
}
