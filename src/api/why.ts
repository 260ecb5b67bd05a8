import type { UrlRecord } from '../analyse/record.js';
import { recordOf } from '../analyse/records.js';
import { SitewalkError } from '../errors.js';
import type { Database } from '../store/database.js';
import { pathRows } from '../store/verdicts.js';
import { SiteUrls } from '../url/key.js';
import { keysMeantBy } from '../url/typed.js';
import { StateFile } from './state-file.js';

export interface Explanation {
  record: UrlRecord;
  /** The shortest click path, from the start page to the URL itself. */
  path: UrlRecord[];
}

/** @internal Undefined when the crawl never saw the URL. */
export function explain(db: Database, siteUrls: SiteUrls, url: string | URL): Explanation | undefined {
  const keys = keysMeantBy(String(url), siteUrls);
  const rows = keys.map((key) => pathRows(db, key)).find((some) => some.length > 0) ?? [];
  const path = rows.map((row) => recordOf(row, siteUrls));
  const record = path.at(-1);
  return record && { record, path };
}

/**
 * Why a URL, or a path on the site, is in the sitemap or not, from a state file. Undefined when the crawl never saw it.
 * @example why('/pricing', { state: 'site.db' })?.record.verdict
 */
export function why(url: string | URL, { state }: { state: string }): Explanation | undefined {
  if (!state) throw new SitewalkError('usage', 'Name the crawl to look in with --state FILE.');
  const file = new StateFile(state, 'read');
  try {
    return explain(file.db, new SiteUrls(file.storedRun({ needsVerdicts: true }).names), url);
  } finally {
    file.close();
  }
}
