import type { Guess, Invocation } from '../leads.js';
import { addressesAmongFields, shapeOf } from '../script/addresses.js';
import { fill } from '../script/templates.js';
import { behind, type TagLeads } from './control-tag.js';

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

export type Jumps = Pick<TagLeads, 'guesses' | 'invocations'>;

/** A select with more options than this is a list of values, such as towns, and no menu. */
export const MAX_CHOICES = 500;
/** The value of "Choose one". */
const NO_CHOICE = /^(?:-1|0|none|null|#|)$/i;

/** An option may name a frame beside its address, as in `news.htm|_top`. */
function addressesIn(value: string): string[] {
  return (shapeOf(value) ?? 'word') !== 'word' || /^\?\w+=\w/.test(value) ? [value] : addressesAmongFields(value);
}

/**
 * Where a select leads: its options are addresses, or a handler makes addresses of them, itself or by a function that
 * may stand in another script. `trigger` is the select's own handlers, or those of its "Go" button.
 */
export function jumpsOf({ options }: Select, trigger?: TagLeads): Jumps {
  const values = options.flatMap(({ value = '' }) => (NO_CHOICE.test(value) ? [] : value));
  const choices = values.length > MAX_CHOICES ? [] : values;
  const made = trigger?.templates.flatMap((template) => fill(template, [], choices)) ?? [];
  const hrefs = made.length > 0 ? made : values.flatMap(addressesIn);
  const control = trigger?.control?.hash;
  const invocations = (choices.length > 0 ? (trigger?.calls ?? []) : []).map((name): Invocation => {
    const args = trigger?.invocations.find((one) => one.name === name)?.args ?? [];
    return behind({ kind: 'jump-menu', name, args, choices, control }, [trigger]);
  });
  return { guesses: hrefs.map((href) => behind<Guess>({ href, kind: 'jump-menu' }, [trigger])), invocations };
}
