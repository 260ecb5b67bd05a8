import { decodeHTMLAttribute } from 'entities/decode';
import { Tokenizer, type TokenizerCallbacks } from 'htmlparser2';
import { mayBeControlAttribute } from '../controls/control-tag.js';
import type { TextBuffer } from '../text/buffer.js';
import { scriptEnd } from './script.js';
import { type Attributes, FORM, Tag } from './tag.js';
import { GREATER_THAN, tagCache } from './tag-cache.js';
import { ATTRIBUTES, ELEMENTS, OTHER_ELEMENT } from './vocabulary.js';

const LESS_THAN = 60;

export interface Listener {
  readonly inSvg: boolean;
  onTag(tag: Tag): void;
  onText(start: number, end: number): void;
}

/**
 * A page's tags and text, from htmlparser2's tokenizer. Nine tags in ten on a site have come before, and the tokenizer
 * would only make the same of them again, so it is asked about the others alone.
 */
export class Tokens implements TokenizerCallbacks {
  readonly #page: TextBuffer;
  readonly #html: string;
  readonly #xhtml: boolean;
  readonly #listener: Listener;
  readonly #tokenizer: Tokenizer;
  /** The part of the page that the tokenizer was given. It is cut short where the tokenizer is stopped. */
  #start = 0;
  #end = 0;
  /** Whether the current tag is the first thing in that part. */
  #isFirst = false;
  #kind = OTHER_ELEMENT;
  #attributes: Attributes | undefined = undefined;
  #awaitsValue = false;
  /** An end tag before this lies inside a script. */
  #scriptEnd = 0;

  constructor(page: TextBuffer, xhtml: boolean, listener: Listener) {
    this.#page = page;
    this.#html = page.text;
    this.#xhtml = xhtml;
    this.#listener = listener;
    // Entities are decoded only in the few values that are kept.
    this.#tokenizer = new Tokenizer({ decodeEntities: false, recognizeSelfClosing: xhtml }, this);
  }

  read(start: number, end: number): void {
    const html = this.#html;
    const listener = this.#listener;
    for (let at = start; at < end; ) {
      if (html.charCodeAt(at) !== LESS_THAN) {
        const next = html.indexOf('<', at);
        const textEnd = next < 0 || next > end ? end : next;
        listener.onText(at, textEnd);
        at = textEnd;
      }
      const tag = tagCache.find(this.#page, at, end);
      if (tag === undefined) {
        at = this.#tokenize(at, end);
      } else {
        at = tagCache.end;
        listener.onTag(tag);
      }
    }
  }

  isInForeignContext(): boolean {
    return this.#listener.inSvg;
  }

  onopentagname(start: number, end: number): void {
    this.#begin(start, end, '<'.length);
  }

  onattribname(start: number, end: number): void {
    const from = this.#start + start;
    const to = this.#start + end;
    let name = this.#kind.read ? ATTRIBUTES.find(this.#html, from, to) : undefined;
    if (name === undefined && mayBeControlAttribute(this.#html, from)) name = this.#text(from, to).toLowerCase();
    this.#awaitsValue = false;
    if (name === undefined) return;
    this.#awaitsValue = true;
    if (this.#attributes === undefined) this.#attributes = [name, ''];
    else this.#attributes.push(name, '');
  }

  onattribdata(start: number, end: number): void {
    if (!this.#awaitsValue || this.#attributes === undefined) return;
    const value = this.#text(this.#start + start, this.#start + end);
    this.#attributes[this.#attributes.length - 1] = value.includes('&') ? decodeHTMLAttribute(value) : value;
  }

  onopentagend(last: number): void {
    this.#finish(Tag.of(this.#kind, FORM.start, this.#attributes), last, !this.#kind.raw);
  }

  onselfclosingtag(last: number): void {
    this.#finish(Tag.of(this.#kind, FORM.selfClosing, this.#attributes), last, !this.#kind.raw);
  }

  onclosetag(start: number, end: number): void {
    if (this.#start + start < this.#scriptEnd) {
      this.#end = this.#scriptEnd;
      this.#tokenizer.pause();
      return;
    }
    this.#begin(start, end, '</'.length);
    this.#finish(Tag.of(this.#kind, FORM.end), end, this.#html.charCodeAt(this.#start + end) === GREATER_THAN);
  }

  ontext(start: number, end: number): void {
    // A page that breaks off inside a tag is reported as text from -1.
    if (start < 0) return;
    this.#listener.onText(this.#start + start, this.#start + end);
    const isScript = this.#kind.name === 'script' && !this.#xhtml;
    if (isScript && this.#html.slice(this.#start + start, this.#start + end).includes('<!--'))
      this.#scriptEnd = scriptEnd(this.#html, this.#start + start);
  }

  onattribend(): void {}
  onattribentity(): void {}
  oncdata(): void {}
  oncomment(): void {}
  ondeclaration(): void {}
  onend(): void {}
  onprocessinginstruction(): void {}
  ontextentity(): void {}

  /** What goes into the cache must not keep the page alive. */
  #text(from: number, to: number): string {
    return tagCache.wantsRun && to < tagCache.end ? this.#page.copy(from, to) : this.#html.slice(from, to);
  }

  /** Runs the tokenizer until it has read a tag that plain text follows. Returns where it stopped. */
  #tokenize(start: number, end: number): number {
    this.#start = start;
    this.#end = end;
    this.#tokenizer.reset();
    this.#tokenizer.write(this.#html.slice(start, end));
    this.#tokenizer.end();
    return this.#end;
  }

  #begin(nameStart: number, nameEnd: number, openerLength: number): void {
    this.#kind = ELEMENTS.find(this.#html, this.#start + nameStart, this.#start + nameEnd) ?? OTHER_ELEMENT;
    this.#attributes = undefined;
    this.#isFirst = nameStart === openerLength;
  }

  #finish(tag: Tag, last: number, isFollowedByText: boolean): void {
    this.#listener.onTag(tag);
    if (!isFollowedByText) return;
    this.#end = this.#start + last + 1;
    this.#tokenizer.pause();
    if (tagCache.wantsRun && this.#isFirst && this.#end === tagCache.end) tagCache.keep(this.#page, this.#start, tag);
  }
}
