import { unescaped } from '../../url/escapes.js';
import { type Token, tokensOf } from './lexer.js';
import { CONDITIONS, ESCAPES, KEYWORDS, UNESCAPES } from './names.js';
import { CHOICE, HOLE, PARAMETERS, withHoles } from './templates.js';

/** A function, or the code outside all functions. */
export interface Scope {
  parent: Scope | undefined;
  /** What it is declared as or assigned to, if anything. */
  name: string;
  parameters: string[];
  /** The function that it is passed to, if any. */
  passedTo: string;
  /** The names that it has called so far. */
  calls: string[];
  /** The names that its conditions have tested so far. Undefined before its first branch. */
  tested: string[] | undefined;
}

/** A pair of brackets, or the whole script. */
export interface Group {
  parent: Group | undefined;
  scope: Scope;
  type: 'block' | 'object' | 'array' | 'call' | 'condition' | 'parentheses';
  callee: string;
  /** The texts directly inside it. */
  texts: string[];
  /** The label of the `case` that is being read. */
  caseLabel: string | undefined;
}

/** A text that the script puts together, and where it goes. */
export interface Expression {
  /** With HOLE for each part that cannot be known. */
  text: string;
  /** The same, but it tells the parts that a call or a select can fill in. */
  template: string;
  /** The last name in it, such as `this.value`. */
  source: string;
  /** The variable or property that takes it, if any. */
  target: string;
  /** How it is taken: as a variable's first value, by `=`, as an array's element, or as an object's property. */
  binding: 'declared' | 'assigned' | 'element' | 'property' | undefined;
  group: Group;
  /** Its place among the arguments or elements of its group. */
  index: number;
  /** How many calls its scope had made before it, and whether that had branched. */
  callsBefore: number;
  isConditional: boolean;
  caseLabel: string | undefined;
}

/** The expression that is being read in a group. */
interface Reading extends Pick<Expression, 'source' | 'target' | 'binding' | 'index'> {
  group: Group;
  text: string | undefined;
  hasLiteral: boolean;
  isCompared: boolean;
  openTernaries: number;
  /** Set between a function's keyword or arrow and its body. */
  functionName: string | undefined;
}

const MAX_NESTING = 200;
const MAX_TEXT_LENGTH = 100_000;
const MAX_CONSTANT_LENGTH = 500;
const NOTHING: Token = { type: 'mark', text: ';' };
const BEFORE_OBJECT = new Set(['=', '(', ',', '[', ':', '?', '||', 'return']);
/** A number after one of these is part of a sum, which is not worked out. */
const ARITHMETIC = new Set('+-*/%');
const JOINS = new Set(['+', '+=']);
const DECLARES = new Set(['var', 'let', 'const']);

/** Follows brackets, assignments and `+` through a script's tokens. It builds no tree and runs nothing. */
class ExpressionReader {
  readonly expressions: Expression[] = [];
  readonly scopes: Scope[] = [];
  readonly #constants = new Map<string, string>();
  readonly #outer: Reading[] = [];
  /** Those of the function whose body is yet to come. */
  readonly #parameters: string[] = [];
  #now = this.#begin(undefined, 'block', '', this.#scope(undefined, '', ''));
  #last = NOTHING;
  #beforeLast = NOTHING;

  read(code: string): this {
    for (const token of tokensOf(code)) {
      if (token.type === 'mark') this.#mark(token.text);
      else if (token.type === 'name') this.#name(token.text);
      else if (token.type === 'string') this.#operand(token.text, true);
      else this.#operand(token.type === 'regex' || ARITHMETIC.has(this.#last.text) ? HOLE : token.text, false);
      this.#beforeLast = this.#last;
      this.#last = token;
    }
    this.#end();
    return this;
  }

