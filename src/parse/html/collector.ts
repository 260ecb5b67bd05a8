import { decodeHTML } from 'entities/decode';
import { TextBuffer } from '../text/buffer.js';
import { ZONES } from '../text/content.js';
import type { TextSettings } from '../text/page-text.js';
import { Markup, type Place } from './markup.js';
import { FORM, type Tag } from './tag.js';
import { type Listener, Tokens } from './tokens.js';
import type { ElementKind } from './vocabulary.js';

const MAX_TITLE_LENGTH = 1000;

/** Turns a page's tokens into Markup. It builds no tree, so deep nesting costs nothing. */
class Collector implements Listener, Place {
  inHead = true;
  inLink = false;
  readonly #page: TextBuffer;
  readonly #xhtml: boolean;
  readonly #markup: Markup;
  readonly #inNoframes: boolean;
  /** How many of each context element are open. */
  readonly #open = { article: 0, aside: 0, footer: 0, nav: 0, main: 0, noscript: 0, svg: 0, template: 0, video: 0 };
  #isTeaser = false;
  #depth = 0;
  /** The open element whose text is not shown in the page, such as a script. */
  #raw = '';

  constructor(page: TextBuffer, markup: Markup, xhtml: boolean, inNoframes: boolean) {
    this.#page = page;
    this.#xhtml = xhtml;
    this.#markup = markup;
    this.#inNoframes = inNoframes;
  }

  read(start: number, end: number): void {
    new Tokens(this.#page, this.#xhtml, this).read(start, end);
  }

  get inNoscript(): boolean {
    return this.#open.noscript > 0 || this.#inNoframes;
  }

  get inVideo(): boolean {
    return this.#open.video > 0;
  }

  get inSvg(): boolean {
    return this.#open.svg > 0;
  }

  onTag(tag: Tag): void {
    const { kind, form } = tag;
    if (kind.block) this.#markup.text.startBlock(form === FORM.end ? ~kind.number : kind.number);
    // Old pages often leave a link unclosed, so the end of its paragraph or cell ends it too.
    if (kind.name === 'a') this.inLink = form === FORM.start && tag.links.length > 0;
    else if (kind.block && kind.closesItself && kind.name !== 'br') this.inLink = false;
    if (form !== FORM.end) this.#start(tag);
    else if (kind.control) this.#markup.controls.end(tag);
    if (form === FORM.end || (form === FORM.selfClosing && (this.#xhtml || this.inSvg))) this.#close(kind);
  }

  onText(start: number, end: number): void {
    if (this.#open.template) return;
    if (this.#raw !== '') {
      this.#readRaw(start, end);
      return;
    }
    const { text, controls } = this.#markup;
    if (controls.wantsText) controls.addLabel(this.#page.text.slice(start, end));
    if (this.inLink) this.#markup.addLinkText(start, end);
    else if (!this.inHead || this.inNoscript) text.add(start, end);
    else {
      const { length } = text;
      text.add(start, end);
      this.inHead = text.length === length;
    }
  }

  #start(tag: Tag): void {
    const { kind } = tag;
    if (!kind.closesItself && ++this.#depth > this.#markup.nesting) this.#markup.nesting = this.#depth;
    // A tracking image in the head's noscript does not end the head for a browser that runs scripts.
    if (this.inHead && !kind.head && !this.inNoscript && !this.#open.template) this.inHead = false;
    if (this.inSvg && kind.block && kind.name !== 'title') this.#open.svg = 0;
    if (kind.read && !this.#open.template) this.#markup.add(tag, this);
    if ((kind.control || tag.leads) && !this.#open.template) this.#markup.controls.start(tag);
    if (kind.context) this.#enter(tag);
  }

  #enter(tag: Tag): void {
    const { name, raw } = tag.kind;
    if (raw) this.#raw = name === 'script' && tag.attribute('type')?.includes('ld+json') ? 'json-ld' : name;
    // A declarative shadow root is shown without scripts; any other template is not.
    else if (name !== 'template' || this.#open.template || !tag.attribute('shadowrootmode')) this.#count(name, 1);
  }

  #close(kind: ElementKind): void {
    if (!kind.closesItself && this.#depth > 0) this.#depth--;
    if (!kind.context) return;
    this.#raw = '';
    if (!kind.raw) this.#count(kind.name, -1);
  }

  #count(name: string, step: number): void {
    const open = this.#open;
    const key = name as keyof typeof open;
    open[key] = Math.max(0, open[key] + step);
    // An article in a sidebar is a teaser.
    if (name === 'article' && step > 0 && open.article === 1) this.#isTeaser = open.aside + open.footer + open.nav > 0;
    this.#markup.text.zone = open.main ? ZONES.main : open.article && !this.#isTeaser ? ZONES.article : ZONES.page;
  }

  #readRaw(start: number, end: number): void {
    if (this.#raw === 'json-ld') {
      this.#markup.addJsonLd(this.#page.text.slice(start, end));
    } else if (this.#raw === 'script') {
      this.#markup.controls.addCode(this.#page.text.slice(start, end));
    } else if (this.#raw === 'title' && !this.#open.svg) {
      const title = this.#page.text.slice(start, Math.min(end, start + MAX_TITLE_LENGTH));
      this.#markup.title ??= decodeHTML(title).replace(/\s+/g, ' ').trim();
      this.#markup.text.addTitle(start, end);
    } else if (this.#raw === 'noframes' && !this.#inNoframes) {
      new Collector(this.#page, this.#markup, this.#xhtml, true).read(start, end);
    }
  }
}

/** Reads a page, or a fragment of one, as a browser without scripts would. */
export function collect(html: string, { xhtml = false, ...settings }: TextSettings & { xhtml?: boolean } = {}): Markup {
  const page = new TextBuffer(html);
  const markup = new Markup(page, settings);
  new Collector(page, markup, xhtml, false).read(0, html.length);
  markup.controls.finish();
  markup.blocks = markup.text.finish();
  return markup;
}
