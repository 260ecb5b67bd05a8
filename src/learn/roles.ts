import { linkId, NONE, type UrlId } from '../store/fetch-record.js';
import { Bytes, Integers } from '../store/integers.js';
import type { LinkGraph } from '../store/link-graph.js';
import { isOnSite } from '../url/key.js';

/** What a page is to its site. The first four are listed. */
export const ROLES = [
  /** It has text, figures or pictures of its own. */
  'content',
  /** A further page of a list. */
  'pagination',
  /** A selection of other pages, such as a tag's or one filter's. */
  'list',
  /** It has nothing of its own, and is nothing below either. It is listed unless its kind of URL was cut. */
  'thin',
  /** It has the same blocks as another page. */
  'copy',
  /** It shows another page in another way: sorted, printed, in part or as it once was. */
  'view',
  /** It combines filters. */
  'combination',
  /** It has a date and nothing else. */
  'empty',
  /** A login wall, or a form that every page has a copy of. */
  'form',
  /** The site's not-found page. */
  'missing',
] as const;
export type Role = (typeof ROLES)[number];

const MENU_LINKS = 3;
/** A URL that this share of the real pages link to is in some menu. */
export const MENU_SHARE = 1 / 8;

/** The role of each page so far, and what follows from those for the links between them. */
export class Roles {
  /** The page that a copy or a view stands for. */
  readonly originals = new Map<UrlId, UrlId>();
  readonly #graph: LinkGraph;
  readonly #roles = new Bytes();
  readonly #vouches = new Bytes();
  readonly #vouchers = new Integers();
  #voucherCount = 0;

  constructor(graph: LinkGraph) {
    this.#graph = graph;
  }

  of(id: UrlId): Role | undefined {
    const code = id === NONE ? 0 : this.#roles.at(id);
    return code ? ROLES[code - 1] : undefined;
  }

  set(id: UrlId, role: Role, original = NONE): void {
    this.#roles.set(id, ROLES.indexOf(role) + 1);
    if (original === NONE) this.originals.delete(id);
    else this.originals.set(id, original);
  }

  /** Follows copies of copies to the page that stands for them all. */
  originalOf(id: UrlId): UrlId {
    const passed = new Set([id]);
    let original = this.originals.get(id) ?? NONE;
    while (this.originals.has(original) && !passed.has(original)) {
      passed.add(original);
      original = this.originals.get(original) as UrlId;
    }
    return original;
  }

  /** Whether a URL's links are recommended by a real page: it is one, continues one, or is a redirect that one links to. */
  vouches(id: UrlId): boolean {
    return id === NONE || this.#vouches.at(id) === 1;
  }

  /** How many such URLs link to this one. */
  vouchers(id: UrlId): number {
    return this.#vouchers.at(id);
  }

  /** Whether so many real pages link to a URL that it is part of the site's navigation. */
  isInMenu(id: UrlId, share: number): boolean {
    return this.vouchers(id) >= Math.max(MENU_LINKS, this.#voucherCount * share);
  }

  /** Counts a way to a URL that is not among a page's links. */
  addVoucher(id: UrlId, page: UrlId): void {
    if (this.vouches(page)) this.#vouchers.set(id, this.#vouchers.at(id) + 1);
  }

  setVouches(id: UrlId, vouches: boolean): void {
    const step = Number(vouches) - this.#vouches.at(id);
    if (step === 0) return;
    const graph = this.#graph;
    this.#vouches.set(id, Number(vouches));
    const count = (target: UrlId): void =>
      this.#vouchers.set(target, this.#vouchers.at(target) + (target === id ? 0 : step));
    if (graph.target(id) !== NONE) count(graph.target(id));
    for (const link of graph.links(id)) count(linkId(link));
    if (graph.kind(id) === 'page') this.#voucherCount += step;
  }

  /** The real pages and other sites that a page links to, without those in the site's menus. */
  itemsOf(page: UrlId, except = NONE): Set<UrlId> {
    const graph = this.#graph;
    const items = new Set<UrlId>();
    for (const link of graph.links(page)) {
      const target = linkId(link);
      const id = graph.kind(target) === 'redirect' ? graph.landing(target).id : target;
      if (id === page || id === except || this.isInMenu(id, 1 / 2) || graph.depth(id) === 0) continue;
      // A link to another site that has a query may only be for sharing this page's URL.
      if (this.of(id) === 'content' || (!graph.kind(id) && !isOnSite(graph.key(id)) && !graph.key(id).includes('?')))
        items.add(id);
    }
    return items;
  }
}
