import { blocksOf, type Difference, differenceOf, isSetApart } from '../page/content.js';
import type { Id } from '../store/answer.js';
import { contents, type Revision, revisions } from '../store/history.js';
import type { Facts } from './facts.js';

/** Numbers that changed on this share of the pages with their wording are a date or a count, not an edit. */
const RENUMBERED_SHARE = 0.75;
const FEW_PAGES = 3;
const MANY_PAGES = 20;

function count<Key>(counts: Map<Key, number>, keys: Iterable<Key>): void {
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
}

/** Streams from the store each time, since every page may have changed. */
function* differences({ store }: Facts): Generator<[Revision, Difference | undefined]> {
  for (const revision of revisions(store.db)) {
    const { before, after } = revision;
    yield [revision, before && after && differenceOf(before, after)];
  }
}

/** The wordings whose numbers move by themselves. */
function findCounters(facts: Facts, few: number): Set<number> {
  const renumbered = new Map<number, number>();
  for (const [, difference] of differences(facts)) count(renumbered, difference?.renumbered ?? []);
  const suspects = new Map([...renumbered].filter(([, pages]) => pages >= few));
  const present = new Map<number, number>();
  for (const content of suspects.size ? contents(facts.store.db) : []) {
    count(present, new Set([...blocksOf(content).values()].filter((wording) => suspects.has(wording))));
  }
  const siteWide = [...suspects].filter(([wording, pages]) => pages >= (present.get(wording) ?? 0) * RENUMBERED_SHARE);
  return new Set([...facts.run.counters, ...siteWide.map(([wording]) => wording)]);
}

/**
 * The pages whose own content changed since the last finished run, each with the time at which that was seen.
 * The time is 0 where the page differs but the two versions cannot be compared.
 */
export function findEdits(facts: Facts, pageCount: number): Map<Id, number> {
  const few = Math.max(2, Math.min(FEW_PAGES, pageCount));
  const counters = findCounters(facts, few);
  const changedBlocks = ({ blocks, renumbered }: Difference): number[] =>
    blocks.filter(([, wording]) => !(renumbered.has(wording) && counters.has(wording))).map(([text]) => text);
  const pagesByBlock = new Map<number, number>();
  for (const [, difference] of differences(facts)) if (difference) count(pagesByBlock, changedBlocks(difference));

  // A block that came or went on many pages at once is a site-wide box. Inside `main` that takes more pages to believe.
  const boxOutside = Math.max(few, Math.min(MANY_PAGES, pageCount / 4));
  const boxInside = Math.max(few, pageCount / 2);
  const edits = new Map<Id, number>();
  for (const [{ id, before = [], after = [], seenAt }, difference] of differences(facts)) {
    const box = isSetApart(before) && isSetApart(after) ? boxInside : boxOutside;
    if (!difference) edits.set(id, 0);
    else if (changedBlocks(difference).some((text) => (pagesByBlock.get(text) ?? 0) < box)) edits.set(id, seenAt);
  }
  return edits;
}
