import { NONE, type UrlId } from '../store/fetch-record.js';
import { Integers } from '../store/integers.js';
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
  readonly #byPattern = new Map<string, number>();
  readonly #list: Template[] = [];
  /** For each URL, its template's place in the list, from 1. */
  readonly #places = new Integers();

  constructor(graph: LinkGraph, budget: Budget) {
    this.#graph = graph;
    this.#budget = budget;
  }

  get all(): Iterable<Template> {
    return this.#list;
  }

  /** The template that a URL got when it was first met. */
  of(id: UrlId): Template {
    if (this.#places.at(id) === 0) this.#places.set(id, this.#placeOf(this.patterns.add(this.#graph.key(id))));
    return this.#list[this.#places.at(id) - 1] as Template;
  }

  /** A URL that was seen early got a coarser template than its like have now. */
  current(id: UrlId): Template | undefined {
    const place = this.#byPattern.get(this.patterns.of(this.#graph.key(id)));
    return place === undefined ? undefined : this.#list[place - 1];
  }

  areSame(a: UrlId, b: UrlId): boolean {
    if (b === NONE) return false;
    const [key, other] = [this.#graph.key(a), this.#graph.key(b)];
    const isTopLevel = !/.[/?]./.test(key);
    return this.patterns.of(key) === this.patterns.of(other) && (isTopLevel || areNeighbours(key, other));
  }

  #placeOf(pattern: string): number {
    const known = this.#byPattern.get(pattern);
    if (known) return known;
    const account = this.#budget.account(pattern, pattern.replaceAll('#', '*'));
    this.#list.push({ account, first: NONE, last: NONE, pages: 0, thin: 0, views: 0, hasChecked: false });
    this.#byPattern.set(pattern, this.#list.length);
    return this.#list.length;
  }
}
