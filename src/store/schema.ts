/** "SWLK", in the file's header, so that another program's database is never mistaken for ours. */
export const APPLICATION_ID = 0x53574c4b;
export const FORMAT_VERSION = 2;

export const AUDIT_TABLES = `
CREATE TABLE checks (address TEXT PRIMARY KEY, facts TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE audit (id INTEGER PRIMARY KEY, facts TEXT NOT NULL);`;

/** docs/state.md describes each table. A change here needs a new version and a migration. */
const TABLES = `
CREATE TABLE run (
  id INTEGER PRIMARY KEY CHECK (id = 1),
  facts TEXT NOT NULL
);
CREATE TABLE addresses (
  id INTEGER PRIMARY KEY,
  address TEXT NOT NULL
);
CREATE TABLE answers (
  id INTEGER PRIMARY KEY,
  kind TEXT NOT NULL,
  status INTEGER NOT NULL,
  flags INTEGER NOT NULL,
  target INTEGER,
  modified INTEGER,
  fetched_at INTEGER NOT NULL,
  title TEXT,
  etag TEXT,
  last_modified TEXT,
  notes TEXT,
  links BLOB,
  blocks BLOB,
  extras TEXT,
  content BLOB,
  leads TEXT,
  page_date INTEGER,
  refs BLOB
);
CREATE TABLE visits (id INTEGER PRIMARY KEY, visited_at INTEGER NOT NULL DEFAULT 0);
CREATE TABLE known (id INTEGER PRIMARY KEY, in_list INTEGER NOT NULL, in_sitemap INTEGER NOT NULL);
CREATE TABLE verdicts (
  id INTEGER PRIMARY KEY,
  verdict TEXT NOT NULL,
  detail TEXT NOT NULL,
  depth INTEGER,
  referrer INTEGER,
  inlinks INTEGER NOT NULL,
  lastmod INTEGER,
  lastmod_source TEXT,
  canonical INTEGER,
  orphan INTEGER NOT NULL,
  change TEXT,
  warnings TEXT,
  status INTEGER,
  reached_by TEXT,
  script_only INTEGER
);
CREATE TABLE dead_links (
  id INTEGER NOT NULL,
  referrer INTEGER NOT NULL,
  PRIMARY KEY (id, referrer)
) WITHOUT ROWID;
CREATE TABLE baseline (
  id INTEGER PRIMARY KEY,
  verdict TEXT,
  lastmod INTEGER,
  lastmod_source TEXT,
  edits INTEGER NOT NULL,
  read_since INTEGER,
  missed INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE earlier (
  id INTEGER PRIMARY KEY,
  content BLOB,
  modified INTEGER
);`;

export const TRIGGERS_AND_VIEWS = `
CREATE TRIGGER keep_earlier BEFORE UPDATE OF content ON answers
WHEN old.content IS NOT NULL AND old.content IS NOT new.content
BEGIN
  INSERT INTO earlier SELECT old.id, old.content, old.modified WHERE old.id NOT IN (SELECT id FROM earlier);
END;
CREATE VIEW urls AS
SELECT id, CASE substr(address, 1, 1)
  WHEN '/' THEN (SELECT json_extract(facts, '$.names.origin') FROM run) || address
  WHEN '!' THEN substr(address, 2)
  ELSE address END AS url
FROM addresses WHERE substr(address, 1, 1) != '?';
CREATE VIEW pages AS
SELECT urls.url, verdict, detail, nullif(verdicts.status, 0) AS status, depth, source.url AS referrer, inlinks, title,
  strftime('%Y-%m-%dT%H:%M:%SZ', lastmod, 'unixepoch') AS lastmod, lastmod_source, change, reached_by,
  coalesce(script_only, 0) AS script_only
FROM verdicts
JOIN urls USING (id)
LEFT JOIN urls AS source ON source.id = referrer
LEFT JOIN answers ON answers.id = verdicts.id AND verdicts.status IS NOT NULL;
CREATE VIEW broken_links AS
SELECT source.url AS page, target.url AS link, verdict, detail
FROM dead_links
JOIN verdicts USING (id)
JOIN urls AS target USING (id)
JOIN urls AS source ON source.id = dead_links.referrer;`;

export const SCHEMA = `${TABLES} ${AUDIT_TABLES} ${TRIGGERS_AND_VIEWS}
PRAGMA application_id = ${APPLICATION_ID};
PRAGMA user_version = ${FORMAT_VERSION};
`;
