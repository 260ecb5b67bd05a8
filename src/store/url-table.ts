import { END, type KeyList, type UrlKey } from '../url/key.js';
import type { Database } from './database.js';
import type { UrlId } from './fetch-record.js';
import { StringTable } from './string-table.js';

const PAGE_SIZE = 10_000;

/** Gives each URL an integer id. Every link is looked up here, so it is held in memory. */
export class UrlTable {
  readonly #db: Database;
  readonly #table = new StringTable();
  #saved: number;

  constructor(db: Database) {
    this.#db = db;
    const page =
      'SELECT json_group_array(address) FROM (SELECT address FROM addresses WHERE id >= ? ORDER BY id LIMIT ?)';
    for (let full = true; full; ) {
      const keys: UrlKey[] = JSON.parse(db.row<[string]>(page, [this.size, PAGE_SIZE])?.[0] ?? '[]');
      for (const key of keys) this.#table.numberOf(key, true);
      full = keys.length === PAGE_SIZE;
    }
    this.#saved = this.size;
  }

  get size(): number {
    return this.#table.size;
  }

  key(id: UrlId): UrlKey {
    return this.#table.get(id) as UrlKey;
  }

  /** Orders ids by their keys. */
  readonly compare = (a: UrlId, b: UrlId): number => this.#table.compare(a, b);

  find(key: UrlKey): UrlId | undefined {
    return this.#table.numberOf(key, false) as UrlId | undefined;
  }

  /** The id of a key, which is added if it is new. */
  id(key: UrlKey): UrlId {
    return this.#table.numberOf(key, true) as UrlId;
  }

  /** The same for many. */
  ids(list: KeyList): UrlId[] {
    return list === '' ? [] : (this.#table.numbersOf(list, END) as UrlId[]);
  }

  get isSaved(): boolean {
    return this.#saved === this.size;
  }

  save(): void {
    if (this.isSaved) return;
    const added = Array.from({ length: this.size - this.#saved }, (_, index) => this.#table.get(this.#saved + index));
    this.#db.run('INSERT INTO addresses SELECT ? + key, value FROM json_each(?)', [this.#saved, JSON.stringify(added)]);
    this.#saved = this.size;
  }
}
