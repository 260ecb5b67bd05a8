import { leadsOfTag, type TagLeads } from '../controls/control-tag.js';
import type { Link } from '../extract/link.js';
import { type ElementKind, KIND_COUNT, OTHER_ELEMENT } from './vocabulary.js';

export const FORM = { start: 0, selfClosing: 1, end: 2 } as const;
const FORM_COUNT = Object.keys(FORM).length;
export type Form = (typeof FORM)[keyof typeof FORM];

/** Names and values by turns. */
export type Attributes = string[];

/** An empty literal would be another kind of array to V8, which would then compile its readers again. */
const NO_ATTRIBUTES: Attributes = [''].slice(1);

/** Tags with no attribute of interest, by their kind's number and their form. */
const bare: (Tag | undefined)[] = new Array(KIND_COUNT * FORM_COUNT).fill(undefined);

/** A start or end tag. It says nothing of its place, so one object serves wherever the same characters stand. */
export class Tag {
  /** Stands for a comment in the cache of tags. */
  static readonly COMMENT = new Tag(OTHER_ELEMENT, FORM.end, NO_ATTRIBUTES);
  readonly kind: ElementKind;
  readonly form: Form;
  readonly leads: TagLeads | undefined;
  #links: Link[] | undefined = undefined;
  readonly #attributes: Attributes;

  private constructor(kind: ElementKind, form: Form, attributes: Attributes) {
    this.kind = kind;
    this.form = form;
    this.#attributes = attributes;
    this.leads = leadsOfTag(attributes);
  }

  static of(kind: ElementKind, form: Form, attributes?: Attributes): Tag {
    if (attributes !== undefined) return new Tag(kind, form, attributes);
    const index = kind.number * FORM_COUNT + form;
    bare[index] ??= new Tag(kind, form, NO_ATTRIBUTES);
    return bare[index];
  }

  /** The first of two attributes with one name counts. */
  attribute(name: string): string | undefined {
    const attributes = this.#attributes;
    for (let index = 0; index < attributes.length; index += 2) {
      if (attributes[index] === name) return attributes[index + 1] as string;
    }
    return undefined;
  }

  get links(): Link[] {
    if (this.#links) return this.#links;
    this.#links = [];
    for (const extractor of this.kind.extractors) {
      const link = extractor.extract(this);
      if (link) this.#links.push(link);
    }
    return this.#links;
  }
}
