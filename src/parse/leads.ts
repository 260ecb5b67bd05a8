import type { UrlKey } from '../url/key.js';

/** Where a guess was found. `script` is an address that code goes to, and `script-text` one that it only names. */
export type GuessKind = 'script' | 'script-text' | 'jump-menu' | 'data-attribute' | 'form' | 'embed';

/** What may be a link. */
export interface Guess {
  /** As written. */
  href: string;
  kind: GuessKind;
  /** True when the visitor is asked first. */
  isAction?: boolean;
  /** The functions that are called on the way to it. */
  calls?: string[];
  /** The words on its button or link. */
  label?: string;
}

/** An address that a script puts together, with a mark for each part that it is given. */
export interface Template {
  /** The global function that does so. Empty for the code outside all functions. */
  name: string;
  text: string;
  /** The `case` of a switch that it stands in. */
  caseLabel?: string;
}

/** A call that leads somewhere if its function makes an address of its arguments. */
export interface Invocation extends Omit<Guess, 'href'> {
  name: string;
  args: string[];
  /** The options of the select that it belongs to. */
  choices?: string[];
  /** The hash of the control that makes it. */
  control?: number;
}

/** A control that gave no address. `script` is one that only the functions that it calls can explain. */
export interface Control {
  kind: 'postback' | 'form' | 'computed' | 'flash' | 'shell' | 'script';
  /** The same wherever the same control stands. */
  hash: number;
  calls?: string[];
}

/** What a script offers. */
export interface ScriptLeads {
  guesses?: Guess[];
  invocations?: Invocation[];
  /** The script files that it loads: keys for a page, and as written for a script file. */
  files?: string[];
  /** What its global functions do. See EFFECT. */
  functions?: [name: string, effects: number][];
  templates?: Template[];
}

/** What a page or a script file offers besides plain links. It is stored as JSON, and empty parts are left out. */
export interface Leads extends ScriptLeads {
  controls?: Control[];
  /** Where a page leads that does nothing but send the visitor on by script. */
  redirect?: UrlKey;
  /** What a page's base element names. */
  base?: string;
  /** A page's encoding, where a query may need it. */
  encoding?: string;
}

/** Undefined when there is nothing to store. */
export function leadsText(leads: Leads): string | undefined {
  const parts: Record<string, unknown> = {};
  for (const name in leads) if (leads[name as keyof Leads]?.length) parts[name] = leads[name as keyof Leads];
  const text = JSON.stringify(parts);
  return text === '{}' ? undefined : text;
}

export const leadsOfFile = ({ guesses, invocations, files, functions, templates }: ScriptLeads): string | undefined =>
  leadsText({ guesses, invocations, files, functions, templates });

/** Joins two readings of one page. */
export function joinLeads(first: string | undefined, second: string | undefined): string | undefined {
  if (!first || !second || first === second) return first ?? second;
  const [a, b]: Leads[] = [JSON.parse(first), JSON.parse(second)];
  const lists = ['guesses', 'invocations', 'files', 'functions', 'templates'] as const;
  const joined = lists.map((list) => [list, [...(a?.[list] ?? []), ...(b?.[list] ?? [])]]);
  return leadsText({ ...b, ...a, ...Object.fromEntries(joined) });
}
