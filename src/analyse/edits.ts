import { BLOCK_KIND, blocksOf, type ChangedBlock, differenceOf, isSetApart } from '../parse/text/content.js';
import type { UrlId } from '../store/fetch-record.js';
import { contents, type Revision, revisions } from '../store/history.js';
import type { Crawled } from './crawled.js';

/** What changes on this share of the pages that have it is the site's, not any one page's. */
const MOST = 0.75;
const FEW_PAGES = 3;
const MANY_PAGES = 20;

/** How a page differs from what it was in the last finished run. */
export interface Edit {
  /**
   * `text` is an edit whatever the page's date says. `dated` is a smaller change that came with a new date. `version`
   * is a document's new date and ETag alone. `unknown` differs, but the two versions cannot be compared.
   */
  evidence: 'text' | 'dated' | 'version' | 'unknown';
  seenAt: number;
}

/** Counts one page. */
function count(counts: Map<number, number>, keys: number[]): void {
  for (const key of new Set(keys)) counts.set(key, (counts.get(key) ?? 0) + 1);
}

/** Streams from the store each time, since every page may have changed. */
function* differences({ store, graph }: Crawled): Generator<[Revision, ChangedBlock[] | undefined]> {
  for (const revision of revisions(store.db)) {
    const { before, after } = revision;
    yield [revision, before && after && differenceOf(before, after, graph.key(revision.id))];
  }
}

/** On how many pages each of these texts or wordings stands now. */
function countPresent({ store }: Crawled, keys: ReadonlySet<number>, kind: 'keys' | 'values'): Map<number, number> {
  const present = new Map<number, number>();
  for (const content of keys.size ? contents(store.db) : []) {
    const found = [...blocksOf(content)[kind]()].filter((key) => keys.has(key));
    count(present, found);
  }
  return present;
}

const atLeast = (counts: Map<number, number>, least: number): Set<number> =>
  new Set([...counts].flatMap(([key, pages]) => (pages >= least ? [key] : [])));

/** Tells what changed all over the site from what changed on one page. */
class SiteChanges {
  readonly #counters: Set<number>;
  /** On how many pages each text came or went, and each wording got other numbers. */
  readonly #changed = new Map<number, number>();
  readonly #renumbered = new Map<number, number>();
  readonly #presentTexts: Map<number, number>;
  readonly #presentWordings: Map<number, number>;
  readonly #few: number;
  /** Inside `main` a box takes more pages to believe. */
  readonly many: { outside: number; inside: number };

  constructor(crawled: Crawled, pageCount: number) {
    const few = Math.max(2, Math.min(FEW_PAGES, pageCount));
    this.#few = few;
    this.many = { outside: Math.max(few, Math.min(MANY_PAGES, pageCount / 4)), inside: Math.max(few, pageCount / 2) };
    this.#counters = new Set(crawled.run.counters);
    for (const [, all = []] of differences(crawled)) {
      const blocks = all.filter((block) => !this.movesByItself(block));
      const texts = blocks.map(({ text }) => text);
      const wordings = blocks.flatMap(({ isRenumbered, wording }) => (isRenumbered ? [wording] : []));
      count(this.#changed, texts);
      count(this.#renumbered, wordings);
    }
    this.#presentTexts = countPresent(crawled, atLeast(this.#changed, this.many.outside), 'keys');
    this.#presentWordings = countPresent(crawled, atLeast(this.#renumbered, few), 'values');
  }

  movesByItself({ places, sitePlaces }: ChangedBlock): boolean {
    return [...places, ...sitePlaces].some((place) => this.#counters.has(place));
  }

  /** True for numbers that changed on most pages with their wording: today's date, or else all the prices. */
  isRenumberedEverywhere({ isRenumbered, wording }: ChangedBlock): boolean {
    const pages = isRenumbered ? (this.#renumbered.get(wording) ?? 0) : 0;
    return pages >= this.#few && pages >= (this.#presentWordings.get(wording) ?? 0) * MOST;
  }

  /** True for a block that came to `least` pages at once, or left as many and most of those that had it. */
  isBox(block: ChangedBlock, least: number): boolean {
    const { text, wording, kind, isRemoved } = block;
    const pages = this.#changed.get(text) ?? 0;
    // Several pages may share a price, but only the site's own numbers are the same on most.
    if (this.isRenumberedEverywhere(block))
      return kind === BLOCK_KIND.clock || pages >= (this.#renumbered.get(wording) ?? 0) * MOST;
    return pages >= least && (!isRemoved || pages >= (pages + (this.#presentTexts.get(text) ?? 0)) * MOST);
  }
}

function evidenceOf(site: SiteChanges, revision: Revision, blocks: ChangedBlock[]): Edit['evidence'] | undefined {
  const { before = [], after = [], hasNewDate } = revision;
  const least = isSetApart(before) && isSetApart(after) ? site.many.inside : site.many.outside;
  const own = blocks.filter((block) => !site.movesByItself(block) && !site.isBox(block, least));
  if (own.some((block) => block.kind === BLOCK_KIND.text && !site.isRenumberedEverywhere(block))) return 'text';
  if (own.length === 0 || !hasNewDate) return undefined;
  return own.every(({ kind }) => kind === BLOCK_KIND.version) ? 'version' : 'dated';
}

/** The pages whose own content changed since the last finished run. */
export function findEdits(crawled: Crawled, pageCount: number): Map<UrlId, Edit> {
  const site = new SiteChanges(crawled, pageCount);
  const edits = new Map<UrlId, Edit>();
  for (const [revision, blocks] of differences(crawled)) {
    const evidence = blocks ? evidenceOf(site, revision, blocks) : 'unknown';
    if (evidence) edits.set(revision.id, { evidence, seenAt: revision.seenAt });
  }
  return edits;
}
