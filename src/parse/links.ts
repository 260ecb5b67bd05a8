import { folderOf, isMalformed, isWeb, type SiteUrls, type UrlKey } from '../url/key.js';
import type { Base, LinkResolver } from '../url/resolver.js';
import type { LinkKind } from './extract/link.js';
import type { PageFacts } from './facts.js';

type LinksByKind = [plain: UrlKey[], nofollow: UrlKey[], action: UrlKey[]];

/** Resolves the links of one page and gathers them by kind. */
export class PageLinks {
  spellings: PageFacts['spellings'] = undefined;
  readonly #resolver: LinkResolver;
  readonly base: Base;
  /** Undefined when a base element rules out the quick way. */
  readonly #folder: string | undefined;
  readonly #found: LinksByKind = [[], [], []];

  constructor(resolver: LinkResolver, base: Base) {
    this.#resolver = resolver;
    this.base = base;
    this.#folder = base.href === undefined ? folderOf(base.key) : undefined;
  }

  /** What a page's base element names, if it is usable. */
  static baseHref(written: string | undefined, key: UrlKey, siteUrls: SiteUrls): string | undefined {
    const url = written === undefined ? null : URL.parse(written, siteUrls.url(key));
    return url && isWeb(url) ? url.href : undefined;
  }

  /** Two hrefs may lead to one address; the store keeps it once. */
  get found(): LinksByKind {
    return this.#found;
  }

  /** Adds a link that has no fragment, and returns where it leads. */
  add(href: string, kind: LinkKind): UrlKey | undefined {
    const key = this.#resolve(href);
    if (key !== undefined) this.#found[kind].push(key);
    return key;
  }

  /** The address of a reference that must be a web URL to count. */
  key(href: string | undefined): UrlKey | undefined {
    const key = href === undefined ? undefined : this.anyKey(href);
    return key === undefined || isMalformed(key) ? undefined : key;
  }

  /** The same for one that may be malformed. */
  anyKey(href: string): UrlKey | undefined {
    return this.#resolve(href.replace(/#.*/s, ''));
  }

  /** The address of an image or a video. */
  media(href: string | undefined): UrlKey | undefined {
    if (href === undefined) return undefined;
    const plain = this.#folder === undefined ? undefined : this.#resolver.plain(href, this.#folder);
    return plain ?? this.#resolver.media(href.replace(/#.*/s, ''), this.base);
  }

  #resolve(href: string): UrlKey | undefined {
    if (href === '' && this.#folder !== undefined) return this.base.key;
    const plain = this.#folder === undefined ? undefined : this.#resolver.plain(href, this.#folder);
    if (plain !== undefined) return plain;
    const resolved = this.#resolver.resolve(href, this.base);
    if (resolved?.spelling) {
      this.spellings ??= [];
      this.spellings.push([resolved.key, resolved.spelling]);
    }
    return resolved?.key;
  }
}
