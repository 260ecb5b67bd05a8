import type { Element } from '../extract/link.js';
import type { Control, Guess } from '../leads.js';
import { EFFECT } from '../script/scan.js';
import { hashOf } from '../text/words.js';
import { behind, type TagLeads } from './control-tag.js';
import { type Labelled, MAX_CHOICES, type Select } from './jump-menu.js';

interface Button extends Labelled {
  field: Field | undefined;
  action: string | undefined;
  handlers: TagLeads | undefined;
}

type Field = [name: string, value: string];

const valuesOf = ({ options }: Select): string[] => options.flatMap(({ value, label }) => (value ?? label) || []);

/** Letters beyond ASCII stay, so that they are escaped later in the page's own encoding. */
const escaped = (text: string): string =>
  text.replace(/[\0-\x7f]+/g, (ascii) => new URLSearchParams({ '': ascii }).toString().slice(1));

/** A form, as its fields are read. */
export class Form {
  readonly selects: Select[] = [];
  readonly #action: string;
  readonly handlers: TagLeads | undefined;
  readonly #hidden: Field[] = [];
  readonly #buttons: Button[] = [];
  readonly #names: string[] = [];
  #isGet: boolean;
  #takesInput = false;
  #isLogin = false;

  constructor(tag: Element, handlers: TagLeads | undefined) {
    this.#action = tag.attribute('action') ?? '';
    this.#isGet = /^(?:get)?$/i.test(tag.attribute('method')?.trim() ?? '');
    this.handlers = handlers;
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
    if (choices.length * buttons.length > MAX_CHOICES) return undefined;
    return buttons.flatMap(({ field, label, action = this.#action, handlers }) =>
      choices.flatMap((choice) => {
        const fields = [...this.#hidden, ...choice, ...(field ? [field] : [])];
        const query = fields.map((pair) => pair.map(escaped).join('=')).join('&');
        const href = action.replace(/[?#].*/s, '') + (query && `?${query}`);
        return href ? behind<Guess>({ href, kind: 'form', label }, [this.handlers, handlers, select?.handlers]) : [];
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
