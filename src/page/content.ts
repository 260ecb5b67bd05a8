import { hashOf } from './hash.js';
import { type Block, ZONES } from './text.js';
import { wordingOf } from './wording.js';

/**
 * A page's content, to compare with a later run's: 1 if markup or a selector sets it apart and else 0,
 * and then for each block the hash of its text and the hash of its wording.
 */
export type Content = number[];

export function contentOf(blocks: readonly Block[], selected: boolean): Content {
  const zone = selected
    ? ZONES.page
    : blocks.reduce<number>((highest, block) => Math.max(highest, block.zone), ZONES.page);
  const content = [selected || zone !== ZONES.page ? 1 : 0];
  let wording = 0;
  for (const block of blocks) {
    if (block.zone < zone) continue;
    // A bare number is known by the words before it, which tells a price from a visitor count.
    wording = wordingOf(block.text) || (wording + 1) | 0;
    content.push(hashOf(block.text) ^ wording, wording);
  }
  return content;
}

export const isSetApart = (content: Content): boolean => content[0] === 1;

/** The wording of each block, by the hash of its text. */
export function blocksOf(content: Content): Map<number, number> {
  const blocks = new Map<number, number>();
  for (let index = 1; index < content.length; index += 2)
    blocks.set(content[index] as number, content[index + 1] as number);
  return blocks;
}

export interface Difference {
  /** The blocks that only one version has. */
  blocks: [text: number, wording: number][];
  /** The wordings that both versions have, with other numbers in them. */
  renumbered: Set<number>;
}

export function differenceOf(before: Content, after: Content): Difference {
  const old = blocksOf(before);
  const current = blocksOf(after);
  const removed = [...old].filter(([text]) => !current.has(text));
  const added = [...current].filter(([text]) => !old.has(text));
  const gone = new Set(removed.map(([, wording]) => wording));
  return {
    blocks: [...removed, ...added],
    renumbered: new Set(added.map(([, wording]) => wording).filter((wording) => gone.has(wording))),
  };
}
