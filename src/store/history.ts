import { isDeepStrictEqual } from 'node:util';
import type { Database } from './database.js';
import type { UrlId } from './fetch-record.js';
import { unpackIntegers } from './integers.js';
import { migrate } from './migrate.js';
import { prune } from './prune.js';
import type { Run } from './run.js';
import { readRun } from './store.js';

/** What the last finished run made of a URL. Times are in seconds since the epoch. */
export type BaselineRow = [
  id: UrlId,
  verdict: string | null,
  lastmod: number | null,
  lastmodSource: string | null,
  edits: number,
  /** When its content was first read, or null if it never was. */
  readSince: number | null,
];

export interface Revision {
  id: UrlId;
  /** Undefined when the earlier run kept no content that can be compared. */
  before: number[] | undefined;
  after: number[] | undefined;
  seenAt: number;
  /** Whether the page states a date, and another than it did. */
  hasNewDate: boolean;
}

const READ = `(SELECT id FROM visits JOIN answers USING (id) WHERE kind IN ('page', 'document'))`;

/** A page that could not be read keeps the date and content that it last had. */
const ADOPT_AS_BASELINE = `
UPDATE baseline SET verdict = NULL, missed = missed + 1 WHERE id NOT IN (SELECT id FROM verdicts);
INSERT INTO baseline
SELECT id, verdict, lastmod, lastmod_source, 0, iif(id IN ${READ}, (SELECT json_extract(facts, '$.crawledAt') FROM run), NULL), 0
FROM verdicts WHERE verdict != 'external'
ON CONFLICT (id) DO UPDATE SET
  verdict = excluded.verdict,
  missed = 0,
  lastmod = iif(excluded.read_since, excluded.lastmod, lastmod),
  lastmod_source = iif(excluded.read_since, excluded.lastmod_source, lastmod_source),
  read_since = coalesce(read_since, excluded.read_since);
UPDATE baseline SET edits = edits + 1 WHERE id IN (SELECT id FROM verdicts WHERE change = 'changed');
DELETE FROM earlier WHERE id IN ${READ};`;

/** Long enough for the next night's run to take up this night's work. */
const MAX_ANSWER_AGE_SECONDS = 36 * 3600;

/** A resumed run asks again for old answers, for what may have ended the last one, and for what an older format stored. */
const ASK_AGAIN = `DELETE FROM visits WHERE visited_at < ? OR id IN (SELECT id FROM answers
  WHERE kind = 'unanswered' OR status IN (0, 401, 403) OR (kind = 'page' AND blocks IS NULL))`;

/** An audit needs the markup of links, which a 304 would not bring. Experiments, with a `?` before their keys, have none. */
const LACKS_MARKUP = `kind = 'page' AND refs IS NULL AND id IN (SELECT id FROM addresses WHERE address LIKE '/%')`;
const READ_AGAIN_FOR_AUDIT = `UPDATE answers SET etag = NULL, last_modified = NULL WHERE ${LACKS_MARKUP}`;

const sameData = (a: unknown, b: unknown): boolean =>
  isDeepStrictEqual(JSON.parse(JSON.stringify(a)), JSON.parse(JSON.stringify(b)));

/** What a run's facts depend on. A site that has a public address is the same on any staging host or port. */
function viewOf({ names, reading }: Run): object {
  return [names.publicUrl ? { ...names, origin: '', formerOrigins: [] } : names, reading];
}

/**
 * Readies the file for `next`: it goes on with an unfinished run, or else starts a new one on top of the last.
 * Fills in what `next` inherits, and returns how many answers it takes over. Nothing is committed here.
 */
export function beginRun(db: Database, next: Run, needsFull: boolean): number {
  migrate(db);
  const last = readRun(db);
  if (!last) return 0;
  const readsAlike = sameData(viewOf(last), viewOf(next)) && (last.hasCredentials || !next.hasCredentials);
  if (next.audit) db.exec(READ_AGAIN_FOR_AUDIT);
  next.counters = last.counters;
  next.hasBaseline = last.hasBaseline || last.stage === 'finished';
  // A folder may have been built again, and costs little to read.
  const isUnfinished = (last.stage === 'open' || last.stage === 'crawled') && !next.folder;
  if (isUnfinished && readsAlike && (last.full || !needsFull)) {
    next.full = last.full;
    next.gateways = last.gateways;
    next.hasCredentials = last.hasCredentials;
    if (next.audit) db.exec(`DELETE FROM visits WHERE id IN (SELECT id FROM answers WHERE ${LACKS_MARKUP})`);
    db.run(ASK_AGAIN, [Math.floor(Date.now() / 1000) - MAX_ANSWER_AGE_SECONDS]);
    return db.row<[number]>('SELECT count(*) FROM visits')?.[0] ?? 0;
  }
  if (last.stage === 'finished') {
    db.exec(ADOPT_AS_BASELINE);
    prune(db);
  }
  // Dates that were chosen in another way are no history to build on.
  if (last.lastmod !== next.lastmod) db.exec('UPDATE baseline SET read_since = NULL');
  db.exec('DELETE FROM visits; DELETE FROM checks');
  if (!readsAlike || !last.full || last.hasCredentials !== next.hasCredentials)
    db.exec('UPDATE answers SET etag = NULL, last_modified = NULL');
  if (last.reading.content !== next.reading.content || last.reading.render !== next.reading.render) {
    db.exec('UPDATE answers SET content = NULL; DELETE FROM earlier');
  }
  return 0;
}

export function baseline(db: Database): Iterable<BaselineRow> {
  return db.rows('SELECT id, verdict, lastmod, lastmod_source, edits, read_since FROM baseline');
}

/** The pages of this run that differ in any way from what they were. */
export function* revisions(db: Database): Generator<Revision> {
  const rows = db.rows<[UrlId, Buffer | null, Buffer | null, number, number]>(
    `SELECT id, earlier.content, answers.content, fetched_at, answers.modified != coalesce(earlier.modified, 0)
     FROM earlier JOIN visits USING (id) JOIN answers USING (id) WHERE kind IN ('page', 'document')`,
  );
  for (const [id, before, after, seenAt, hasNewDate] of rows) {
    yield {
      id,
      before: before ? [...unpackIntegers(before)] : undefined,
      after: after ? [...unpackIntegers(after)] : undefined,
      seenAt,
      hasNewDate: hasNewDate === 1,
    };
  }
}

/** The content of every page of this run. */
export function* contents(db: Database): Generator<number[]> {
  const rows = db.rows<[Buffer]>('SELECT content FROM visits JOIN answers USING (id) WHERE content IS NOT NULL');
  for (const [content] of rows) yield [...unpackIntegers(content)];
}
