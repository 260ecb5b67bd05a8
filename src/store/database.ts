import { closeSync, existsSync, mkdirSync, openSync, readSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, resolve } from 'node:path';
import type Libsql from 'libsql';
import { fileError, SitewalkError } from '../errors.js';
import { APPLICATION_ID, FORMAT_VERSION, SCHEMA } from './schema.js';

export type Value = string | number | Buffer | null;

const HEADER_BYTES = 100;
const ROWS_PER_INSERT = 50;

const stateError = (path: string, problem: string, cause?: unknown): SitewalkError =>
  new SitewalkError('state', `The state file ${path} ${problem}.`, { cause });

function explain(path: string, error: unknown): unknown {
  const { code = '', message } = error as NodeJS.ErrnoException;
  if (/BUSY|LOCKED/.test(code))
    return stateError(path, 'is in use by a running crawl or another program; wait for it to end', error);
  if (/CORRUPT|NOTADB/.test(code))
    return stateError(path, 'is damaged; restore it from a backup, or name a new file', error);
  if (/FULL|IOERR/.test(code))
    return stateError(path, 'cannot be written, as the disk is full or failing; free some space', error);
  if (/READONLY|CANTOPEN|PERM/.test(code))
    return stateError(path, 'is not writable; check its permissions and its folder’s', error);
  return code.startsWith('SQLITE') ? stateError(path, `cannot be used: ${message}`, error) : error;
}

/** Files open in this process. Closing a second descriptor of one would drop the lock that SQLite holds on it. */
const inUse = new Set<string>();

/** Refuses a file that is not ours, and returns false for a new one. SQLite could change another's file by opening it. */
function checkHeader(path: string, create: boolean): boolean {
  const header = Buffer.alloc(HEADER_BYTES);
  try {
    if (create) mkdirSync(dirname(path), { recursive: true });
    const file = openSync(path, create ? 'a+' : 'r', 0o600);
    const length = readSync(file, header, 0, HEADER_BYTES, 0);
    closeSync(file);
    if (length === 0 && create) return false;
  } catch (error) {
    throw fileError(create ? 'write' : 'read', path, error);
  }
  if (header.toString('latin1', 0, 15) !== 'SQLite format 3' || header.readUInt32BE(68) !== APPLICATION_ID) {
    throw stateError(path, 'is not a sitewalk state file; name another file');
  }
  const version = header.readUInt32BE(60);
  if (version > FORMAT_VERSION)
    throw stateError(path, `has format ${version}, from a newer sitewalk; upgrade, or name another file`);
  return true;
}

function loadLibsql(): typeof Libsql {
  try {
    return createRequire(import.meta.url)('libsql');
  } catch (cause) {
    const message =
      `The SQLite library libsql has no binary here that works on ${process.platform} ${process.arch}; install sitewalk ` +
      'again without --omit=optional, or on Windows on ARM run it with the x64 build of Node.';
    throw new SitewalkError('state', message, { cause });
  }
}

/**
 * One SQLite file, with its errors put into words. All calls to libsql are here.
 *
 * libsql closes a connection only when its statements are garbage collected. So the file is attached, as `state`, to a
 * connection in memory, and detaching it closes it at once. Tables are found without that prefix, but `sqlite_master`
 * and a PRAGMA need it, and CREATE must go through `define`.
 */
export class Database {
  readonly path: string;
  readonly #db: Libsql.Database;
  readonly #statements = new Map<string, Libsql.Statement>();
  /** A query that was not read to its end holds a lock, and only `get` makes libsql reset it. */
  readonly #unfinished = new Set<() => unknown>();
  #writing = false;

