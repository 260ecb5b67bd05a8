import { blocksOf, type ChangedBlock, differenceOf, isSetApart } from '../parse/text/content.js';
import type { UrlId } from '../store/fetch-record.js';
import { contents, type Revision, revisions } from '../store/history.js';
import type { Crawled } from './crawled.js';

/** What changes on this share of the pages that have it is the site's, not any one page's. */
const MOST = 0.75;
const FEW_PAGES = 3;
const MANY_PAGES = 20;

/** Counts one page. */
function count(counts: Map<number, number>, keys: number[]): void {
  for (const key of new Set(keys)) counts.set(key, (counts.get(key) ?? 0) + 1);
}

/** Streams from the store each time, since every page may have changed. */
function* differences({ store }: Crawled): Generator<[Revision, ChangedBlock[] | undefined]> {
  for (const revision of revisions(store.db)) {
    const { before, after } = revision;
    yield [revision, before && after && differenceOf(before, after)];
  }
}

/** On how many pages each of these texts or wordings stands now. */
function countPresent({ store }: Crawled, keys: ReadonlySet<number>, kind: 'keys' | 'values'): Map<number, number> {
  const present = new Map<number, number>();
  for (const content of keys.size ? contents(store.db) : [])
    count(
      present,
      [...blocksOf(content)[kind]()].filter((key) => keys.has(key)),
    );
  return present;
}

const atLeast = (counts: Map<number, number>, least: number): Set<number> =>
  new Set([...counts].flatMap(([key, pages]) => (pages >= least ? [key] : [])));

/** The places whose text moves by itself. */
function findCounters(crawled: Crawled, few: number): Set<number> {
  const renumbered = new Map<number, number>();
  for (const [, blocks = []] of differences(crawled))
    count(
      renumbered,
      blocks.flatMap(({ isRenumbered, places }) => (isRenumbered ? places : [])),
    );
  const suspects = atLeast(renumbered, few);
  const present = countPresent(crawled, suspects, 'values');
  const siteWide = [...suspects].filter(
    (wording) => (renumbered.get(wording) ?? 0) >= (present.get(wording) ?? 0) * MOST,
  );
  return new Set([...crawled.run.counters, ...siteWide]);
}

/**
 * The pages whose own content changed since the last finished run, each with the time at which that was seen.
 * The time is 0 where the page differs but the two versions cannot be compared.
 */
export function findEdits(crawled: Crawled, pageCount: number): Map<UrlId, number> {
  const few = Math.max(2, Math.min(FEW_PAGES, pageCount));
  const counters = findCounters(crawled, few);
  const isSteady = ({ places }: ChangedBlock): boolean => !places.some((place) => counters.has(place));
  const changed = new Map<number, number>();
  for (const [, blocks = []] of differences(crawled))
    count(
      changed,
      blocks.filter(isSteady).map(({ text }) => text),
    );

  // A block that came to many pages at once, or left most of those that had it, is a site-wide box.
  // Inside `main` that takes more pages to believe.
  const many = { outside: Math.max(few, Math.min(MANY_PAGES, pageCount / 4)), inside: Math.max(few, pageCount / 2) };
  const present = countPresent(crawled, atLeast(changed, Math.min(many.outside, many.inside)), 'keys');
  const isBox = ({ text, isRemoved }: ChangedBlock, least: number): boolean => {
    const pages = changed.get(text) ?? 0;
    return pages >= least && (!isRemoved || pages >= (pages + (present.get(text) ?? 0)) * MOST);
  };
  const edits = new Map<UrlId, number>();
  for (const [{ id, before = [], after = [], seenAt }, blocks] of differences(crawled)) {
    const least = isSetApart(before) && isSetApart(after) ? many.inside : many.outside;
    if (!blocks) edits.set(id, 0);
    else if (blocks.some((block) => isSteady(block) && !isBox(block, least))) edits.set(id, seenAt);
  }
  return edits;
}
