import type { Database } from './database.js';
import { type FetchRecord, type Kind, NO_LINKS, type UrlId } from './fetch-record.js';
import { unpackIntegers } from './integers.js';

/** How many ids are read at once, and how many records may wait to be asked for. */
const STRIDE = 500;
const MAX_WAITING = 20 * STRIDE;

type Row = [id: UrlId, facts: string, links: Buffer | null, blocks: Buffer | null];

/** One JSON text crosses from libsql faster than ten columns do. */
const SELECT = `SELECT id, json_array(EXISTS (SELECT 1 FROM visits WHERE visits.id = answers.id),
  kind, status, flags, target, modified, page_date, fetched_at, etag, last_modified,
  json(notes), leads), links, blocks FROM answers`;

export interface Stored {
  /** With what the walk needs, and no more. */
  record: FetchRecord;
  /** Whether it belongs to the current run. */
  isCurrent: boolean;
}

function storedOf([, facts, links, blocks]: Row): Stored {
  const [visited, kind, status, flags, target, modified, pageDate, fetchedAt, etag, lastModified, notes, leads] =
    JSON.parse(facts);
  const record: FetchRecord = {
    kind: kind as Kind,
    status,
    flags,
    target: target ?? undefined,
    modified: modified ?? undefined,
    pageDate: pageDate ?? undefined,
    fetchedAt,
    title: undefined,
    etag: etag ?? undefined,
    lastModified: lastModified ?? undefined,
    notes: notes ?? undefined,
    links: links ? unpackIntegers(links) : NO_LINKS,
    leads: leads ?? undefined,
    blocks: blocks ? unpackIntegers(blocks) : undefined,
    extras: undefined,
    content: undefined,
  };
  return { record, isCurrent: visited === 1 };
}

/**
 * Reads records for one walk. A walk comes to ids in about the order in which they were given out, and rows that are
 * read ahead cost a quarter as much as single ones.
 */
export class StoredRecords {
  readonly #db: Database;
  readonly #waiting = new Map<UrlId, Row>();
  /** Ids from here on have not been read ahead. */
  #unread = 0;

  constructor(db: Database) {
    this.#db = db;
  }

  /** The record as it stands now. */
  load(id: UrlId): Stored | undefined {
    const row = this.#db.row<Row>(`${SELECT} WHERE id = ?`, [id]);
    return row && storedOf(row);
  }

  /** The record as it stood when it was read ahead, so only for one that this walk has not saved. */
  take(id: UrlId): Stored | undefined {
    if (id >= this.#unread && id < this.#unread + 4 * STRIDE) this.#readAhead(id + STRIDE);
    const row = this.#waiting.get(id);
    this.#waiting.delete(id);
    return row ? storedOf(row) : this.load(id);
  }

  #readAhead(end: number): void {
    if (this.#waiting.size > MAX_WAITING) this.#waiting.clear();
    for (const row of this.#db.rows<Row>(`${SELECT} WHERE id >= ? AND id < ?`, [this.#unread, end]))
      this.#waiting.set(row[0], row);
    this.#unread = end;
  }
}
