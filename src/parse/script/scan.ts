import { decodeHTMLAttribute } from 'entities/decode';
import type { Guess, Invocation, ScriptLeads } from '../leads.js';
import { addressesAmongFields, shapeOf } from './addresses.js';
import { type Expression, expressionsOf, type Group, type Scope } from './expressions.js';
import * as names from './names.js';
import { CHOICE, HOLE, PARAMETERS, withHoles, withoutRoot } from './templates.js';
import { calleeOf, isInternal, isMenuItem, isNamedAsNavigation, navigationOf, requests, type Setting } from './uses.js';

/** What code does, as bits. They are stored. */
export const EFFECT = { asks: 1, submits: 2, requests: 4, computesAddress: 8 } as const;

/** A change of location to a known address. */
export interface Move {
  href: string;
  isConditional: boolean;
  isDelayed: boolean;
}

/** What a script holds for a crawler. */
export interface Scan extends Required<ScriptLeads> {
  /** What the code outside its functions does and calls, and whether it has a branch. */
  branches: boolean;
  effects: number;
  calls: string[];
  /** Where its global functions send the visitor. The name is empty for the code that runs by itself. */
  moves: Map<string, Move>;
  /** The functions that it sets a timer for. */
  timers: string[];
  /** Whether it navigates after asking if the page stands in a frame. */
  reframes: boolean;
}

export const MAX_SCRIPT_BYTES = 1024 * 1024;
const MAX_ADDRESSES = 10_000;
const MAX_CALLS = 4;
const MAX_TEMPLATES = 200;
/** Code in a string in a string is as deep as menus go. */
const MAX_QUOTING = 2;
/** Most scripts have none of this, and need no closer look. */
const WORTH_READING =
  /location|open|navigate|href|src|confirm|submit|ajax|fetch|xmlhttp|dialog|\.(?:[sx]?htm|p[hdlp]|asp|js|c[fg]|do|rtf|xls|od|act|nsf|dll)|["'`]\.*\/\w|\w\/["'`]|(?:^|[;\n])[ \t]{0,20}\w{1,60}\(["']/i;
