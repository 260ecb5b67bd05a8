import { decodeHTML } from 'entities/decode';
import { matches } from '../extract/link.js';
import type { Tag } from '../html/tag.js';
import { type Control, type Guess, guessOf } from '../leads.js';
import { shapeOf } from '../script/addresses.js';
import type { Scan } from '../script/scan.js';
import { hashOf } from '../text/words.js';
import { parameterAddresses, scanOnce, type TagLeads } from './control-tag.js';
import { Form, jumpsOf, type Labelled, type Option, type Select } from './form.js';

const MAX_OF_A_KIND = 10_000;
const MAX_LABEL_LENGTH = 60;
const MOVIE = /\.swf(?:\?|$)/i;

function keep<Item>(list: Item[], items: Iterable<Item>): void {
  for (const item of items) if (list.length < MAX_OF_A_KIND) list.push(item);
}

/** Gathers what a page's scripts, handlers, forms and embedded objects offer, as written. */
export class Controls {
  readonly guesses: Guess[] = [];
  readonly files: string[] = [];
  /** The controls that gave no address. */
  readonly unfollowed: Control[] = [];
  /** The inline scripts, and the handlers that run when the page has loaded. */
  readonly scans: Scan[] = [];
  /** Whether the next text is some control's label. */
  wantsText = false;
  #labelled: Labelled[] = [];
  #form: Form | undefined = undefined;
  #select: Select | undefined = undefined;
  /** The controls that gave no address since the last form began or ended. A form's own links may explain them. */
  #pending: Control[] = [];
  #hasJumps = false;
  #isInCode = false;

  start(tag: Tag): void {
    const { leads } = tag;
    const { name } = tag.kind;
    this.wantsText = false;
    if (name === 'form') this.#endForm();
    if (leads) this.#addHandlers(tag, leads);
    if (name === 'script') this.#addScript(tag);
    else if (name === 'form') this.#form = new Form(tag, leads);
    else if (name === 'input' || name === 'textarea') this.#form?.addField(tag, 'text', leads);
    else if (name === 'button') {
      const button = this.#form?.addField(tag, 'submit', leads);
      if (button) this.#awaitLabel([button]);
    } else if (name === 'select') {
      this.#endSelect();
      this.#select = { name: tag.attribute('name'), options: [], handlers: leads };
    } else if (name === 'option') this.#addOption(tag);
    else if (name === 'param') this.#addParameter(tag.attribute('name') ?? '', tag.attribute('value') ?? '');
    else if (tag.kind.control) this.#addEmbed(tag);
  }

  end({ kind: { name } }: Tag): void {
    if (name === 'form') this.#endForm();
    else if (name === 'select') this.#endSelect();
  }

  finish(): void {
    this.#endForm();
  }

  addLabel(html: string): void {
    const label = decodeHTML(html.trim().slice(0, MAX_LABEL_LENGTH)).replace(/\s+/g, ' ');
    if (label === '') return;
    for (const labelled of this.#labelled) labelled.label = label;
    this.wantsText = false;
  }

  /** Takes the text of the script element that is open. */
  addCode(code: string): void {
    if (this.#isInCode) this.#addScan(scanOnce(code, false));
  }

  #addScan(scan: Scan): void {
    this.scans.push(scan);
    if (scan.addresses.length > 0) keep(this.guesses, scan.addresses.map(guessOf));
    keep(this.files, scan.files);
  }

  #awaitLabel(labelled: Labelled[]): void {
    this.#labelled = labelled;
    this.wantsText = true;
  }

  #addHandlers(tag: Tag, { guesses, control, onLoad }: TagLeads): void {
    if (onLoad) this.#addScan(onLoad);
    if (control && tag.kind.name !== 'form') keep(this.#pending, [control]);
    if (guesses.length === 0) return;
    const label = tag.kind.name === 'input' ? tag.attribute('value') : undefined;
    const copies = guesses.map((guess) => ({ ...guess, label }));
    keep(this.guesses, copies);
    if (!tag.kind.closesItself || tag.kind.name === 'td' || tag.kind.name === 'li') this.#awaitLabel(copies);
  }

  #addScript(tag: Tag): void {
    const [src, type] = [tag.attribute('src'), tag.attribute('type')];
    const isCode = !type || matches(type, /(?:java|ecma|j)script|^module$/i);
    this.#isInCode = isCode && !src;
    if (isCode && src) keep(this.files, [src]);
  }

  #addOption(tag: Tag): void {
    if (!this.#select || tag.attribute('disabled') !== undefined) return;
    const option: Option = { value: tag.attribute('value') };
    keep(this.#select.options, [option]);
    if (option.value === undefined) this.#awaitLabel([option]);
    else if (/^\s*javascript:/i.test(option.value))
      keep(this.guesses, scanOnce(option.value, true).addresses.map(guessOf));
  }

  #addParameter(name: string, value: string): void {
    if (MOVIE.test(value)) this.#addMovie(value);
    else this.#addEmbedded(parameterAddresses(name, value));
  }

  #addEmbed(tag: Tag): void {
    const src = tag.attribute('src') ?? tag.attribute('data') ?? '';
    if (MOVIE.test(src)) this.#addMovie(src);
    else if (shapeOf(src) && !matches(tag.attribute('type'), /^(?:image|audio|video)\//i)) this.#addEmbedded([src]);
    this.#addEmbedded(parameterAddresses('flashvars', tag.attribute('flashvars') ?? ''));
  }

  #addMovie(src: string): void {
    const [path = '', variables = ''] = src.split('?');
    keep(this.unfollowed, [{ kind: 'flash', hash: hashOf(path.replace(/.*\//s, '')) }]);
    this.#addEmbedded(parameterAddresses('flashvars', variables));
  }

  #addEmbedded(hrefs: string[]): void {
    for (const href of hrefs) keep(this.guesses, [{ href, kind: 'embed' }]);
  }

  #endSelect(): void {
    if (!this.#select) return;
    const jumps = jumpsOf(this.#select);
    keep(this.guesses, jumps);
    if (jumps.length > 0) this.#hasJumps = true;
    else this.#form?.selects.push(this.#select);
    this.#select = undefined;
  }

  #endForm(): void {
    this.#endSelect();
    const form = this.#form;
    if (!form && this.#pending.length === 0) return;
    // A jump menu's form is only its holder, and its button's address is one of the options.
    const links = this.#hasJumps ? [] : form?.links();
    keep(this.guesses, links ?? []);
    const isExplained = ({ kind }: Control): boolean =>
      kind === 'postback' ? (links?.length ?? 0) > 0 : this.#hasJumps;
    keep(
      this.unfollowed,
      this.#pending.filter((control) => !isExplained(control)),
    );
    const control = links ? undefined : form?.control;
    if (control) keep(this.unfollowed, [control]);
    this.#form = undefined;
    this.#pending = [];
    this.#hasJumps = false;
  }
}
