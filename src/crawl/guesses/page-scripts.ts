import type { Guess, Leads } from '../../parse/leads.js';
import { guessesOf } from '../../parse/script/templates.js';

/** A function that makes more addresses than this chooses between them, and most would be wrong. */
const MAX_TEMPLATES = 4;

/** What is known of a global function. */
interface Definition {
  effects: number;
  templates: string[];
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
  for (const [name, template] of script.templates ?? []) of(name).templates.push(template);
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
    const guesses = allGuessesOf.get(script) ?? [...(script.guesses ?? []), ...this.#follow(script)];
    allGuessesOf.set(script, guesses);
    return guesses;
  }

  *#follow({ invocations = [] }: Leads): Generator<Guess> {
    for (const invocation of invocations) {
      const templates = this.#find(invocation.name).flatMap((definition) => definition.templates);
      const guesses = guessesOf(invocation, templates.slice(0, MAX_TEMPLATES));
      if (guesses.length > 0) this.followed.add(invocation.control);
      yield* guesses;
    }
  }

  #find(name: string): Definition[] {
    return this.#definitions.flatMap((definitions) => definitions.get(name) ?? []);
  }
}
