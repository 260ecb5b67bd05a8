import { type References, unpackReferences } from '../parse/references.js';
import type { UrlKey } from '../url/key.js';
import type { Database } from './database.js';
import type { UrlId } from './fetch-record.js';

/** What came of asking for a file that pages load, or for a URL on another site. */
export interface Check {
  result: 'works' | 'broken' | 'unknown';
  detail: string;
  /** Null when no answer came. */
  status: number | null;
  /** Where its redirects end. */
  finalUrl: string;
}

/** Undefined for a page that was read by a run that was no audit. */
export function storedReferences(db: Database, page: UrlId): References | undefined {
  const packed = db.row<[Buffer | null]>('SELECT refs FROM answers WHERE id = ?', [page])?.[0];
  return packed ? unpackReferences(packed) : undefined;
}

export function saveCheck(db: Database, key: UrlKey, check: Check): void {
  db.run('INSERT OR REPLACE INTO checks VALUES (?, ?)', [key, JSON.stringify(check)]);
}

export function storedChecks(db: Database): Map<UrlKey, Check> {
  const rows = db.rows<[UrlKey, string]>('SELECT address, facts FROM checks');
  return new Map(Array.from(rows, ([key, facts]) => [key, JSON.parse(facts)]));
}

/** The URLs that the user's lists name, or those that the site's own sitemaps do. */
export function knownIds(db: Database, source: 'in_list' | 'in_sitemap'): UrlId[] {
  return JSON.parse(db.row<[string]>(`SELECT json_group_array(id) FROM known WHERE ${source}`)?.[0] ?? '[]');
}
