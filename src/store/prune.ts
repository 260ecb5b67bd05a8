import type { Database } from './database.js';
import { linkId, linkKind, packLink, type UrlId } from './fetch-record.js';
import { packIntegers, unpackIntegers } from './integers.js';

/** A page that comes back within this many finished runs keeps its date. */
const MAX_MISSED_RUNS = 10;
/** Ids have no gaps, so taking URLs out rewrites every link. That is done only when this share of them can go. */
const MIN_GONE_SHARE = 0.2;
const ROWS_AT_ONCE = 1000;

const ID_COLUMNS: Record<string, string[]> = {
  addresses: ['id'],
  answers: ['id', 'target'],
  visits: ['id'],
  known: ['id'],
  verdicts: ['id', 'referrer', 'canonical'],
  dead_links: ['id', 'referrer'],
  audit: ['id'],
  baseline: ['id'],
  earlier: ['id'],
};
const IN_USE = `SELECT id FROM baseline UNION ALL SELECT id FROM verdicts UNION ALL SELECT id FROM known
  UNION ALL SELECT id FROM visits UNION ALL SELECT target FROM visits JOIN answers USING (id) WHERE target IS NOT NULL`;

/** In batches, so that the caller may write between them. */
function* storedLinks(db: Database): Generator<[UrlId, Int32Array]> {
  const batch =
    'SELECT id, links FROM visits JOIN answers USING (id) WHERE id > ? AND links IS NOT NULL ORDER BY id LIMIT ?';
  for (let last: number | undefined = -1; last !== undefined; ) {
    const rows: [UrlId, Buffer][] = [...db.rows<[UrlId, Buffer]>(batch, [last, ROWS_AT_ONCE])];
    for (const [id, links] of rows) yield [id, unpackIntegers(links)];
    last = rows.at(-1)?.[0];
  }
}

function renumber(db: Database, kept: number[], size: number): void {
  const newIds = new Int32Array(size);
  for (const [index, id] of kept.entries()) newIds[id] = index;
  // A page that the run did not reach keeps its content to compare, and is downloaded again if it comes back.
  db.exec(`UPDATE answers SET links = NULL, target = NULL, blocks = NULL, etag = NULL, last_modified = NULL
    WHERE id NOT IN (SELECT id FROM visits)`);
  for (const [id, links] of storedLinks(db)) {
    const moved = links.map((link) => packLink(newIds[linkId(link)] as UrlId, linkKind(link)));
    db.run('UPDATE answers SET links = ? WHERE id = ?', [packIntegers(moved), id]);
  }
  db.exec('CREATE TEMP TABLE moves (old_id INTEGER PRIMARY KEY, new_id INTEGER)');
  db.run('INSERT INTO moves SELECT value, key FROM json_each(?)', [JSON.stringify(kept)]);
  for (const [table, columns] of Object.entries(ID_COLUMNS)) {
    const changes = columns.map((name) => `${name} = (SELECT new_id FROM moves WHERE old_id = ${name})`);
    // Rows are updated in the order of their ids and only move down, so no two meet.
    db.exec(
      `DELETE FROM ${table} WHERE id NOT IN (SELECT old_id FROM moves); UPDATE ${table} SET ${changes.join(', ')}`,
    );
  }
  db.exec('DELETE FROM moves; DROP TABLE moves');
}

/** Forgets the URLs that are long gone. The last run must have finished, and no UrlTable may have been read yet. */
export function prune(db: Database): void {
  db.exec(`DELETE FROM baseline WHERE missed > iif(read_since IS NULL, 0, ${MAX_MISSED_RUNS})`);
  const [size] = db.row<[number]>('SELECT count(*) FROM addresses') as [number];
  const isUsed = new Uint8Array(size);
  const usedIds = (): number[] => [...isUsed.keys()].filter((id) => isUsed[id]);
  const isWorthIt = (): boolean => isUsed.reduce((sum, used) => sum + used, 0) < size * (1 - MIN_GONE_SHARE);
  for (const id of JSON.parse(db.row<[string]>(`SELECT json_group_array(id) FROM (${IN_USE})`)?.[0] ?? '[]'))
    isUsed[id] = 1;
  if (!isWorthIt()) return;
  for (const [, links] of storedLinks(db)) for (const link of links) isUsed[linkId(link)] = 1;
  if (isWorthIt()) renumber(db, usedIds(), size);
}
