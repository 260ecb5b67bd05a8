import { anchorOf, anchorTo, hasWord } from '../anchor.js';
import { type Anchor, LINK, type LinkKind } from '../link-kind.js';
import { PageText } from '../text.js';
import type { Tag } from './tag.js';
import type { TextBuffer } from './text-buffer.js';
import { ATTR } from './vocabulary.js';

export const MAX_LINKS = 100_000;
const MAX_OF_A_KIND = 5_000;

/** Where a tag stands. */
export interface Place {
  inHead: boolean;
  /** In `noscript` or `noframes`, which most visitors never see. */
  inNoscript: boolean;
  inVideo: boolean;
}

function keep<Item>(list: Item[], item: Item | undefined): void {
  if (item && list.length < MAX_OF_A_KIND) list.push(item);
}

/** What a page's elements say, as written: nothing here is resolved yet. */
export class Markup {
  readonly text: PageText;
  /** Each distinct href once, without its fragment. */
  readonly links = new Map<string, LinkKind>();
  readonly canonicals: string[] = [];
  readonly alternates: { hreflang: string; href: string }[] = [];
  readonly refreshes: { content: string; inNoscript: boolean }[] = [];
  /** Meta elements by name or property, in lower case. */
  readonly metas: { name: string; content: string }[] = [];
  readonly images: string[] = [];
  readonly embeds: string[] = [];
  readonly videos: { src?: string; poster?: string }[] = [];
  readonly jsonLd: string[] = [];
  base?: string = undefined;
  title?: string = undefined;
  hasScript = false;
  hasPasswordField = false;
  hasHashRoutes = false;
  hasTooManyLinks = false;
  /** Roughly the most elements that were open at once. */
  nesting = 0;

  constructor(page: TextBuffer, keepBlocks: boolean) {
    this.text = new PageText(page, keepBlocks);
  }

  add(tag: Tag, place: Place): void {
    switch (tag.kind.name) {
      case 'a':
      case 'area':
        tag.anchor ??= anchorOf(tag);
        this.#addLink(tag.anchor);
        break;
      case 'frame':
      case 'iframe':
        this.#addLink(anchorTo(tag.attribute(ATTR.src), LINK.plain));
        break;
      case 'link':
        this.#addRelation(tag, place);
        break;
      case 'meta':
        this.#addMeta(tag, place);
        break;
      case 'base':
        this.base ??= tag.attribute(ATTR.href);
        break;
      case 'img':
        // Lazy loaders keep the real address in data-src; an image one pixel wide is a counter or a spacer.
        if (tag.attribute(ATTR.width) !== '1')
          keep(this.images, tag.attribute(ATTR['data-src']) ?? tag.attribute(ATTR.src));
        break;
      case 'input':
        this.hasPasswordField ||= hasWord(tag.attribute(ATTR.type), /^password$/i);
        break;
      case 'script':
        this.hasScript = true;
        break;
      default:
        this.#addEmbed(tag, place);
    }
  }

  addJsonLd(json: string): void {
    keep(this.jsonLd, json);
  }

  #addLink(anchor: Anchor | undefined): void {
    if (anchor === undefined) return;
    const { href, kind } = anchor;
    if (anchor.isHashRoute) this.hasHashRoutes = true;
    const known = this.links.get(href);
    if (known === undefined && this.links.size >= MAX_LINKS) this.hasTooManyLinks = true;
    else if (known === undefined || kind < known) this.links.set(href, kind);
  }

  #addRelation(link: Tag, place: Place): void {
    const rel = link.attribute(ATTR.rel);
    const href = link.attribute(ATTR.href);
    const hreflang = link.attribute(ATTR.hreflang);
    if (href === undefined) return;
    if (hasWord(rel, /(^|\s)(next|prev|previous)(\s|$)/i)) this.#addLink(anchorTo(href, LINK.plain));
    if (hasWord(rel, /(^|\s)alternate(\s|$)/i) && hreflang && !hasWord(link.attribute(ATTR.type), /rss|atom|json/)) {
      keep(this.alternates, { hreflang, href });
    }
    // Google ignores a canonical in the body, and one that is qualified.
    const qualified = hreflang ?? link.attribute(ATTR.lang) ?? link.attribute(ATTR.media) ?? link.attribute(ATTR.type);
    if (hasWord(rel, /(^|\s)canonical(\s|$)/i) && place.inHead && qualified === undefined) keep(this.canonicals, href);
  }

  #addMeta(meta: Tag, place: Place): void {
    const content = meta.attribute(ATTR.content);
    if (content === undefined) return;
    const name = meta.attribute(ATTR.name) ?? meta.attribute(ATTR.property) ?? meta.attribute(ATTR.itemprop);
    if (name) keep(this.metas, { name: name.trim().toLowerCase(), content });
    if (hasWord(meta.attribute(ATTR['http-equiv']), /^refresh$/i))
      keep(this.refreshes, { content, inNoscript: place.inNoscript });
  }

  #addEmbed(tag: Tag, place: Place): void {
    const { name } = tag.kind;
    const src = tag.attribute(ATTR.src) ?? tag.attribute(ATTR.data);
    keep(this.embeds, src);
    if (name === 'video') keep(this.videos, { src, poster: tag.attribute(ATTR.poster) });
    const video = name === 'source' && place.inVideo ? this.videos.at(-1) : undefined;
    if (video) video.src ??= src;
  }
}
