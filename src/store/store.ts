import type { Extras } from '../parse/facts.js';
import type { Database, Value } from './database.js';
import { type FetchRecord, type Kind, packIntegers, type UrlId, unpackIntegers } from './fetch-record.js';
import type { Run } from './run.js';
import { EarlierAnswers, loadAnswer, type Stored } from './stored-records.js';
import { UrlTable } from './url-table.js';

/** A kill loses no more than this. */
const COMMIT_EVERY_VISITS = 200;
const COMMIT_EVERY_MS = 2000;

const COLUMNS =
  'kind status traits target fingerprint modified fetched_at title etag last_modified notes links shapes extras content'.split(
    ' ',
  );
const REPLACE = `ON CONFLICT (id) DO UPDATE SET ${COLUMNS.map((name) => `${name} = excluded.${name}`).join(', ')}`;

const ANSWERS_PER_BATCH = 500;

type Nullable<T> = T | null;

/** What the judge needs of some answers. Their links stand end to end. */
export interface AnswerBatch {
  rows: [
    id: UrlId,
    kind: Kind,
    status: number,
    flags: number,
    target: Nullable<UrlId>,
    fingerprint: number,
    modified: Nullable<number>,
    notes: Nullable<string>,
    linkCount: Nullable<number>,
  ][];
  links: Buffer;
}

/** Two values cross from libsql in a fraction of the time that thousands do. */
const BATCH = `
SELECT json_group_array(json_array(id, kind, status, traits, target, fingerprint, modified, notes, length(links) / 4)),
  CAST(coalesce(group_concat(links, ''), '') AS BLOB)
FROM visits JOIN answers USING (id) WHERE id >= ? AND id < ?`;

const json = (value: object | undefined): string | null => (value ? JSON.stringify(value) : null);

export function readRun(db: Database): Run | undefined {
  const row = db.row<[string]>('SELECT facts FROM run');
  return row && JSON.parse(row[0]);
}

/** The facts that a crawl gathers. */
export class Store {
  readonly db: Database;
  readonly urlTable: UrlTable;
  /** Addresses with a lower id may have an answer from before this process. */
  readonly #inherited: number;
  readonly #earlier: EarlierAnswers;
  #answers: Value[] = [];
  #visits: UrlId[] = [];
  #committedAt = Date.now();

  constructor(db: Database) {
    this.db = db;
    this.urlTable = new UrlTable(db);
    this.#inherited = this.urlTable.size;
    this.#earlier = new EarlierAnswers(db);
  }

  saveRun(run: Run): void {
    this.db.run('INSERT OR REPLACE INTO run VALUES (1, ?)', [JSON.stringify(run)]);
    this.commit();
  }

  /** Keeps a new answer as this run's. */
  save(id: UrlId, answer: FetchRecord): void {
    const { kind, status, flags, target, fingerprint, modified, fetchedAt, title, etag, lastModified, links } = answer;
    this.#answers.push(id, kind, status, flags, target ?? null, fingerprint, modified ?? null, fetchedAt);
    this.#answers.push(title ?? null, etag ?? null, lastModified ?? null, json(answer.notes));
    this.#answers.push(links.length ? packIntegers(links) : null, packIntegers(answer.shapes));
    this.#answers.push(json(answer.extras), packIntegers(answer.content));
    this.confirm(id);
  }

  /** Takes the stored answer as this run's. */
  confirm(id: UrlId): void {
    if (this.#visits.push(id) >= COMMIT_EVERY_VISITS || Date.now() - this.#committedAt > COMMIT_EVERY_MS) this.commit();
  }

  commit(): void {
    this.urlTable.save();
    this.db.insert('answers', COLUMNS.length + 1, this.#answers, REPLACE);
    if (this.#visits.length)
      this.db.run('INSERT OR IGNORE INTO visits SELECT value FROM json_each(?)', [json(this.#visits)]);
    this.db.commit();
    this.#answers = [];
    this.#visits = [];
    this.#committedAt = Date.now();
  }

  /** The answer that an earlier process stored. Ask for each only once. */
  inherited(id: UrlId): Stored | undefined {
    return id < this.#inherited ? this.#earlier.take(id) : undefined;
  }

  /** An answer that this run has saved. */
  saved(id: UrlId): FetchRecord {
    this.commit();
    return loadAnswer(this.db, id)?.answer as FetchRecord;
  }

  /** This run's answers. */
  *answers(): Generator<AnswerBatch> {
    for (let first = 0; first < this.urlTable.size; first += ANSWERS_PER_BATCH) {
      const [rows, links] = this.db.row(BATCH, [first, first + ANSWERS_PER_BATCH]) as [string, Buffer];
      yield { rows: JSON.parse(rows), links };
    }
  }

  /** How many links this run's answers hold. */
  linkCount(): number {
    return this.db.row<[number]>('SELECT total(length(links)) / 4 FROM visits JOIN answers USING (id)')?.[0] ?? 0;
  }

  shapes(id: UrlId): number[] | undefined {
    return this.#integers('shapes', id);
  }

  content(id: UrlId): number[] | undefined {
    return this.#integers('content', id);
  }

  extras(id: UrlId): Extras {
    return JSON.parse(this.db.row<[Nullable<string>]>('SELECT extras FROM answers WHERE id = ?', [id])?.[0] ?? '{}');
  }

  /** Sets the URLs that were known before the crawl. */
  saveKnown(ids: readonly UrlId[]): void {
    this.db.exec('DELETE FROM known');
    this.db.run('INSERT OR IGNORE INTO known SELECT value FROM json_each(?)', [json(ids)]);
  }

  /** In the order of their addresses, which does not depend on the order in which answers came. */
  known(): UrlId[] {
    return Array.from(
      this.db.rows<[UrlId]>('SELECT id FROM known JOIN addresses USING (id) ORDER BY address'),
      ([id]) => id,
    );
  }

  #integers(column: string, id: UrlId): number[] | undefined {
    const packed = this.db.row<[Nullable<Buffer>]>(`SELECT ${column} FROM answers WHERE id = ?`, [id])?.[0];
    return packed ? unpackIntegers(packed) : undefined;
  }
}
