import { ATTR, type Attribute } from './tags.js';
import { PageText } from './text.js';

export const MAX_LINKS = 100_000;
const MAX_OF_A_KIND = 5_000;

/** How a page offers a link. Where it offers one in several ways, the lowest counts. */
export const LINK = { plain: 0, nofollow: 1, action: 2 } as const;
export type LinkKind = (typeof LINK)[keyof typeof LINK];

export interface Element {
  attribute(name: Attribute): string | undefined;
  hasOnly(name: Attribute): boolean;
  inHead: boolean;
  /** In `noscript` or `noframes`, which most visitors never see. */
  inNoscript: boolean;
  inVideo: boolean;
}

const hasWord = (list: string | undefined, word: RegExp): boolean => list !== undefined && word.test(list);

/** Rails, Laravel and their kin turn such links into POST or DELETE, and old pages ask before a GET that destroys. */
function changesThings(link: Element): boolean {
  const method = link.attribute(ATTR['data-method']) ?? link.attribute(ATTR['data-turbo-method']);
  const asks = link.attribute(ATTR['data-confirm']) ?? link.attribute(ATTR['data-turbo-confirm']);
  return (
    hasWord(method, /^(post|put|patch|delete)$/i) ||
    asks !== undefined ||
    hasWord(link.attribute(ATTR.onclick), /confirm\w{0,30} ?\(/i)
  );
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

  constructor(keepBlocks: boolean) {
    this.text = new PageText(keepBlocks);
  }

  add(name: string, element: Element): void {
    switch (name) {
      case 'a':
      case 'area':
        this.#addAnchor(element);
        break;
      case 'frame':
      case 'iframe':
        this.#addLink(element.attribute(ATTR.src), LINK.plain);
        break;
      case 'link':
        this.#addRelation(element);
        break;
      case 'meta':
        this.#addMeta(element);
        break;
      case 'base':
        this.base ??= element.attribute(ATTR.href);
        break;
      case 'img':
        // Lazy loaders keep the real address in data-src; an image one pixel wide is a counter or a spacer.
        if (element.attribute(ATTR.width) !== '1')
          keep(this.images, element.attribute(ATTR['data-src']) ?? element.attribute(ATTR.src));
        break;
      case 'input':
        this.hasPasswordField ||= hasWord(element.attribute(ATTR.type), /^password$/i);
        break;
      case 'script':
        this.hasScript = true;
        break;
      default:
        this.#addEmbed(name, element);
    }
  }

  addJsonLd(json: string): void {
    keep(this.jsonLd, json);
  }

  #addAnchor(anchor: Element): void {
    const href = anchor.attribute(ATTR.href) ?? anchor.attribute(ATTR['xlink:href']);
    if (anchor.hasOnly(ATTR.href)) this.#addLink(href, LINK.plain);
    else if (changesThings(anchor)) this.#addLink(href, LINK.action);
    else this.#addLink(href, hasWord(anchor.attribute(ATTR.rel), /\bnofollow\b/i) ? LINK.nofollow : LINK.plain);
  }

  #addLink(written: string | undefined, kind: LinkKind): void {
    if (written === undefined) return;
    const mark = written.indexOf('#');
    const href = mark < 0 ? written : written.slice(0, mark);
    if (mark >= 0 && (written[mark + 1] === '/' || written[mark + 1] === '!'))
      this.hasHashRoutes ||= /#!?\/?\w/.test(written);
    const known = this.links.get(href);
    if (known === undefined && this.links.size >= MAX_LINKS) this.hasTooManyLinks = true;
    else if (known === undefined || kind < known) this.links.set(href, kind);
  }

  #addRelation(link: Element): void {
    const rel = link.attribute(ATTR.rel);
    const href = link.attribute(ATTR.href);
    const hreflang = link.attribute(ATTR.hreflang);
    if (href === undefined) return;
    if (hasWord(rel, /(^|\s)(next|prev|previous)(\s|$)/i)) this.#addLink(href, LINK.plain);
    if (hasWord(rel, /(^|\s)alternate(\s|$)/i) && hreflang && !hasWord(link.attribute(ATTR.type), /rss|atom|json/)) {
      keep(this.alternates, { hreflang, href });
    }
    // Google ignores a canonical in the body, and one that is qualified.
    const qualified = hreflang ?? link.attribute(ATTR.lang) ?? link.attribute(ATTR.media) ?? link.attribute(ATTR.type);
    if (hasWord(rel, /(^|\s)canonical(\s|$)/i) && link.inHead && qualified === undefined) keep(this.canonicals, href);
  }

  #addMeta(meta: Element): void {
    const content = meta.attribute(ATTR.content);
    if (content === undefined) return;
    const name = meta.attribute(ATTR.name) ?? meta.attribute(ATTR.property) ?? meta.attribute(ATTR.itemprop);
    if (name) keep(this.metas, { name: name.trim().toLowerCase(), content });
    if (hasWord(meta.attribute(ATTR['http-equiv']), /^refresh$/i))
      keep(this.refreshes, { content, inNoscript: meta.inNoscript });
  }

  #addEmbed(name: string, element: Element): void {
    const src = element.attribute(ATTR.src) ?? element.attribute(ATTR.data);
    keep(this.embeds, src);
    if (name === 'video') keep(this.videos, { src, poster: element.attribute(ATTR.poster) });
    const video = name === 'source' && element.inVideo ? this.videos.at(-1) : undefined;
    if (video) video.src ??= src;
  }
}
