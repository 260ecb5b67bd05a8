import { hashPassage } from './hash.js';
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
    wording = wordingOf(block) || (wording + 1) | 0;
    content.push(hashPassage(block) ^ wording, wording);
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

/** A block that only one of two versions has. */
export interface ChangedBlock {
  text: number;
  isRemoved: boolean;
  /**
   * Where it took another block's place. If only numbers changed, that is its wording; otherwise it is what
   * stands before it and what stands after it. Empty for a block that was only added or removed.
   */
  places: number[];
  isRenumbered: boolean;
}

const [BEFORE, AFTER] = [0x2545f491, 0x4f6cdd1d];

function onlyIn(content: Content, other: Map<number, number>): { text: number; wording: number; sides: number[] }[] {
  const blocks = [];
  for (let index = 1; index < content.length; index += 2) {
    const [text = 0, wording = 0] = content.slice(index, index + 2);
    const [previous = 0, next = 0] = [index > 1 ? content[index - 1] : 0, content[index + 3]];
    if (!other.has(text)) blocks.push({ text, wording, sides: [previous ^ BEFORE, next ^ AFTER] });
  }
  return blocks;
}

export function differenceOf(before: Content, after: Content): ChangedBlock[] {
  const versions = [onlyIn(before, blocksOf(after)), onlyIn(after, blocksOf(before))];
  return versions.flatMap((blocks, version) => {
    const others = versions[1 - version] ?? [];
    const wordings = new Set(others.map(({ wording }) => wording));
    const surroundings = new Set(others.map(({ sides }) => sides.join()));
    return blocks.map(({ text, wording, sides }) => {
      const isRenumbered = wordings.has(wording);
      const places = isRenumbered ? [wording] : surroundings.has(sides.join()) ? sides : [];
      return { text, isRemoved: version === 0, places, isRenumbered };
    });
  });
}
