import { decodeHTMLAttribute } from 'entities/decode';
import { QuoteType, Tokenizer, type TokenizerCallbacks } from 'htmlparser2';
import { detached } from '../../url/key.js';
import { mayBeControlAttribute } from '../controls/control-tag.js';
import type { TextBuffer } from '../text/buffer.js';
import { scriptEnd } from './script.js';
import { type Attributes, FORM, type Form, Tag } from './tag.js';
import { GREATER_THAN, tagCache } from './tag-cache.js';
import { type Shape, tagShapes } from './tag-shapes.js';
import { ATTRIBUTES, ELEMENTS, OTHER_ELEMENT } from './vocabulary.js';

const LESS_THAN = 60;

export interface Listener {
  readonly inSvg: boolean;
  onTag(tag: Tag): void;
  onText(start: number, end: number): void;
}

/**
 * A page's tags and text, from htmlparser2's tokenizer. Nine tags in ten on a site have come before, and nearly all
 * the others differ from an earlier one only in their quoted values. The tokenizer is asked about the rest alone.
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
  /** The attribute that is being read, if it is of interest. */
  #name: string | undefined = undefined;
  /** The names for the current tag's shape. Undefined when it has none, as a value of interest is not in quotes. */
  #quotedNames: Shape['names'] | undefined = undefined;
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
        at = this.#readNew(at, end);
      } else {
        at = tagCache.end;
        if (tag !== Tag.COMMENT) listener.onTag(tag);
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
    this.#name = this.#kind.read ? ATTRIBUTES.find(this.#html, from, to) : undefined;
    if (this.#name === undefined && mayBeControlAttribute(this.#html, from))
      this.#name = detached(this.#html.slice(from, to).toLowerCase());
    if (this.#name === undefined) return;
    this.#attributes ??= [];
    this.#attributes.push(this.#name, '');
  }

  onattribdata(start: number, end: number): void {
    if (this.#name === undefined || this.#attributes === undefined) return;
    this.#attributes[this.#attributes.length - 1] = this.#value(this.#start + start, this.#start + end);
  }

  onattribend(quote: QuoteType): void {
    if (quote === QuoteType.Double) this.#quotedNames?.push(this.#name);
    else if (this.#name !== undefined) this.#quotedNames = undefined;
  }

  onopentagend(last: number): void {
    this.#finish(FORM.start, last, !this.#kind.raw);
  }

  onselfclosingtag(last: number): void {
    this.#finish(FORM.selfClosing, last, !this.#kind.raw);
  }

  oncomment(start: number, last: number): void {
    if (start === '<!--'.length && this.#html.startsWith('<!--', this.#start)) this.#stopAfter(Tag.COMMENT, last);
  }

  onclosetag(start: number, end: number): void {
    if (this.#start + start < this.#scriptEnd) {
      this.#end = this.#scriptEnd;
      this.#tokenizer.pause();
      return;
    }
    this.#begin(start, end, '</'.length);
    this.#finish(FORM.end, end, this.#html.charCodeAt(this.#start + end) === GREATER_THAN);
  }

  ontext(start: number, end: number): void {
    // A page that breaks off inside a tag is reported as text from -1.
    if (start < 0) return;
    this.#listener.onText(this.#start + start, this.#start + end);
    const isScript = this.#kind.name === 'script' && !this.#xhtml;
    if (isScript && this.#html.slice(this.#start + start, this.#start + end).includes('<!--'))
      this.#scriptEnd = scriptEnd(this.#html, this.#start + start);
  }

  onattribentity(): void {}
  oncdata(): void {}
  ondeclaration(): void {}
  onend(): void {}
  onprocessinginstruction(): void {}
  ontextentity(): void {}

  /** What goes into the cache must not keep the page alive. */
  #value(from: number, to: number): string {
    const value = tagCache.wantsRun && to < tagCache.end ? this.#page.copy(from, to) : this.#html.slice(from, to);
    return value.includes('&') ? decodeHTMLAttribute(value) : value;
  }

  /** Reads on from a tag that is not in the cache. Returns where it stopped. */
  #readNew(start: number, end: number): number {
    const shape = tagShapes.find(this.#page, start, end);
    if (shape === undefined) return this.#tokenize(start, end);
    let attributes: Attributes | undefined;
    for (let index = 0; index < shape.names.length; index++) {
      const name = shape.names[index];
      if (name === undefined) continue;
      const value = this.#value(tagShapes.valueStart(index), tagShapes.valueEnd(index));
      if (attributes === undefined) attributes = [name, value];
      else attributes.push(name, value);
    }
    const tag = Tag.of(shape.kind, shape.form, attributes);
    const tagEnd = tagShapes.end;
    tagCache.keep(this.#page, start, tagEnd, tag);
    this.#listener.onTag(tag);
    return tagEnd;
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
    this.#quotedNames = [];
    this.#isFirst = nameStart === openerLength;
  }

  #finish(form: Form, last: number, isFollowedByText: boolean): void {
    const tag = Tag.of(this.#kind, form, this.#attributes);
    this.#listener.onTag(tag);
    if (!isFollowedByText) return;
    this.#stopAfter(this.#isFirst ? tag : undefined, last);
    if (this.#isFirst && this.#quotedNames && this.#end === tagShapes.end)
      tagShapes.keep({ kind: this.#kind, form, names: this.#quotedNames });
  }

  /** `tag` is given when it is all that the tokenizer has read. */
  #stopAfter(tag: Tag | undefined, last: number): void {
    this.#end = this.#start + last + 1;
    this.#tokenizer.pause();
    if (tag) tagCache.keep(this.#page, this.#start, this.#end, tag);
  }
}
