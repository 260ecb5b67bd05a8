import { FLAG } from '../parse/facts.js';
import type { Database } from './database.js';
import { AUDIT_TABLES, FORMAT_VERSION, TRIGGERS_AND_VIEWS } from './schema.js';

const CHANGED_TABLES = ['run', 'answers', 'visits', 'known', 'verdicts', 'baseline', 'earlier'];

/**
 * Format 1 hashed text in another way, and pages cannot be hashed again without their bodies. So the verdicts that
 * came from those hashes are kept as notes, and every page is downloaded once more. With no content to compare,
 * that download counts as no edit.
 */
const FROM_1 = `
ALTER TABLE answers RENAME COLUMN traits TO flags;
ALTER TABLE answers RENAME COLUMN shapes TO blocks;
ALTER TABLE answers DROP COLUMN fingerprint;
ALTER TABLE answers ADD COLUMN leads TEXT;
ALTER TABLE answers ADD COLUMN page_date INTEGER;
UPDATE answers SET page_date = modified WHERE flags & ${FLAG.datedByPage};
ALTER TABLE answers ADD COLUMN refs BLOB;
ALTER TABLE known ADD COLUMN in_list INTEGER NOT NULL DEFAULT 1;
ALTER TABLE known ADD COLUMN in_sitemap INTEGER NOT NULL DEFAULT 0;
${AUDIT_TABLES}
ALTER TABLE verdicts ADD COLUMN status INTEGER;
ALTER TABLE verdicts ADD COLUMN reached_by TEXT;
ALTER TABLE verdicts ADD COLUMN script_only INTEGER;
ALTER TABLE visits ADD COLUMN visited_at INTEGER NOT NULL DEFAULT 0;
ALTER TABLE baseline ADD COLUMN missed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE earlier ADD COLUMN modified INTEGER;
UPDATE verdicts SET status = (SELECT status FROM answers JOIN visits USING (id) WHERE id = verdicts.id);
UPDATE answers SET blocks = NULL, content = NULL, etag = NULL, last_modified = NULL;
DELETE FROM earlier WHERE id NOT IN (SELECT id FROM verdicts WHERE change = 'changed');
UPDATE earlier SET content = NULL;
INSERT OR IGNORE INTO answers (id, kind, status, flags, fetched_at)
SELECT id, 'other', 0, 0, 0 FROM verdicts WHERE verdict IN ('trap', 'action');
INSERT OR IGNORE INTO visits (id) SELECT id FROM verdicts WHERE verdict IN ('trap', 'action');
UPDATE answers SET notes = json_set(coalesce(notes, '{}'), '$.settled', json_array(verdict, detail, canonical))
FROM verdicts WHERE verdicts.id = answers.id AND verdict IN ('trap', 'action', 'duplicate', 'soft-404', 'canonicalised');
UPDATE run SET facts = json_remove(
  json_set(facts, '$.seeds', json_array(json(json_extract(facts, '$.entrance'))), '$.counters', json('[]'),
    '$.scope.allowAction', json('[]'), '$.hasCredentials', json('false')),
  '$.entrance', '$.cuts', '$.tokens', '$.missingLanding', '$.reading.hasMissingPage');`;

const isOld = (db: Database): boolean => (db.row<[number]>('PRAGMA state.user_version')?.[0] ?? 0) < FORMAT_VERSION;

/** Hides stored tables behind temporary ones of the same name, so that the file stays as it is. */
export function shadowTables(db: Database, names: string[], { copy }: { copy: boolean }): void {
  for (const name of names) {
    const isShadowed = db.row('SELECT 1 FROM sqlite_temp_master WHERE name = ?', [name]) !== undefined;
    const sql = db.row<[string]>('SELECT sql FROM state.sqlite_master WHERE name = ?', [name])?.[0];
    // A table that an older file lacks is only in memory already.
    if (isShadowed || sql === undefined) continue;
    db.exec(sql.replace('CREATE TABLE', 'CREATE TEMP TABLE'));
    if (copy) db.exec(`INSERT INTO temp.${name} SELECT * FROM state.${name}`);
  }
}

/** Brings a file up to the current format, in the transaction that is open. */
export function migrate(db: Database): void {
  if (!isOld(db)) return;
  db.exec('DROP TRIGGER keep_earlier; DROP VIEW broken_links; DROP VIEW pages; DROP VIEW urls');
  db.define(`${FROM_1} ${TRIGGERS_AND_VIEWS} PRAGMA user_version = ${FORMAT_VERSION}`);
}

/** Lets a file be read as if it had the current format, without changing it. Call it once. */
export function migrateForReading(db: Database): void {
  if (!isOld(db)) return;
  shadowTables(db, CHANGED_TABLES, { copy: true });
  db.exec(FROM_1);
}
