import type { Extras } from '../parse/facts.js';
import type { Content } from '../parse/text/content.js';
import type { Database, Value } from './database.js';
import type { FetchRecord, UrlId } from './fetch-record.js';
import { packIntegers, unpackIntegers } from './integers.js';
import type { Run } from './run.js';
import { UrlTable } from './url-table.js';

/** A kill loses no more than this. */
const COMMIT_EVERY_VISITS = 200;
const COMMIT_EVERY_MS = 2000;

const COLUMNS =
  'kind status flags target modified fetched_at title etag last_modified notes links blocks extras content leads page_date refs'.split(
    ' ',
  );
const REPLACE = `ON CONFLICT (id) DO UPDATE SET ${COLUMNS.map((name) => `${name} = excluded.${name}`).join(', ')}`;

const json = (value: object | undefined): string | null => (value ? JSON.stringify(value) : null);

export function readRun(db: Database): Run | undefined {
  const row = db.row<[string]>('SELECT facts FROM run');
  return row && JSON.parse(row[0]);
}

/** The facts that a crawl gathers. */
export class Store {
  readonly db: Database;
  readonly urlTable: UrlTable;
  #values: Value[] = [];
  #visits: UrlId[] = [];
  #committedAt = Date.now();

  constructor(db: Database) {
    this.db = db;
    this.urlTable = new UrlTable(db);
  }

  saveRun(run: Run): void {
    this.db.run('INSERT OR REPLACE INTO run VALUES (1, ?)', [JSON.stringify(run)]);
    this.commit();
  }

  /** Keeps a new record as this run's. */
  save(id: UrlId, record: FetchRecord): void {
    const { kind, status, flags, target, modified, fetchedAt, title, etag, lastModified, links } = record;
    this.#values.push(id, kind, status, flags, target ?? null, modified ?? null, fetchedAt);
    this.#values.push(title ?? null, etag ?? null, lastModified ?? null, json(record.notes));
    this.#values.push(links.length ? packIntegers(links) : null, packIntegers(record.blocks));
    this.#values.push(json(record.extras), packIntegers(record.content), record.leads ?? null, record.pageDate ?? null);
    this.#values.push(record.references ? Buffer.from(record.references) : null);
    this.confirm(id);
  }

  /** Takes the stored record as this run's. */
  confirm(id: UrlId): void {
    if (this.#visits.push(id) >= COMMIT_EVERY_VISITS || Date.now() - this.#committedAt > COMMIT_EVERY_MS) this.commit();
  }

  /** Takes records out of this run, so that the next walk downloads them again. */
  forget(ids: readonly UrlId[]): void {
    this.commit();
    const chosen = 'WHERE id IN (SELECT value FROM json_each(?))';
    this.db.run(`DELETE FROM visits ${chosen}`, [json(ids)]);
    // The date of a maintenance page would get a 304 for the older page that it stood in for.
    this.db.run(`UPDATE answers SET etag = NULL, last_modified = NULL ${chosen}`, [json(ids)]);
  }

  commit(): void {
    if (this.#visits.length > 0) {
      this.urlTable.save();
      this.db.insert('answers', COLUMNS.length + 1, this.#values, REPLACE);
      this.db.run('INSERT OR IGNORE INTO visits SELECT value, ? FROM json_each(?)', [
        Math.floor(Date.now() / 1000),
        json(this.#visits),
      ]);
    }
    this.db.commit();
    this.#values = [];
    this.#visits = [];
    this.#committedAt = Date.now();
  }

  content(id: UrlId): Content | undefined {
    const packed = this.db.row<[Buffer | null]>('SELECT content FROM answers WHERE id = ?', [id])?.[0];
    return packed ? [...unpackIntegers(packed)] : undefined;
  }

  title(id: UrlId): string | undefined {
    return this.db.row<[string | null]>('SELECT title FROM answers WHERE id = ?', [id])?.[0] ?? undefined;
  }

  extras(id: UrlId): Extras {
    return JSON.parse(this.db.row<[string | null]>('SELECT extras FROM answers WHERE id = ?', [id])?.[0] ?? '{}');
  }

  /** Sets the URLs that were known before the crawl: from the user's lists, and from the site's own sitemaps. */
  saveKnown(ids: readonly UrlId[], announced: readonly UrlId[] = []): void {
    this.urlTable.save();
    this.db.exec('DELETE FROM known');
    this.db.run('INSERT OR IGNORE INTO known SELECT value, 1, 0 FROM json_each(?)', [json(ids)]);
    this.db.run(
      'INSERT INTO known SELECT value, 0, 1 FROM json_each(?) WHERE true ON CONFLICT (id) DO UPDATE SET in_sitemap = 1',
      [json(announced)],
    );
  }

  /** In the order of their keys, which does not depend on the order in which answers came. */
  known(): UrlId[] {
    const rows = this.db.rows<[UrlId]>('SELECT id FROM known JOIN addresses USING (id) ORDER BY address');
    return Array.from(rows, ([id]) => id);
  }
}
