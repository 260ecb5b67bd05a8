import type { Policy } from '../rules/policy.js';
import { NONE, type UrlId } from '../store/fetch-record.js';
import { Integers } from '../store/integers.js';
import type { LinkGraph } from '../store/link-graph.js';
import type { Roles } from './roles.js';
import type { Titles } from './titles.js';
import { complexityOf, extendsUrl, isPlainerForm, namesSamePage, turnsPage } from './url-shape.js';

export interface ClaimParts {
  graph: LinkGraph;
  policy: Policy;
  roles: Roles;
  titles: Titles;
  home(): UrlId;
}

/** Decides which of two pages that show the same text is its original. */
export class Claims {
  /** Views with text that no real page has shown yet, as a print of a whole thread has. */
  readonly hoarders = new Set<UrlId>();
  readonly #parts: ClaimParts;
  /** For a page with its referrer's title, the page where that title began, plus one. */
  readonly #firstPages = new Integers();
  #answers = new Map<number, boolean>();

  constructor(parts: ClaimParts) {
    this.#parts = parts;
  }

  /** Call it when a page's title is known, and before it claims anything. */
  add(id: UrlId): void {
    const { graph, titles, home } = this.#parts;
    if (this.#answers.size > 0) this.#answers = new Map();
    const referrer = graph.referrer(id);
    if (referrer !== NONE && referrer !== home() && titles.areSame(id, referrer))
      this.#firstPages.set(id, this.#firstPages.at(referrer) || referrer + 1);
  }

  /** Whether a page is a further one of the page that first had its title, as the second page of a thread is. */
  continues(id: UrlId): boolean {
    const { graph, roles } = this.#parts;
    const first = this.#firstPageOf(id);
    // A view, such as another page size, has no further pages.
    return first !== NONE && roles.of(first) !== 'view' && turnsPage(graph.key(id), graph.key(first));
  }

  /** Whether a later page has the better claim. The answer is kept until the next `add`, since a page has many blocks. */
  outranks(page: UrlId, owner: UrlId): boolean {
    const pair = page * 2 ** 26 + owner;
    let outranks = this.#answers.get(pair);
    if (outranks === undefined) {
      const difference = this.#standing(page) - this.#standing(owner);
      outranks = difference > 0 || (difference === 0 && this.#isMoreOriginal(page, owner));
      this.#answers.set(pair, outranks);
    }
    return outranks;
  }

  #firstPageOf(id: UrlId): UrlId {
    return (this.#firstPages.at(id) - 1) as UrlId;
  }

  #isMoreOriginal(page: UrlId, owner: UrlId): boolean {
    const { graph, titles } = this.#parts;
    const [key, other] = [graph.key(page), graph.key(owner)];
    if (isPlainerForm(key, other)) return true;
    if (!titles.areSame(page, owner) || titles.isSiteWide(page) || extendsUrl(key, other)) return false;
    // A print view may show a thread's later pages before they are fetched, and a revision its page.
    const isLater = (id: UrlId): boolean => this.continues(id) && !/=1$/.test(graph.key(id));
    if (isLater(owner)) return false;
    const isLaterPage = isLater(page) && owner !== this.#firstPageOf(page);
    return isLaterPage || (namesSamePage(other, key) && complexityOf(key) < complexityOf(other));
  }

  /** A page that will not be listed, or that no link leads to, must not take text from one that will. */
  #standing(id: UrlId): number {
    const { graph, policy } = this.#parts;
    const namesAnother = graph.target(id) !== NONE && graph.target(id) !== id && policy.obeys('canonical');
    if (graph.isOrphan(id) || this.hoarders.has(id)) return 0;
    return graph.hasFlag(id, policy.noindex) || namesAnother || policy.omitting(graph.key(id)) !== undefined ? 1 : 2;
  }
}