/** A long script is most often a library. It is read only if it plainly names a page or asks a question. */
const LONG_SCRIPT_LENGTH = 32 * 1024;
const NAMES_A_PAGE =
  /\.(?:[sx]?html?|php\d?|aspx?|jsp|cfm|cgi|pdf)(?:[?#][^\s"']{0,200})?\\?["';|]|["']\\?\/[a-z][\w/-]{2,200}["']|confirm\(/i;
const CODE_IN_TEXT = /^\s*javascript:|location[.\w]{0,9}\s{0,3}[=(]|^[\w$.]{1,60}\(\s*["']/i;
/** An argument that may be part of an address, unlike a caption or a window's features. */
const ADDRESS_PART = /^[\w./?=&%-]{1,100}(?:#[^\0]*)?$/;
const ATTRIBUTE = /(?<![\w-])(href|src|value|on[a-z]{3,12})\s{0,3}=\s{0,3}(?:"([^"]*)|'([^']*)|([^\s>]*))/gi;

const isGlobal = (name: string): boolean => name !== '' && !name.includes('.');

/** The name by which other scripts can call a function. */
function globalName({ name, parent }: Scope): string | undefined {
  const bare = name.replace(/^window\./, '');
  return parent && !parent.parent && isGlobal(bare) ? bare : undefined;
}

function effectOfCall(callee: string): number {
  if (names.ASKS.test(callee)) return EFFECT.asks;
  if (names.SUBMITS.test(callee)) return EFFECT.submits;
  if (requests(callee)) return EFFECT.requests;
  const leaves = names.IN_OTHER_FRAME.test(callee) && isNamedAsNavigation(callee) && !names.OPENS.test(callee);
  return leaves ? EFFECT.computesAddress : 0;
}

/** Finds the addresses in one script. */
class Scanner {
  readonly scan: Scan;
  readonly #setting: Setting;
  readonly #quoting: number;
  /** What each function does itself. */
  readonly #effects = new Map<Scope, number>();
  readonly #invocations = new Map<Group, Invocation>();

  constructor(isControl: boolean, code: string, quoting: number) {
    this.#setting = { isControl, talksToServer: names.TALKS_TO_SERVER.test(code) };
    this.#quoting = quoting;
    this.scan = {
      guesses: [],
      invocations: [],
      files: [],
      functions: [],
      branches: false,
      effects: 0,
      calls: [],
      templates: [],
      moves: new Map(),
      timers: [],
      reframes: false,
    };
    const signs = code.length > LONG_SCRIPT_LENGTH ? NAMES_A_PAGE : WORTH_READING;
    if (code.length <= MAX_SCRIPT_BYTES && (isControl || signs.test(code))) this.#read(code);
  }

  #read(code: string): void {
    const { expressions, scopes } = expressionsOf(code);
    const [top] = scopes as [Scope];
    for (const scope of scopes) for (const callee of scope.calls) this.#note(scope, effectOfCall(callee));
    for (const expression of expressions) this.#examine(expression, top);
    this.scan.functions = [...this.#functionsIn(scopes)];
    this.scan.invocations = [...this.#invocations.values()];
    this.scan.branches = top.tested !== undefined;
    this.scan.effects = this.#effects.get(top) ?? 0;
    this.scan.calls = [...new Set(top.calls.filter(isGlobal))].slice(0, MAX_CALLS);
  }

  /** A function does what those inside it do, and those that it calls. */
  #functionsIn(scopes: Scope[]): Map<string, number> {
    const functions = new Map<string, number>();
    const add = (scope: Scope, effects: number): void => {
      const name = effects ? globalName(scope) : undefined;
      if (name) functions.set(name, (functions.get(name) ?? 0) | effects);
    };
    for (const [scope, effects] of this.#effects) {
      let outermost = scope;
      for (let steps = 0; outermost.parent?.parent && steps < MAX_CALLS; steps++) outermost = outermost.parent;
      add(outermost, effects);
    }
    for (const scope of scopes) for (const callee of scope.calls) add(scope, functions.get(callee) ?? 0);
    return functions;
  }

  #note(scope: Scope, effect: number): void {
    if (effect) this.#effects.set(scope, (this.#effects.get(scope) ?? 0) | effect);
  }

  #examine(expression: Expression, top: Scope): void {
    const { text, target, group } = expression;
    const navigation = navigationOf(expression);
    if (group.scope === top && names.TIMER.test(group.callee))
      this.scan.timers.push(text === HOLE ? expression.source : (/^\s*([\w$]*)/.exec(text)?.[1] ?? ''));
    if (!navigation && isGlobal(group.callee)) this.#readArgument(expression);
    if (navigation) this.#navigate(expression, navigation === 'moves', top);
    else if (text.length < 4 || isInternal(expression)) return;
    else if (/<[a-z]/i.test(text)) this.#readMarkup(expression);
    else if (CODE_IN_TEXT.test(text)) this.#readQuoted(expression, expression.template);
    else if (/(?:^|\.)src$/.test(target) && /\.js(?:\?|$)/.test(text) && !text.includes(HOLE))
      this.scan.files.push(text);
    else {
      this.#readMention(expression);
      if (isNamedAsNavigation(group.callee) && /[./]/.test(text)) this.#addTemplate(expression, expression.template);
    }
  }

  /** Keeps the known arguments of a call, since the function may stand in another script and make an address of them. */
  #readArgument(expression: Expression): void {
    const { template, group, index, binding } = expression;
    const isKnown = template === CHOICE || ADDRESS_PART.test(template);
    if (binding || index >= PARAMETERS.length || !isKnown || isInternal(expression)) return;
    if (this.#invocations.size >= MAX_ADDRESSES) return;
    const invocation = this.#invocations.get(group) ?? {
      ...this.#wayTo(expression),
      kind: 'script',
      name: group.callee,
      args: [],
    };
    while (invocation.args.length < index) invocation.args.push(HOLE);
    invocation.args[index] = template;
    this.#invocations.set(group, invocation);
  }

  #navigate(expression: Expression, moves: boolean, top: Scope): void {
    const { text, source, group, isConditional } = expression;
    const { scope } = group;
    const reframes = moves && (scope.tested?.slice(-8) ?? []).some((name) => names.FRAMES.test(name));
    this.scan.reframes ||= reframes;
    // A frameset is often told which page to show, and is no new page for that.
    const href = (reframes ? text.replace(/\?.*/s, '') : text).replaceAll('\\', '/');
    if (href.includes(HOLE)) {
      if (!/(?:href|location|URL)$/.test(source) || href !== HOLE) this.#note(scope, EFFECT.computesAddress);
      this.#addTemplate(expression, expression.template);
      this.#readMention(expression);
    } else if (shapeOf(href)) {
      const isAction = this.#add(expression, { href, kind: 'script' });
      const isDelayed = names.TIMER.test(scope.passedTo);
      const runsOnLoad = /onload$/i.test(scope.name) || /^(?:\$|jQuery)$|\.ready$/.test(scope.passedTo);
      const runsByItself = scope === top || (scope.parent === top && (isDelayed || runsOnLoad));
      if (moves && !reframes && !isAction && (runsByItself || scope.name))
        this.#move(runsByItself ? '' : scope.name, { href, isConditional, isDelayed });
    } else if (CODE_IN_TEXT.test(href)) this.#readQuoted(expression, href);
  }

  #move(name: string, move: Move): void {
    if (!this.scan.moves.has(name)) this.scan.moves.set(name, move);
  }

  #readMention(expression: Expression): void {
    const href = withoutRoot(expression.text).trim();
    const fields = addressesAmongFields(href);
    const shape = fields.length > 0 ? undefined : shapeOf(href);
    const isWhole = shape !== 'path' || !expression.text.startsWith(HOLE);
    if (shape && isWhole && isMenuItem(expression, href, shape, this.#setting)) fields.push(href);
    for (const field of fields) this.#add(expression, { href: field, kind: 'script-text' });
  }

  #readMarkup(expression: Expression): void {
    for (const tag of expression.template.split('<')) {
      const name = /^[a-z]*/i.exec(tag)?.[0].toLowerCase() ?? '';
      const isAction = /confirm|data-method/i.test(tag.replace(/>.*/s, '')) || undefined;
      for (const [, attribute = '', ...values] of tag.matchAll(ATTRIBUTE)) {
        const value = decodeHTMLAttribute(values.join(''));
        const href = /\.\w/.test(value) ? withoutRoot(withHoles(value)) : withHoles(value);
        const shape = shapeOf(href);
        const isLink = /^(?:a|area) href$|^i?(?:frame|layer) src$/.test(`${name} ${attribute.toLowerCase()}`);
        if (/^on/i.test(attribute) || /^\s*javascript:/i.test(value)) this.#readQuoted(expression, value);
        else if (name === 'script' && /src/i.test(attribute) && !href.includes(HOLE)) this.scan.files.push(href);
        else if (shape && (isLink || (name === 'option' && shape !== 'word')))
          this.#add(expression, { href, kind: 'script', isAction });
        else if (isLink && !isAction) this.#addTemplate(expression, value);
      }
    }
  }

  /** Reads code that stands in a string, for `eval`, a timer or a handler that is yet to be written. */
  #readQuoted(expression: Expression, code: string): void {
    if (this.#quoting >= MAX_QUOTING) return;
    const inner = new Scanner(true, withoutScheme(code), this.#quoting + 1).scan;
    const { scope, callee } = expression.group;
    const move = !scope.parent && names.TIMER.test(callee) && inner.moves.get('');
    if (move)
      this.#move('', { ...move, isConditional: move.isConditional || expression.isConditional, isDelayed: true });
    this.#note(scope, inner.effects);
    for (const guess of inner.guesses) this.#add(expression, guess);
    for (const { name, text } of inner.templates) if (name === '') this.#addTemplate(expression, text);
  }

  #addTemplate({ group: { scope }, caseLabel }: Expression, text: string): void {
    const name = scope.parent ? globalName(scope) : '';
    const template = withoutRoot(text);
    const canBeFilled = !template.includes(HOLE) && withHoles(template) !== template;
    if (name !== undefined && canBeFilled && this.scan.templates.length < MAX_TEMPLATES)
      this.scan.templates.push({ name, text: template, caseLabel });
  }

  /** Returns whether the address is an action. */
  #add(expression: Expression, guess: Guess): boolean {
    const way = this.#wayTo(expression, guess);
    if (this.scan.guesses.length < MAX_ADDRESSES) this.scan.guesses.push({ ...guess, ...way });
    return way.isAction === true;
  }

  /** What happens before an expression is used. `inner` is what is known of its address already. */
  #wayTo(expression: Expression, inner: Partial<Guess> = {}): Pick<Guess, 'isAction' | 'calls'> {
    const { group, callsBefore } = expression;
    const { scope } = group;
    const callee = calleeOf(expression);
    const isStep = scope.parent !== undefined || this.#setting.isControl;
    const before = isStep ? scope.calls.slice(Math.max(0, callsBefore - MAX_CALLS), callsBefore) : [callee];
    const calls = [...new Set([...(inner.calls ?? []), ...before])].filter(isGlobal);
    // A callback belongs to the question of the function that holds it, or of the call that takes it.
    const holder = scope.name === '' && scope.parent?.parent ? scope.parent : scope;
    const effects = (this.#effects.get(scope) ?? 0) | (this.#effects.get(holder) ?? 0) | effectOfCall(scope.passedTo);
    const isCommand = names.NAMED_AS_ACTION.test(callee.replace(/.*\./, '')) && shapeOf(inner.href ?? '') !== 'file';
    const isAction = inner.isAction || (effects & EFFECT.asks) !== 0 || isCommand;
    return { isAction: isAction || undefined, calls: calls.length > 0 ? calls : undefined };
  }
}

const withoutScheme = (code: string): string => code.replace(/^\s*javascript:/i, '');

/** Reads a script without running it. A control's code is a handler or a `javascript:` URL. */
export const scanScript = (code: string, isControl = false): Scan =>
  new Scanner(isControl, withoutScheme(code), 0).scan;
