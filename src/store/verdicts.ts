import type { UrlKey } from '../url/key.js';
import type { Database, Value } from './database.js';
import type { UrlId } from './fetch-record.js';

/** A row of the verdicts table. */
export type VerdictRow = [
  id: UrlId,
  verdict: string,
  detail: string,
  depth: number | null,
  referrer: UrlId | null,
  inlinks: number,
  lastmod: number | null,
  lastmodSource: string | null,
  canonical: UrlId | null,
  orphan: 0 | 1,
  change: string | null,
  /** A JSON array. */
  warnings: string | null,
  /** Null when the walk did not fetch it, and 0 when no answer came. */
  status: number | null,
  reachedBy: string | null,
  scriptOnly: 0 | 1,
];

/** A verdict with its record, and with keys in place of ids. */
export type JoinedRow = [
  key: UrlKey,
  verdict: string,
  detail: string,
  status: number | null,
  depth: number | null,
  referrer: UrlKey | null,
  inlinks: number,
  title: string | null,
  lastmod: number | null,
  lastmodSource: string | null,
  redirect: UrlKey | null,
  canonical: UrlKey | null,
  orphan: 0 | 1,
  change: string | null,
  warnings: string[] | null,
  linkedFrom: UrlKey[],
  reachedBy: string | null,
  scriptOnly: 0 | 1 | null,
  /** The fields of the record that the audit set. */
  additions: object | null,
];

const BATCH_VALUES = 12_000;

const keyOf = (id: string): string => `(SELECT address FROM addresses WHERE addresses.id = ${id})`;

/** A page that redirects by script is stored as a page, since the walk alone knows whether it is the start. */
const REDIRECT = `CASE WHEN kind = 'redirect' THEN ${keyOf('target')}
  WHEN verdict = 'redirect' THEN json_extract(leads, '$.redirect') END`;

/** One JSON text a row crosses from libsql in a third of the time that sixteen columns take. */
const JOINED = `
SELECT json_array(address, verdict, detail, nullif(verdicts.status, 0), depth, ${keyOf('referrer')}, inlinks, title, lastmod,
  lastmod_source, ${REDIRECT}, ${keyOf('canonical')}, orphan, change, json(warnings),
  json((SELECT json_group_array(${keyOf('dead_links.referrer')}) FROM dead_links WHERE dead_links.id = verdicts.id)),
  reached_by, script_only, json((SELECT facts FROM audit WHERE audit.id = verdicts.id)))
FROM addresses JOIN verdicts USING (id) LEFT JOIN answers ON answers.id = verdicts.id AND verdicts.status IS NOT NULL`;

function replaceRows(db: Database, table: string, rows: Iterable<Value[]>): void {
  db.exec(`DELETE FROM ${table}`);
  let values: Value[] = [];
  let columns = 1;
  for (const row of rows) {
    columns = row.length;
    if (values.push(...row) < BATCH_VALUES) continue;
    db.insert(table, columns, values);
    values = [];
  }
  db.insert(table, columns, values);
}

export function saveVerdicts(
  db: Database,
  verdicts: Iterable<VerdictRow>,
  deadLinks: Iterable<[id: UrlId, referrer: UrlId]>,
  additions: Map<UrlId, object>,
): void {
  replaceRows(db, 'verdicts', verdicts);
  replaceRows(db, 'dead_links', deadLinks);
  replaceRows(
    db,
    'audit',
    Array.from(additions, ([id, fields]) => [id, JSON.stringify(fields)]),
  );
}

/** The site's URLs in order, then the others. */
export function* joinedRows(db: Database): Generator<JoinedRow> {
  for (const [row] of db.rows<[string]>(`${JOINED} ORDER BY substr(address, 1, 1) != '/', address`))
    yield JSON.parse(row);
}

/** The rows on the shortest path to a URL, the start first; empty if it was not seen. */
export function pathRows(db: Database, key: UrlKey): JoinedRow[] {
  const rows = db.rows<[string]>(
    `WITH RECURSIVE path (id, steps) AS (
       SELECT id, 0 FROM addresses WHERE address = ?
       UNION ALL SELECT referrer, steps + 1 FROM path JOIN verdicts USING (id) WHERE referrer IS NOT NULL)
     SELECT (${JOINED} WHERE addresses.id = path.id) AS row FROM path WHERE row IS NOT NULL ORDER BY steps DESC`,
    [key],
  );
  return Array.from(rows, ([row]) => JSON.parse(row));
}

/** The URLs that a search engine should hear of: those that entered, left or changed in the sitemap. */
export function changedKeys(db: Database, hasBaseline: boolean): UrlKey[] {
  const condition = hasBaseline
    ? `change IS NOT NULL AND verdicts.verdict != 'unanswered' AND 'listed' IN (verdicts.verdict, baseline.verdict)`
    : `verdicts.verdict = 'listed'`;
  const rows = db.rows<[UrlKey]>(
    `SELECT coalesce(json_extract(notes, '$.spelling'), address) FROM verdicts JOIN addresses USING (id)
     LEFT JOIN baseline USING (id) LEFT JOIN answers USING (id) WHERE ${condition} ORDER BY address`,
  );
  return Array.from(rows, ([key]) => key);
}
