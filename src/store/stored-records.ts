import type { Database } from './database.js';
import { type FetchRecord, type Kind, type UrlId, unpackIntegers } from './fetch-record.js';

/** How many ids are read at once, and how many answers may wait to be asked for. */
const STRIDE = 500;
const MAX_WAITING = 20 * STRIDE;

type Row = [
  id: UrlId,
  visited: number,
  kind: Kind,
  status: number,
  flags: number,
  target: UrlId | null,
  fingerprint: number,
  modified: number | null,
  fetchedAt: number,
  etag: string | null,
  lastModified: string | null,
  notes: string | null,
  links: Buffer | null,
  shapes: Buffer | null,
];

const SELECT = `SELECT id, id IN visits, kind, status, traits, target, fingerprint, modified, fetched_at, etag,
  last_modified, notes, links, shapes FROM answers`;

export interface Stored {
  /** With what a replay needs, and no more. */
  answer: FetchRecord;
  /** Whether it belongs to the current run. */
  current: boolean;
}

function storedOf(row: Row): Stored {
  const [
    ,
    visited,
    kind,
    status,
    flags,
    target,
    fingerprint,
    modified,
    fetchedAt,
    etag,
    lastModified,
    notes,
    links,
    shapes,
  ] = row;
  const answer: FetchRecord = {
    kind,
    status,
    flags,
    target: target ?? undefined,
    fingerprint,
    modified: modified ?? undefined,
    fetchedAt,
    title: undefined,
    etag: etag ?? undefined,
    lastModified: lastModified ?? undefined,
    notes: notes ? JSON.parse(notes) : undefined,
    links: links ? unpackIntegers(links) : [],
    shapes: shapes ? unpackIntegers(shapes) : undefined,
  };
  return { answer, current: visited === 1 };
}

export function loadAnswer(db: Database, id: UrlId): Stored | undefined {
  const row = db.row<Row>(`${SELECT} WHERE id = ?`, [id]);
  return row && storedOf(row);
}

/**
 * The answers of an earlier process, each asked for once. A crawl comes to ids in about the order in which the last
 * one gave them out, and rows that are read ahead cost a quarter as much as single ones.
 */
export class EarlierAnswers {
  readonly #db: Database;
  readonly #waiting = new Map<UrlId, Row>();
  /** Ids from here on have not been read ahead. */
  #unread = 0;

  constructor(db: Database) {
    this.#db = db;
  }

  take(id: UrlId): Stored | undefined {
    if (id >= this.#unread && id < this.#unread + 4 * STRIDE) this.#readAhead(id + STRIDE);
    const row = this.#waiting.get(id);
    this.#waiting.delete(id);
    return row ? storedOf(row) : loadAnswer(this.#db, id);
  }

  #readAhead(end: UrlId): void {
    if (this.#waiting.size > MAX_WAITING) this.#waiting.clear();
    for (const row of this.#db.rows<Row>(`${SELECT} WHERE id >= ? AND id < ?`, [this.#unread, end]))
      this.#waiting.set(row[0], row);
    this.#unread = end;
  }
}
