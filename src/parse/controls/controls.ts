import { decodeHTML } from 'entities/decode';
import { matches } from '../extract/link.js';
import type { Tag } from '../html/tag.js';
import type { Control, Guess, Invocation } from '../leads.js';
import { shapeOf } from '../script/addresses.js';
import type { Scan } from '../script/scan.js';
import { hashOf } from '../text/words.js';
import { parameterAddresses, scanOnce, type TagLeads } from './control-tag.js';
import { Form } from './form.js';
import { type Jumps, jumpsOf, type Labelled, type Option, type Select } from './jump-menu.js';

const MAX_OF_A_KIND = 10_000;
const MAX_LABEL_LENGTH = 60;
const NO_FIELD = /^(?:button|image|submit|reset|hidden)$/i;
const MOVIE = /\.swf(?:\?|$)/i;

function keep<Item>(list: Item[], items: Iterable<Item>): void {
  for (const item of items) if (list.length < MAX_OF_A_KIND) list.push(item);
}

/** Gathers what a page's scripts, handlers, forms and embedded objects offer, as written. */
export class Controls {
  readonly guesses: Guess[] = [];
  readonly invocations: Invocation[] = [];
  readonly files: string[] = [];
  /** The controls that gave no address. */
  readonly unfollowed: Control[] = [];
  /** The inline scripts, and the handlers that run when the page has loaded. */
  readonly scans: Scan[] = [];
  /** Whether the next text is some control's label. */
  wantsText = false;
  #labelled: Labelled[] = [];
  #form: Form | undefined = undefined;
  /** The last select. It waits for the next control, which may be its "Go" button. */
  #select: Select | undefined = undefined;
  /** The controls that gave no address since the last form began or ended. A form's own links may explain them. */
  #pending: Control[] = [];
  #hasJumps = false;
  /** Whether the form has a field other than a select, whose value a button may read just as well. */
  #hasField = false;
  #isInCode = false;

  start(tag: Tag): void {
    const { leads } = tag;
    const { name } = tag.kind;
    this.#endLabel();
    if (name === 'form') this.#endForm();
    else if (name === 'select') this.#endSelect();
    else if (name === 'textarea' || (name === 'input' && !matches(tag.attribute('type'), NO_FIELD)))
      this.#hasField = true;
    else if (leads && name !== 'option') this.#endSelect(tag);
    if (leads) this.#addHandlers(tag, leads);
    if (name === 'script') this.#addScript(tag);
    else if (name === 'form') this.#form = new Form(tag, leads);
    else if (name === 'input' || name === 'textarea') this.#form?.addField(tag, 'text', leads);
    else if (name === 'button') {
      const button = this.#form?.addField(tag, 'submit', leads);
      if (button) this.#awaitLabel([button]);
    } else if (name === 'select') this.#select = { name: tag.attribute('name'), options: [], handlers: leads };
    else if (name === 'option') this.#addOption(tag);
    else if (name === 'param') this.#addParameter(tag.attribute('name') ?? '', tag.attribute('value') ?? '');
    else if (tag.kind.control) this.#addEmbed(tag);
  }

  end({ kind: { name } }: Tag): void {
    if (name === 'form') this.#endForm();
  }

  finish(): void {
    this.#endForm();
  }

  addLabel(html: string): void {
    const label = decodeHTML(html.trim().slice(0, MAX_LABEL_LENGTH)).replace(/\s+/g, ' ');
    if (label === '') return;
    for (const labelled of this.#labelled) labelled.label = label;
    this.#endLabel();
  }

  /** Takes the text of the script element that is open. */
  addCode(code: string): void {
    if (this.#isInCode) this.#addScan(scanOnce(code, false));
  }

  #addScan(scan: Scan): void {
    this.scans.push(scan);
    keep(this.guesses, scan.guesses);
    keep(this.invocations, scan.invocations);
    keep(this.files, scan.files);
  }

  #awaitLabel(labelled: Labelled[]): void {
    keep(this.#labelled, labelled);
    this.wantsText = true;
  }

  #endLabel(): void {
    if (this.wantsText) this.#labelled = [];
    this.wantsText = false;
  }

  #addHandlers(tag: Tag, leads: TagLeads): void {
    const { control, onLoad } = leads;
    if (onLoad) this.#addScan(onLoad);
    if (control && tag.kind.name !== 'form') keep(this.#pending, [control]);
    this.#addLeads(leads, tag);
  }

  /** They get the label of the tag that is clicked. */
  #addLeads({ guesses, invocations }: Jumps, tag?: Tag): void {
    if (guesses.length + invocations.length === 0) return;
    // A tag is shared by all pages that have it, so its label goes on copies.
    const label = tag?.kind.name === 'input' ? tag.attribute('value') : undefined;
    const guessCopies = guesses.map((guess) => ({ ...guess, label }));
    const invocationCopies = invocations.map((invocation) => ({ ...invocation, label }));
    keep(this.guesses, guessCopies);
    keep(this.invocations, invocationCopies);
    if (tag && (!tag.kind.closesItself || tag.kind.name === 'td' || tag.kind.name === 'li'))
      this.#awaitLabel([...guessCopies, ...invocationCopies]);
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
    else if (/^\s*javascript:/i.test(option.value)) keep(this.guesses, scanOnce(option.value, true).guesses);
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

  /** `button` is the first tag with a handler after the select. */
  #endSelect(button?: Tag): void {
    const select = this.#select;
    if (!select) return;
    const trigger = select.handlers || this.#hasField ? undefined : button;
    const onSubmit = this.#hasField ? undefined : this.#form?.handlers;
    const jumps = jumpsOf(select, select.handlers ?? trigger?.leads ?? onSubmit);
    this.#addLeads(jumps, trigger);
    if (jumps.guesses.length > 0) this.#hasJumps = true;
    else this.#form?.selects.push(select);
    this.#select = undefined;
  }

  #endForm(): void {
    this.#endSelect();
    this.#hasField = false;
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
