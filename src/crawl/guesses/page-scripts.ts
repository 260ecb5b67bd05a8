import type { Guess, Leads, Template } from '../../parse/leads.js';
import { guessesOf } from '../../parse/script/templates.js';

/** What is known of a global function. */
interface Definition {
  effects: number;
  templates: Template[];
}

const definitionsOf = new WeakMap<Leads, Map<string, Definition>>();
/** A script file's calls are worked out once, for the first page that loads it. */
const allGuessesOf = new WeakMap<Leads, Guess[]>();

function definitionsIn(script: Leads): Map<string, Definition> {
  const known = definitionsOf.get(script);
  if (known) return known;
  const definitions = new Map<string, Definition>();
  const of = (name: string): Definition => {
    const definition = definitions.get(name) ?? { effects: 0, templates: [] };
    definitions.set(name, definition);
    return definition;
  };
  for (const [name, effects] of script.functions ?? []) of(name).effects |= effects;
  for (const template of script.templates ?? []) of(template.name).templates.push(template);
  definitionsOf.set(script, definitions);
  return definitions;
}

/** A page's own scripts and the files that it loads, which call each other's functions. */
export class PageScripts {
  /** The hashes of the controls whose calls gave an address. */
  readonly followed = new Set<number | undefined>();
  readonly #definitions: Map<string, Definition>[];

  constructor(scripts: Leads[]) {
    this.#definitions = scripts.map(definitionsIn);
  }

  /** What these functions do, together. See EFFECT. */
  effectsOf(calls: string[] = []): number {
    return calls.flatMap((name) => this.#find(name)).reduce((all, { effects }) => all | effects, 0);
  }

  /** A script's addresses, and those that its calls lead to. */
  guessesIn(script: Leads): Guess[] {
    const guesses = allGuessesOf.get(script) ?? this.#follow(script);
    allGuessesOf.set(script, guesses);
    return guesses;
  }

  #follow({ guesses = [], invocations = [] }: Leads): Guess[] {
    const parts = new Set<string>();
    const made = invocations.flatMap((invocation) => {
      const templates = this.#find(invocation.name).flatMap((definition) => definition.templates);
      const found = guessesOf(invocation, templates);
      if (found.length > 0) this.followed.add(invocation.control);
      for (const arg of invocation.args) if (found.some(({ href }) => href.includes(arg))) parts.add(arg);
      return found;
    });
    // An argument that looks like an address has turned out to be part of one.
    return [...guesses.filter(({ kind, href }) => kind !== 'script-text' || !parts.has(href)), ...made];
  }

  #find(name: string): Definition[] {
    return this.#definitions.flatMap((definitions) => definitions.get(name) ?? []);
  }
}
