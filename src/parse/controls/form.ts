import type { Element } from '../extract/link.js';
import type { Control, Guess } from '../leads.js';
import { shapeOf } from '../script/addresses.js';
import { HOLE } from '../script/lexer.js';
import { EFFECT } from '../script/scan.js';
import { hashOf } from '../text/words.js';
import type { TagLeads } from './control-tag.js';

/** Something with words on it. They are filled in when they have been read. */
export interface Labelled {
  label?: string;
}

export interface Option extends Labelled {
  /** Without one, its label is sent. */
  value: string | undefined;
}

export interface Select {
  name: string | undefined;
  options: Option[];
  handlers: TagLeads | undefined;
}

interface Button extends Labelled {
  field: Field | undefined;
  action: string | undefined;
  handlers: TagLeads | undefined;
}

type Field = [name: string, value: string];

/** A select with more options than this is a list of values, such as years or countries. */
const MAX_FORM_LINKS = 500;

const valuesOf = ({ options }: Select): string[] => options.flatMap(({ value, label }) => (value ?? label) || []);

const withHandlers = (guess: Guess, handlers: (TagLeads | undefined)[]): Guess => {
  const calls = handlers.flatMap((one) => one?.calls ?? []);
  const isAction = handlers.some((one) => (one?.effects ?? 0) & EFFECT.asks) || undefined;
  return { ...guess, isAction, calls: calls.length > 0 ? calls : undefined };
};

/** The pages that a select leads to: its options are addresses, or its handler makes addresses of them. */
export function jumpsOf(select: Select): Guess[] {
  const [template] = select.handlers?.templates ?? [];
  const values = select.options.flatMap(({ value }) => (value && !/^(?:-1|0|none|null)$/i.test(value) ? value : []));
  const hrefs = template
    ? values.map((value) => template.replace(HOLE, () => value)).filter(shapeOf)
    : values.filter((value) => (shapeOf(value) ?? 'word') !== 'word');
  return hrefs.map((href) => withHandlers({ href, kind: 'jump-menu' }, [select.handlers]));
}

/** Letters beyond ASCII stay, so that they are escaped later in the page's own encoding. */
const escaped = (text: string): string =>
  text.replace(/[\0-\x7f]+/g, (ascii) => new URLSearchParams({ '': ascii }).toString().slice(1));

/** A form, as its fields are read. */
export class Form {
  readonly selects: Select[] = [];
  readonly #action: string;
  readonly #handlers: TagLeads | undefined;
  readonly #hidden: Field[] = [];
  readonly #buttons: Button[] = [];
  readonly #names: string[] = [];
  #isGet: boolean;
  #takesInput = false;
  #isLogin = false;

  constructor(tag: Element, handlers: TagLeads | undefined) {
    this.#action = tag.attribute('action') ?? '';
    this.#isGet = /^(?:get)?$/i.test(tag.attribute('method')?.trim() ?? '');
    this.#handlers = handlers;
  }

  /** Returns a button that submits the form. */
  addField(tag: Element, usualType: string, handlers: TagLeads | undefined): Labelled | undefined {
    const type = tag.attribute('type')?.trim().toLowerCase() || usualType;
    const [name, value] = [tag.attribute('name'), tag.attribute('value')];
    if (tag.attribute('disabled') !== undefined || type === 'reset') return undefined;
    const submits = type === 'submit' || type === 'image' || ((handlers?.effects ?? 0) & EFFECT.submits) !== 0;
    if (type === 'hidden' && name) this.#hidden.push([name, value ?? '']);
    else if (type !== 'hidden' && type !== 'button' && type !== 'submit' && type !== 'image') {
      this.#takesInput = true;
      this.#isLogin ||= type === 'password';
      this.#names.push(name ?? '');
    } else if (submits) {
      this.#isGet &&= !/post/i.test(tag.attribute('formmethod') ?? '');
      const field: Field | undefined = name && type === 'submit' ? [name, value ?? ''] : undefined;
      const button = { field, label: value, action: tag.attribute('formaction'), handlers };
      this.#buttons.push(button);
      return button;
    }
    return undefined;
  }

  /** The URLs that a visitor can send the form to, if they are few. */
  links(): Guess[] | undefined {
    const [select, second] = this.selects.filter(({ name }) => name);
    if (!this.#isGet || this.#takesInput || second || /^\s*(?!https?:)\w+:/i.test(this.#action)) return undefined;
    const choices = select ? valuesOf(select).map((value): Field[] => [[select.name as string, value]]) : [[]];
    const submitsItself = (select?.handlers?.effects ?? 0) & EFFECT.submits;
    const buttons: Partial<Button>[] = this.#buttons.length === 0 && submitsItself ? [{}] : this.#buttons;
    if (choices.length * buttons.length > MAX_FORM_LINKS) return undefined;
    return buttons.flatMap(({ field, label, action = this.#action, handlers }) =>
      choices.flatMap((choice) => {
        const fields = [...this.#hidden, ...choice, ...(field ? [field] : [])];
        const query = fields.map((pair) => pair.map(escaped).join('=')).join('&');
        const href = action.replace(/[?#].*/s, '') + (query && `?${query}`);
        return href ? withHandlers({ href, kind: 'form', label }, [this.#handlers, handlers, select?.handlers]) : [];
      }),
    );
  }

  /** Undefined for a form that hides no public page: a login, or one with nothing to fill in or press. */
  get control(): Control | undefined {
    const names = [...this.#names, ...this.selects.map(({ name }) => name)];
    if (this.#isLogin || (names.length === 0 && this.#buttons.length === 0)) return undefined;
    return { kind: 'form', hash: hashOf([this.#isGet, ...names].join()) };
  }
}
