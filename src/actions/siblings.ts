import { groupBy } from '../group.js';
import { isId, type UrlParts } from './url-parts.js';
import { verbOf } from './vocabulary.js';

/** A link seen as one word in a URL template. */
export interface Slot {
  template: string;
  word: string;
  /** The id that the word belongs to, such as 731 in /topic/731/welcome. It is empty when there is none. */
  id: string;
}

const masked = (text: string): string => (isId(text) ? '#' : text);

/** The last place in a URL where a title could stand. */
export function lastWordSlot({ segments, parameters }: UrlParts): Slot {
  const last = parameters.at(-1);
  if (last) return { template: `${segments.join('/')}?${parameters.slice(0, -1)}&${last[0]}`, word: last[1], id: '' };
  // Forums add the number of a post after the title.
  const path = isId(segments.at(-1)) && isId(segments.at(-3)) ? segments.slice(0, -1) : segments;
  const folders = path.slice(0, -1);
  const id = isId(folders.at(-1)) ? folders.join('/') : '';
  return { template: (id ? folders.map(masked) : folders).join('/'), word: path.at(-1) ?? '', id };
}

/** The link's text as the word, for URLs that differ only in their ids. */
export function textSlot({ segments, parameters }: UrlParts, text: string): Slot {
  const pieces = [...segments, ...parameters.flat()];
  return { template: pieces.map(masked).join('/'), word: text, id: pieces.join('/') };
}

export interface Siblings {
  /** How many other words in the same template look like titles. */
  count: number;
  /** True when this word is used with several ids, as a command is. */
  isRepeated: boolean;
}

/** An id has one title and a title has one id, whereas commands repeat, and come several to an id. */
function siblingsInTemplate(slots: Slot[]): (slot: Slot) => Siblings {
  const distinct = [...new Map(slots.map((slot) => [`${slot.id}\n${slot.word}`, slot])).values()];
  const byWord = groupBy(distinct, ({ word }) => word);
  const byId = groupBy(distinct, ({ id }) => id);
  const isRepeated = ({ word }: Slot): boolean => byWord.get(word)?.length !== 1;
  const isTitle = (slot: Slot): boolean => !isRepeated(slot) && (!slot.id || byId.get(slot.id)?.length === 1);
  const titles = distinct.filter(isTitle);
  const count = titles.every(({ word }) => verbOf(word)) ? 0 : titles.length - 1;
  return (slot) => ({ count: isTitle(slot) ? count : 0, isRepeated: isRepeated(slot) });
}

/** The siblings of each slot, in the same order. */
export function siblingsOf(slots: Slot[]): Siblings[] {
  const templates = groupBy(slots, ({ template }) => template);
  const counters = new Map([...templates].map(([template, group]) => [template, siblingsInTemplate(group)]));
  return slots.flatMap((slot) => counters.get(slot.template)?.(slot) ?? []);
}
