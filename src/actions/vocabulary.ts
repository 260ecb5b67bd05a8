import { CARTS, COMMAND_NAMES, HELP_FOLDERS, MANUAL_FOLDERS, OBJECTS, TITLE_FOLDERS, VERBS } from './words.js';

export type VerbKind = keyof typeof VERBS;

export interface Verb {
  kind: VerbKind;
  /** The noun that is joined to the verb, as in `deleteUser` and `post_delete`. */
  object?: string;
}

const withoutAccents = (text: string): string =>
  text.toLowerCase().normalize('NFD').replace(/\p{M}/gu, '').replaceAll('ı', 'i').replaceAll('đ', 'd');

/** Drops letter case, accents and separators, so that `Log Out`, `log_out` and `logout` are equal. */
export const fold = (text: string): string => withoutAccents(text).replace(/[^\p{L}\p{N}]/gu, '');

/** German URLs also spell ö as oe. */
const spellings = (list: string): string[] =>
  list.split(/\s+/).flatMap((word) => [word, word.normalize('NFD').replaceAll('\u0308', 'e')]);

function inList(list: string): (text?: string) => boolean {
  const words = new Set(spellings(list).flatMap((word) => [fold(word), `${fold(word)}s`]));
  return (text = '') => words.has(fold(text));
}

export const isObject = inList(`${OBJECTS} ${CARTS}`);
export const isCart = inList(CARTS);
export const isCommandName = inList(COMMAND_NAMES);
export const isManualFolder = inList(MANUAL_FOLDERS);
export const isHelpFolder = inList(`${MANUAL_FOLDERS} ${HELP_FOLDERS}`);
export const isTitleFolder = inList(TITLE_FOLDERS);

const KINDS = new Map(
  Object.entries(VERBS).flatMap(([kind, list]) => spellings(list).map((word) => [fold(word), kind as VerbKind])),
);
const ANY_VERB = [...KINDS.keys()].sort((a, b) => b.length - a.length).join('|');
const VERB_FIRST = new RegExp(`^(?:wp|do|my)?(${ANY_VERB})(.*)$`);
const VERB_LAST = new RegExp(`^(.+?)(${ANY_VERB})$`);
const MAX_COMMAND_LENGTH = 40;

/** The verb that is the whole of this text, alone or joined to its object. */
export function verbOf(text: string): Verb | undefined {
  if (text.length > MAX_COMMAND_LENGTH) return undefined;
  const folded = fold(text);
  const [, first = '', after = ''] = VERB_FIRST.exec(folded) ?? [];
  const [, before = '', last = ''] = (after || !first ? VERB_LAST.exec(folded) : undefined) ?? [];
  const [verb, object] = first && (!after || isObject(after)) ? [first, after] : [last, before];
  const kind = KINDS.get(verb);
  return kind && (!object || isObject(object)) ? { kind, object: object || undefined } : undefined;
}

/** The verbs of a short identifier such as `addItem`, `ci_edit` or `user.logout`. One that only shows has none. */
export function verbsIn(identifier: string): VerbKind[] {
  const whole = verbOf(identifier);
  if (whole) return [whole.kind];
  const words = identifier.split(/[-_./]|(?<=[a-z])(?=[A-Z])/);
  if (words.length > 3 || /^(?:view|show|list|display|get|how)$/i.test(words[0])) return [];
  return words.flatMap((word) => verbOf(word)?.kind ?? []);
}

export const isSession = (kind?: VerbKind): boolean => kind === 'login' || kind === 'logout';
/** True for the verbs that have no common use as a noun. */
export const isPlainVerb = (kind?: VerbKind): boolean =>
  kind !== undefined && kind !== 'change' && kind !== 'ambiguous';

/** A pattern for every verb that a URL can hold without escapes. */
export const ASCII_VERBS = [...new Set(spellings(Object.values(VERBS).join(' ')).map(withoutAccents))]
  .filter((word) => /^[a-z-]+$/.test(word))
  .map((word) => word.replaceAll('-', '[-_.+]?'))
  .join('|');
