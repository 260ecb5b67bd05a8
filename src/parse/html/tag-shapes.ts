import { type TextBuffer, UNITS } from '../text/buffer.js';
import { mix } from '../text/words.js';
import type { Form } from './tag.js';
import { GREATER_THAN } from './tag-cache.js';
import type { ElementKind } from './vocabulary.js';

const MAX_TAG_LENGTH = 2000;
const MAX_SHAPES = 4000;
const QUOTE = 34;

/** What the tokenizer makes of a tag, whatever stands between its double quotes. */
export interface Shape {
  kind: ElementKind;
  form: Form;
  /** The attribute that each quoted value belongs to, where that is one of interest. */
  names: (string | undefined)[];
}

/** The tag that was last looked up: its characters outside quotes, and where in the page each value starts and ends. */
const outline = new Uint16Array(MAX_TAG_LENGTH);
const bounds = new Int32Array(MAX_TAG_LENGTH);

/** A site has a few hundred shapes of tag, such as `<a href="" title="">`. It forgets them all when it is full. */
class TagShapes {
  /** Where the tag that was last looked up ends, or -1. */
  end = -1;
  #length = 0;
  #valueCount = 0;
  #hash = 0;
  readonly #shapes = new Map<number, { outline: Uint16Array; shape: Shape }>();

  /** The shape of the characters from `start` to the next `>` outside quotes, if that comes before `limit`. */
  find(page: TextBuffer, start: number, limit: number): Shape | undefined {
    const size = Math.min(limit - start, MAX_TAG_LENGTH);
    const first = page.show(start, start + size);
    const stop = first + size;
    let hash = 0;
    let length = 0;
    let count = 0;
    let at = first;
    for (; at < stop && UNITS[at] !== GREATER_THAN; at++) {
      const code = UNITS[at] as number;
      outline[length++] = code;
      hash = mix(hash, code);
      if (code !== QUOTE) continue;
      bounds[count++] = start + ++at - first;
      while (at < stop && UNITS[at] !== QUOTE) at++;
      bounds[count++] = start + at - first;
    }
    this.end = at < stop ? start + at - first + 1 : -1;
    this.#length = length;
    this.#valueCount = count >> 1;
    this.#hash = hash >> 1;
    const known = at < stop ? this.#shapes.get(this.#hash) : undefined;
    if (known?.outline.length !== length) return undefined;
    for (let index = 0; index < length; index++) if (known.outline[index] !== outline[index]) return undefined;
    return known.shape;
  }

  valueStart(index: number): number {
    return bounds[index * 2] as number;
  }

  valueEnd(index: number): number {
    return bounds[index * 2 + 1] as number;
  }

  /** Keeps the shape of the tag that was last looked up, unless some of its quotes are no value's. */
  keep(shape: Shape): void {
    if (shape.names.length !== this.#valueCount) return;
    if (this.#shapes.size >= MAX_SHAPES) this.#shapes.clear();
    this.#shapes.set(this.#hash, { outline: outline.slice(0, this.#length), shape });
  }
}

export const tagShapes = new TagShapes();
