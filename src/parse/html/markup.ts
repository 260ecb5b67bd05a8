import { decodeHTML } from 'entities/decode';
import { Controls } from '../controls/controls.js';
import { type Link, matches } from '../extract/link.js';
import type { Blocks } from '../text/blocks.js';
import type { TextBuffer } from '../text/buffer.js';
import { PageText, type TextSettings } from '../text/page-text.js';
import type { Tag } from './tag.js';

export const MAX_LINKS = 100_000;
const MAX_OF_A_KIND = 5_000;
const MAX_LINK_TEXT_LENGTH = 200;

/** Where a tag stands. */
export interface Place {
  inHead: boolean;
  /** In `noscript` or `noframes`, which most visitors never see. */
  inNoscript: boolean;
  inVideo: boolean;
  inLink: boolean;
}

/** A link, and where in the page its text lies. */
export interface PlacedLink {
  link: Link;
  textStart: number;
  textEnd: number;
}

function keep<Item>(list: Item[], item: Item | undefined): void {
  if (item && list.length < MAX_OF_A_KIND) list.push(item);
}

/** What a page's elements say, as written: nothing here is resolved yet. */
export class Markup {
  readonly text: PageText;
  /** By target. Of several links to one target, the first of the best kind stays. */
  readonly links = new Map<string, PlacedLink>();
  readonly controls = new Controls();
  readonly canonicals: string[] = [];
  readonly bodyCanonicals: string[] = [];
  readonly alternates: { hreflang: string; href: string }[] = [];
  readonly refreshes: { content: string; inNoscript: boolean }[] = [];
  /** Meta elements by name or property, in lower case. */
  readonly metas: { name: string; content: string }[] = [];
  readonly images: string[] = [];
  readonly videos: { src?: string; poster?: string }[] = [];
  readonly jsonLd: string[] = [];
  blocks: Blocks | undefined = undefined;
  base?: string = undefined;
  title?: string = undefined;
  hasScript = false;
  hasPasswordField = false;
  hasPostForm = false;
  hasHashRoutes = false;
  hasTooManyLinks = false;
  /** Roughly the most elements that were open at once. */
  nesting = 0;

  readonly #page: TextBuffer;
  #lastLink: PlacedLink | undefined = undefined;

  constructor(page: TextBuffer, settings: TextSettings) {
    this.#page = page;
    this.text = new PageText(page, settings);
  }

  add(tag: Tag, place: Place): void {
    const { name, extractors } = tag.kind;
    if (extractors.length > 0) for (const link of tag.links) this.#addLink(link);
    switch (name) {
      case 'a':
        break;
      case 'link':
        this.#addRelation(tag, place);
        break;
      case 'meta':
        this.#addMeta(tag, place);
        break;
      case 'base':
        this.base ??= tag.attribute('href');
        break;
      case 'img':
        this.#addImage(tag, place);
        break;
      case 'input':
        this.hasPasswordField ||= matches(tag.attribute('type'), /^password$/i);
        break;
      case 'form':
        this.hasPostForm ||= matches(tag.attribute('method'), /^post$/i);
        break;
      case 'script':
        this.hasScript = true;
        break;
      case 'audio':
      case 'embed':
      case 'iframe':
      case 'object':
      case 'source':
      case 'video':
        this.#addEmbed(tag, place);
    }
  }

  addJsonLd(json: string): void {
    keep(this.jsonLd, json);
  }

  addLinkText(start: number, end: number): void {
    this.text.addLinkText(start, end);
    if (!this.#lastLink) return;
    this.#lastLink.textStart ||= start;
    this.#lastLink.textEnd = end;
  }

  linkText({ textStart, textEnd }: PlacedLink): string {
    const html = this.#page.text.slice(textStart, Math.min(textEnd, textStart + MAX_LINK_TEXT_LENGTH));
    return decodeHTML(html.replace(/<[^>]*>?/g, ''))
      .replace(/\s+/g, ' ')
      .trim();
  }

  #addLink(link: Link): void {
    const { href, target, kind } = link;
    if (href !== target && !this.hasHashRoutes) this.hasHashRoutes = /^#(?:!\/?|\/)\w/.test(href.slice(target.length));
    const known = this.links.get(target);
    this.#lastLink = undefined;
    if (known === undefined && this.links.size >= MAX_LINKS) this.hasTooManyLinks = true;
    else if (known === undefined || kind < known.link.kind) {
      this.#lastLink = { link, textStart: 0, textEnd: 0 };
      this.links.set(target, this.#lastLink);
    }
  }

  #addImage(image: Tag, place: Place): void {
    // Lazy loaders keep the real address in data-src; an image one pixel wide is a counter or a spacer.
    const src = image.attribute('data-src') ?? image.attribute('src');
    if (!src || image.attribute('width') === '1') return;
    keep(this.images, src);
    this.text.addImage(src, place.inLink);
  }

  #addRelation(link: Tag, place: Place): void {
    const rel = link.attribute('rel');
    const href = link.attribute('href');
    const hreflang = link.attribute('hreflang');
    if (href === undefined) return;
    if (matches(rel, /(^|\s)alternate(\s|$)/i) && hreflang && !matches(link.attribute('type'), /rss|atom|json/)) {
      keep(this.alternates, { hreflang, href });
    }
    // Google ignores a canonical that is qualified.
    const qualified = hreflang ?? link.attribute('lang') ?? link.attribute('media') ?? link.attribute('type');
    if (matches(rel, /(^|\s)canonical(\s|$)/i) && qualified === undefined)
      keep(place.inHead ? this.canonicals : this.bodyCanonicals, href);
  }

  #addMeta(meta: Tag, place: Place): void {
    const content = meta.attribute('content');
    if (content === undefined) return;
    const name = meta.attribute('name') ?? meta.attribute('property') ?? meta.attribute('itemprop');
    if (name) keep(this.metas, { name: name.trim().toLowerCase(), content });
    if (matches(meta.attribute('http-equiv'), /^refresh$/i))
      keep(this.refreshes, { content, inNoscript: place.inNoscript });
  }

  #addEmbed(tag: Tag, place: Place): void {
    const { name } = tag.kind;
    const src = tag.attribute('src') ?? tag.attribute('data');
    if (src) this.text.addImage(src, place.inLink);
    if (name === 'video') keep(this.videos, { src, poster: tag.attribute('poster') });
    const video = name === 'source' && place.inVideo ? this.videos.at(-1) : undefined;
    if (video) video.src ??= src;
  }
}
