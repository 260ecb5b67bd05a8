import { isReadable, type UrlId } from '../store/fetch-record.js';
import { baseline } from '../store/history.js';
import type { Crawled } from './crawled.js';
import { cutShortOf, isUnreached } from './cut-short.js';
import { type Edit, findEdits } from './edits.js';
import { type Change, isDead, type LastmodSource, type Verdict } from './record.js';
import { DEPLOY, StatedDates } from './stated-dates.js';
import type { VerdictTable } from './verdict-table.js';

const SOURCES: readonly (LastmodSource | null)[] = [null, 'header', 'page', 'observed'];

function changeOf(
  before: string | null,
  now: Verdict | undefined,
  { isEdited, isOrphan }: { isEdited: boolean; isOrphan: boolean },
): Change | undefined {
  // A page that was deleted together with its links has broken nothing.
  if (isDead(now) && !isDead(before) && !isOrphan) return 'broken';
  if (now === 'listed') return before !== 'listed' ? 'added' : isEdited ? 'changed' : undefined;
  return before === 'listed' ? 'removed' : undefined;
}

/** Most servers make an ETag from the file's date, so a deploy that touches every file gives documents new ones too. */
function dropDeploys({ graph, store }: Crawled, edits: Map<UrlId, Edit>): void {
  const documents = [...edits].filter(([, { evidence }]) => evidence === 'version');
  if (documents.length === 0) return;
  const periodOf = (id: UrlId): number => Math.floor(graph.modified(id) / DEPLOY.seconds);
  const touched = new Map<number, number>();
  for (const [id, , lastmod] of baseline(store.db))
    if (graph.kind(id) === 'page' && !edits.has(id) && graph.modified(id) > (lastmod ?? 0))
      touched.set(periodOf(id), (touched.get(periodOf(id)) ?? 0) + 1);
  for (const [id] of documents)
    if ([-1, 0, 1].reduce((sum, step) => sum + (touched.get(periodOf(id) + step) ?? 0), 0) >= DEPLOY.pages)
      edits.delete(id);
}

/** When each page last changed, and how each URL differs from the last finished run. */
export class Timeline {
  /** Seconds since the epoch, or 0. */
  readonly lastmod: Uint32Array;
  readonly changes = new Map<UrlId, Change>();
  /** The mean seconds between edits, where several were recorded. */
  readonly editIntervals = new Map<UrlId, number>();
  /** URLs that were listed, and that nothing leads to now. */
  readonly vanished: UrlId[] = [];
  readonly #sources: Uint8Array;
  readonly #deadBefore = new Set<UrlId>();

  constructor(crawled: Crawled, verdictTable: VerdictTable) {
    const { graph } = crawled;
    this.lastmod = new Uint32Array(graph.urlTable.size);
    this.#sources = new Uint8Array(graph.urlTable.size);
    const read = graph.where((id) => isReadable(graph.kind(id)));
    const stated = new StatedDates(crawled);
    for (const id of read) this.#date(id, ...stated.of(id));
    if (crawled.run.hasBaseline) this.#compare(crawled, verdictTable, findEdits(crawled, read.length));
  }

  source(id: UrlId): LastmodSource | null {
    return SOURCES[this.#sources[id] as number] ?? null;
  }

  /** Whether the last finished run got no page for this URL either. */
  wasDead(id: UrlId): boolean {
    return this.#deadBefore.has(id);
  }

  #date(id: UrlId, seconds: number, source: LastmodSource | null): void {
    this.lastmod[id] = seconds;
    this.#sources[id] = seconds ? SOURCES.indexOf(source) : 0;
  }

  #compare(crawled: Crawled, verdictTable: VerdictTable, edits: Map<UrlId, Edit>): void {
    const { graph } = crawled;
    dropDeploys(crawled, edits);
    const isCutShort = cutShortOf(crawled, verdictTable) !== null;
    const compared = new Uint8Array(graph.urlTable.size);
    const note = (id: UrlId, before: string | null): void => {
      const now = verdictTable.verdict(id);
      if (before === 'listed' && !now) this.vanished.push(id);
      // What a crawl did not get to may be as it was.
      if (now ? isUnreached(crawled, verdictTable, id) : isCutShort) return;
      const change = changeOf(before, now, { isEdited: edits.has(id), isOrphan: graph.isOrphan(id) });
      if (change) this.changes.set(id, change);
    };
    for (const [id, verdict, lastmod, source, earlierEdits, readSince] of baseline(crawled.store.db)) {
      compared[id] = 1;
      if (isDead(verdict)) this.#deadBefore.add(id);
      note(id, verdict);
      if (readSince === null || !isReadable(graph.kind(id))) continue;
      const edit = edits.get(id);
      const isSeen = edit !== undefined && edit.evidence !== 'unknown';
      const recorded = earlierEdits + Number(isSeen);
      if (recorded > 1) this.editIntervals.set(id, (crawled.run.crawledAt - readSince) / recorded);
      // A page's own date replaces a header's that has turned out to be the build's.
      if (crawled.run.lastmod || (!edit && source === 'header' && this.source(id) === 'page')) continue;
      const stated = this.lastmod[id] as number;
      // A date that stood still while the content changed is not the page's date.
      const isBelieved = stated > (lastmod ?? 0) || (stated > 0 && stated !== lastmod && source !== 'observed');
      if (!edit) this.#date(id, lastmod ?? 0, source as LastmodSource | null);
      else if (isSeen && !isBelieved) this.#date(id, edit.seenAt, 'observed');
    }
    for (const id of graph.seen) if (!compared[id]) note(id, null);
  }
}