  /** `write` takes the file for this run alone, and `create` also makes it if need be. */
  constructor(path: string, access: 'read' | 'write' | 'create') {
    this.path = path;
    if (inUse.has(resolve(path))) throw explain(path, { code: 'SQLITE_BUSY' });
    const Sqlite = loadLibsql();
    const exists = checkHeader(path, access === 'create');
    this.#db = new Sqlite(':memory:');
    inUse.add(resolve(path));
    try {
      // An absolute path cannot be taken for a URL.
      this.#try(() => this.#db.prepare('ATTACH ? AS state').run([resolve(path)]));
      // Sorting a million rows would otherwise happen in memory.
      this.#try(() => this.#db.exec('PRAGMA temp_store = FILE'));
      if (access !== 'read') this.#claim(exists);
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** Runs statements that return nothing, inside the current transaction. */
  exec(sql: string): void {
    this.#begin();
    this.#try(() => this.#db.exec(sql));
  }

  /** Like `exec`, but what the statements create, and the pragmas that they set, go into the file. */
  define(sql: string): void {
    this.exec(sql.replace(/\b(CREATE (TABLE|VIEW|TRIGGER|(UNIQUE )?INDEX)( IF NOT EXISTS)?|PRAGMA) /g, '$&state.'));
  }

  run(sql: string, values: Value[]): void {
    this.#begin();
    this.#try(() => this.#prepared(sql, false).run(values));
  }

  /** Inserts rows laid end to end in `values`. Many rows to a statement cost half as much as one each. */
  insert(table: string, columns: number, values: Value[], onConflict = ''): void {
    const row = `(${'?,'.repeat(columns - 1)}?)`;
    for (let start = 0; start < values.length; ) {
      const rows = values.length - start >= ROWS_PER_INSERT * columns ? ROWS_PER_INSERT : 1;
      this.run(
        `INSERT INTO ${table} VALUES ${`${row},`.repeat(rows - 1)}${row} ${onConflict}`,
        values.slice(start, start + rows * columns),
      );
      start += rows * columns;
    }
  }

  row<Row extends unknown[]>(sql: string, values: Value[] = []): Row | undefined {
    return this.#try(() => this.#prepared(sql, true).get(values) as Row | undefined);
  }

  *rows<Row extends unknown[]>(sql: string, values: Value[] = []): Generator<Row> {
    try {
      // A statement of its own, so that two passes can overlap.
      const statement = this.#db.prepare(sql).raw();
      const rewind = (): unknown => statement.get(values);
      this.#unfinished.add(rewind);
      yield* statement.iterate(values) as IterableIterator<Row>;
      this.#unfinished.delete(rewind);
    } catch (error) {
      throw explain(this.path, error);
    }
  }

  commit(): void {
    if (this.#writing) this.#try(() => this.#db.exec('COMMIT'));
    this.#writing = false;
  }

  /**
   * Makes commits quick. A durable file gets a log beside it, which is safe against a kill or a power cut. Nobody
   * opens any other after those, so its pages are written only once.
   */
  speedUpCommits(isDurable: boolean): void {
    const [synchronous, journal] = isDurable ? ['NORMAL', 'WAL'] : ['OFF', 'MEMORY'];
    this.commit();
    this.#try(() => this.#db.exec(`PRAGMA state.synchronous = ${synchronous}; PRAGMA state.journal_mode = ${journal}`));
  }

  /** Drops what is not committed, and leaves one whole file. */
  close(): void {
    if (!this.#db.open) return;
    try {
      for (const rewind of this.#unfinished) rewind();
      if (this.#db.inTransaction) this.#db.exec('ROLLBACK');
      if (existsSync(`${this.path}-wal`)) this.#db.exec('PRAGMA state.journal_mode = DELETE');
    } catch {
      // On a full disk the log stays beside the file, and the next run reads it.
    }
    try {
      this.#db.exec('DETACH state');
    } catch {
      // The file was never attached, because it is locked or damaged.
    }
    this.#db.close();
    inUse.delete(resolve(this.path));
  }

  #claim(exists: boolean): void {
    this.#try(() =>
      this.#db.exec('PRAGMA state.locking_mode = EXCLUSIVE; PRAGMA state.page_size = 16384; BEGIN EXCLUSIVE'),
    );
    this.#writing = true;
    if (!exists) this.define(SCHEMA);
    else if (this.row<[string]>('PRAGMA state.quick_check(1)')?.[0] !== 'ok')
      throw explain(this.path, { code: 'SQLITE_CORRUPT' });
    this.commit();
  }

  #begin(): void {
    if (!this.#writing) this.#try(() => this.#db.exec('BEGIN'));
    this.#writing = true;
  }

  #prepared(sql: string, returnsRows: boolean): Libsql.Statement {
    let statement = this.#statements.get(sql);
    if (!statement) {
      statement = returnsRows ? this.#db.prepare(sql).raw() : this.#db.prepare(sql);
      this.#statements.set(sql, statement);
    }
    return statement;
  }

  #try<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      throw explain(this.path, error);
    }
  }
}
