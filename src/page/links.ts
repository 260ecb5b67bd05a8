import { type Address, type Addresses, folderOf, isMalformed, isWeb } from '../url/address.js';
import type { Base, LinkResolver } from '../url/resolver.js';
import type { PageFacts } from './facts.js';
import type { LinkKind } from './link-kind.js';

type LinksByKind = [plain: Address[], nofollow: Address[], action: Address[]];

/** Resolves the links of one page and gathers them by kind. */
export class PageLinks {
  spellings: PageFacts['spellings'] = undefined;
  readonly #resolver: LinkResolver;
  readonly #base: Base;
  /** Undefined when a base element rules out the quick way. */
  readonly #folder: string | undefined;
  readonly #found: LinksByKind = [[], [], []];

  constructor(resolver: LinkResolver, base: Base) {
    this.#resolver = resolver;
    this.#base = base;
    this.#folder = base.href === undefined ? folderOf(base.address) : undefined;
  }

  /** What a page's base element names, if it is usable. */
  static baseHref(written: string | undefined, address: Address, addresses: Addresses): string | undefined {
    const url = written === undefined ? null : URL.parse(written, addresses.url(address));
    return url && isWeb(url) ? url.href : undefined;
  }

  /** Two hrefs may lead to one address; the store keeps it once. */
  get found(): LinksByKind {
    return this.#found;
  }

  /** Adds a link that has no fragment. */
  add(href: string, kind: LinkKind): void {
    const address = this.#resolve(href);
    if (address !== undefined) this.#found[kind].push(address);
  }

  /** The address of a reference that must be a web URL to count. */
  address(href: string | undefined): Address | undefined {
    const address = href === undefined ? undefined : this.#resolve(href.replace(/#.*/s, ''));
    return address === undefined || isMalformed(address) ? undefined : address;
  }

  #resolve(href: string): Address | undefined {
    if (href === '' && this.#folder !== undefined) return this.#base.address;
    const plain = this.#folder === undefined ? undefined : this.#resolver.plain(href, this.#folder);
    if (plain !== undefined) return plain;
    const resolved = this.#resolver.resolve(href, this.#base);
    if (resolved?.spelling) {
      this.spellings ??= [];
      this.spellings.push([resolved.address, resolved.spelling]);
    }
    return resolved?.address;
  }
}
