import { decodeHTML, decodeHTMLAttribute } from 'entities/decode';
import { Tokenizer, type TokenizerCallbacks } from 'htmlparser2';
import { type Element, Markup } from './markup.js';
import { ATTR, ATTRIBUTES, type Attribute, OTHER_TAG, TAGS, type Tag } from './tags.js';
import { ZONES, type Zone } from './text.js';

const MAX_TITLE_LENGTH = 1000;

/** Elements that the tokenizer reads as one run of text, and that show none of it in the page. */
const RAW = new Set(['script', 'style', 'title', 'textarea', 'iframe', 'noembed', 'noframes']);

/** Where each attribute's value starts and ends. A value is sliced out only if it is asked for. */
const spans = new Int32Array(Object.keys(ATTR).length * 2);

/** Turns htmlparser2's tokens into Markup. It builds no tree, so deep nesting costs nothing. */
class Collector implements TokenizerCallbacks, Element {
  inHead = true;
  readonly #html: string;
  readonly #markup: Markup;
  readonly #xhtml: boolean;
  readonly #inNoframes: boolean;
  /** How many of each context element are open. */
  readonly #open = { article: 0, aside: 0, footer: 0, nav: 0, main: 0, noscript: 0, svg: 0, template: 0, video: 0 };
  #zone: Zone = ZONES.page;
  #isTeaser = false;
  #depth = 0;
  #tag: Tag = OTHER_TAG;
  #raw = '';
  /** A bit for each attribute that the tag has. */
  #attributes = 0;
  /** The attribute whose value comes next, or -1 if that is not wanted. */
  #awaited = -1;

  constructor(html: string, markup: Markup, xhtml: boolean, inNoframes: boolean) {
    this.#html = html;
    this.#markup = markup;
    this.#xhtml = xhtml;
    this.#inNoframes = inNoframes;
  }

  run(): void {
    // Entities are decoded only in the few values that are kept.
    const tokenizer = new Tokenizer({ decodeEntities: false, recognizeSelfClosing: this.#xhtml }, this);
    tokenizer.write(this.#html);
    tokenizer.end();
  }

  get inNoscript(): boolean {
    return this.#open.noscript > 0 || this.#inNoframes;
  }

  get inVideo(): boolean {
    return this.#open.video > 0;
  }

  attribute(name: Attribute): string | undefined {
    if (!(this.#attributes & (1 << name))) return undefined;
    const value = this.#html.slice(spans[name * 2], spans[name * 2 + 1]);
    return value.includes('&') ? decodeHTMLAttribute(value) : value;
  }

  hasOnly(name: Attribute): boolean {
    return this.#attributes === 1 << name;
  }

  isInForeignContext(): boolean {
    return this.#open.svg > 0;
  }

  onopentagname(start: number, end: number): void {
    this.#tag = TAGS.find(this.#html, start, end) ?? OTHER_TAG;
    this.#attributes = 0;
  }

  onattribname(start: number, end: number): void {
    const name = this.#tag.read ? ATTRIBUTES.find(this.#html, start, end) : undefined;
    this.#awaited = -1;
    // The first of two attributes with one name counts.
    if (name === undefined || this.#attributes & (1 << name)) return;
    this.#attributes |= 1 << name;
    this.#awaited = name;
    this.onattribdata(0, 0);
  }

  onattribdata(start: number, end: number): void {
    if (this.#awaited < 0) return;
    spans[this.#awaited * 2] = start;
    spans[this.#awaited * 2 + 1] = end;
  }

  onopentagend(): void {
    const tag = this.#tag;
    if (!tag.closesItself && ++this.#depth > this.#markup.nesting) this.#markup.nesting = this.#depth;
    // A tracking image in the head's noscript does not end the head for a browser that runs scripts.
    if (this.inHead && !tag.head && !this.inNoscript && !this.#open.template) this.inHead = false;
    if (tag.block && tag.name !== 'title') this.#open.svg = 0;
    if (tag.block) this.#markup.text.endBlock();
    if (tag.read && !this.#open.template) this.#markup.add(tag.name, this);
    if (tag.context) this.#enter(tag.name);
  }

  onselfclosingtag(): void {
    this.onopentagend();
    if (this.#xhtml || this.#open.svg) this.#close(this.#tag);
  }

  onclosetag(start: number, end: number): void {
    this.#close(TAGS.find(this.#html, start, end) ?? OTHER_TAG);
  }

  ontext(start: number, end: number): void {
    if (this.#open.template) return;
    if (this.#raw !== '') {
      this.#readRaw(start, end);
      return;
    }
    const { text } = this.#markup;
    const before = text.length;
    text.add(this.#html, start, end, this.#zone);
    if (this.inHead && text.length > before && !this.inNoscript) this.inHead = false;
  }

  onattribend(): void {}
  onattribentity(): void {}
  oncdata(): void {}
  oncomment(): void {}
  ondeclaration(): void {}
  onend(): void {}
  onprocessinginstruction(): void {}
  ontextentity(): void {}

  #enter(name: string): void {
    if (RAW.has(name))
      this.#raw = name === 'script' && this.attribute(ATTR.type)?.includes('ld+json') ? 'json-ld' : name;
    // A declarative shadow root is shown without scripts; any other template is not.
    else if (name !== 'template' || this.#open.template || !this.attribute(ATTR.shadowrootmode)) this.#count(name, 1);
  }

  #close(tag: Tag): void {
    if (!tag.closesItself && this.#depth > 0) this.#depth--;
    if (tag.block) this.#markup.text.endBlock();
    if (!tag.context) return;
    this.#raw = '';
    if (!RAW.has(tag.name)) this.#count(tag.name, -1);
  }

  #count(name: string, step: number): void {
    const open = this.#open;
    const key = name as keyof typeof open;
    open[key] = Math.max(0, open[key] + step);
    // An article in a sidebar is a teaser.
    if (name === 'article' && step > 0 && open.article === 1) this.#isTeaser = open.aside + open.footer + open.nav > 0;
    this.#zone = open.main ? ZONES.main : open.article && !this.#isTeaser ? ZONES.article : ZONES.page;
  }

  #readRaw(start: number, end: number): void {
    if (this.#raw === 'json-ld') {
      this.#markup.addJsonLd(this.#html.slice(start, end));
    } else if (this.#raw === 'title' && !this.#open.svg) {
      const title = this.#html.slice(start, Math.min(end, start + MAX_TITLE_LENGTH));
      this.#markup.title ??= decodeHTML(title).replace(/\s+/g, ' ').trim();
      this.#markup.text.add(this.#html, start, end, ZONES.page);
    } else if (this.#raw === 'noframes' && !this.#inNoframes) {
      new Collector(this.#html.slice(start, end), this.#markup, this.#xhtml, true).run();
    }
  }
}

/** Reads a page, or a fragment of one, as a browser without scripts would. */
export function collect(html: string, { xhtml = false, keepBlocks = false } = {}): Markup {
  const markup = new Markup(keepBlocks);
  new Collector(html, markup, xhtml, false).run();
  markup.text.end();
  return markup;
}