  #scope(parent: Scope | undefined, name: string, passedTo: string): Scope {
    const parameters = this.#parameters.splice(0).slice(0, PARAMETERS.length);
    for (const parameter of parameters) this.#constants.delete(parameter);
    const scope = { parent, name, parameters, passedTo, calls: [], tested: undefined };
    this.scopes.push(scope);
    return scope;
  }

  #begin(parent: Group | undefined, type: Group['type'], callee: string, scope: Scope): Reading {
    return {
      group: {
        parent,
        scope,
        type,
        callee,
        texts: [],
        caseLabel: parent?.scope === scope ? parent.caseLabel : undefined,
      },
      text: undefined,
      source: '',
      target: '',
      binding: undefined,
      index: 0,
      hasLiteral: false,
      isCompared: false,
      openTernaries: 0,
      functionName: undefined,
    };
  }

  #name(name: string): void {
    const now = this.#now;
    if (now.group.type === 'condition') now.group.scope.tested?.push(name);
    if (KEYWORDS.has(name)) {
      // Without a semicolon, a keyword may start the next statement.
      if (now.text !== undefined) this.#end();
      if (name === 'function') now.functionName = now.target;
      if (name === 'default') now.group.caseLabel = undefined;
      now.isCompared = name === 'case';
      return;
    }
    if (this.#last.type === 'name' && this.#last.text === 'function') now.functionName ||= name;
    if (now.group.type === 'parentheses' && this.#outer.at(-1)?.functionName !== undefined) this.#parameters.push(name);
    const part = name.endsWith('.value') ? CHOICE : (PARAMETERS[now.group.scope.parameters.indexOf(name)] ?? HOLE);
    if (name.startsWith('.')) {
      // What a method makes of a text is unknown, though the text may be a list that it splits.
      if (this.#last.type === 'string') this.#emit();
      this.#becomes(part);
    } else this.#operand(this.#constants.get(name) ?? part, false);
    now.source = name;
  }

  /** Puts what a call, an index or a property yields in place of the unknown that it was applied to. */
  #becomes(result: string): void {
    const { text = '' } = this.#now;
    this.#now.text = (withHoles(text.slice(-1)) === HOLE ? text.slice(0, -1) : text) + result;
  }

  #operand(text: string, isLiteral: boolean): void {
    const now = this.#now;
    if (now.text !== undefined && (this.#last.type !== 'mark' || !JOINS.has(this.#last.text))) this.#end();
    if (now.text === undefined || now.text.length < MAX_TEXT_LENGTH) now.text = (now.text ?? '') + text;
    now.hasLiteral ||= isLiteral;
    if (this.#last.type === 'name' && this.#last.text === 'case') now.group.caseLabel = text;
  }

  #mark(mark: string): void {
    const now = this.#now;
    if (mark === '+') return;
    if (mark === '(' || mark === '[' || mark === '{') this.#open(mark);
    else if (mark === ')' || mark === ']' || mark === '}') this.#close();
    else if (mark === '=' || mark === '+=') this.#assign(mark);
    else if (mark === ':' && now.openTernaries === 0 && now.group.type === 'object') {
      this.#take(this.#last.text, 'property');
    } else if (mark === ';' || mark === ',') {
      this.#end();
      now.index++;
    } else if (mark === '=>') {
      now.functionName = now.target;
      now.group.scope.tested ??= [];
      this.#drop();
    } else this.#operator(mark);
  }

  /** A comparison's texts are not used, and each branch of `?:` or `||` goes where the whole would. */
  #operator(mark: string): void {
    const now = this.#now;
    const compares = /^[=!]=|^[<>]/.test(mark);
    if (mark === '?' || mark === '&&' || mark === '||') now.group.scope.tested ??= [];
    if (mark === '?' || mark === ':') now.openTernaries = Math.max(0, now.openTernaries + (mark === '?' ? 1 : -1));
    if (compares) now.group.scope.tested?.push(now.source);
    if (compares || mark === '?' || mark === '&&') this.#drop();
    else this.#emit();
    now.isCompared = compares;
  }

  #assign(mark: string): void {
    const { source } = this.#now;
    const isDeclared = DECLARES.has(this.#beforeLast.text);
    const before = this.#constants.get(source);
    this.#constants.delete(source);
    if (mark === '=') this.#take(source, this.#last.text === ']' ? 'element' : isDeclared ? 'declared' : 'assigned');
    // Markup is read piece by piece, and an address only as a whole.
    else if (before === undefined || before.includes('<')) this.#take('', undefined);
    else {
      this.#take(source, 'assigned');
      this.#now.text = before;
    }
  }

  #take(target: string, binding: Expression['binding']): void {
    this.#drop();
    Object.assign(this.#now, { target, binding });
  }

  #open(mark: string): void {
    const now = this.#now;
    const { group } = now;
    const last = this.#last;
    let { scope } = group;
    let type: Group['type'] = 'array';
    const isNamed = last.type === 'name' && !KEYWORDS.has(last.text) && now.functionName === undefined;
    const callee = mark === '(' && isNamed ? last.text : '';
    if (mark === '(') type = CONDITIONS.has(callee) ? 'condition' : callee ? 'call' : 'parentheses';
    if (mark === '(' && group.type === 'condition' && !callee) type = 'condition';
    if (mark === '{') type = last.type !== 'string' && BEFORE_OBJECT.has(last.text) ? 'object' : 'block';
    if (type === 'call') scope.calls.push(callee);
    if (type === 'condition') scope.tested ??= [];
    if (type === 'block' && (now.functionName !== undefined || group.type === 'object'))
      scope = this.#scope(scope, now.functionName ?? '', group.callee);
    if (type === 'block') this.#end();
    if (this.#outer.length >= MAX_NESTING) this.#outer.shift();
    this.#outer.push(now);
    this.#now = this.#begin(group, type, callee, scope);
  }

  #close(): void {
    const { group, text } = this.#now;
    this.#end();
    this.#now = this.#outer.pop() ?? this.#now;
    const now = this.#now;
    if (group.type === 'block' || group.type === 'condition') this.#drop();
    else if (group.type === 'parentheses' && now.functionName === undefined) now.text = (now.text ?? '') + (text ?? '');
    else if (text && UNESCAPES.test(group.callee)) this.#becomes(unescaped(text));
    else this.#becomes(text && ESCAPES.test(group.callee) ? text : HOLE);
  }

  #emit(): void {
    const { text: template, source, target, binding, group, index, hasLiteral, isCompared } = this.#now;
    this.#drop();
    if (template === undefined || isCompared || !(hasLiteral || binding || group.callee)) return;
    const text = withHoles(template);
    const { scope, caseLabel } = group;
    const way = { callsBefore: scope.calls.length, isConditional: scope.tested !== undefined, caseLabel };
    this.expressions.push({ text, template, source, target, binding, group, index, ...way });
    if (hasLiteral) group.texts.push(text);
    const isKnown = (hasLiteral || text !== template) && text.length < MAX_CONSTANT_LENGTH;
    if (isKnown && (binding === 'declared' || binding === 'assigned')) this.#constants.set(target, template);
  }

  #drop(): void {
    this.#now.text = undefined;
    this.#now.hasLiteral = false;
  }

  #end(): void {
    const now = this.#now;
    this.#emit();
    now.target = now.source = '';
    now.binding = now.functionName = undefined;
    now.isCompared = false;
  }
}

/** The first scope is the code outside all functions. */
export function expressionsOf(code: string): { expressions: Expression[]; scopes: Scope[] } {
  return new ExpressionReader().read(code);
}
