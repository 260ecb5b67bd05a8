import { Cookies } from '../http/cookies.js';
import { mediaOf } from '../http/media.js';
import { type HttpResponse, isRedirect, isUnanswered, locationOf, whole } from '../http/message.js';
import type { Scheduler } from '../http/scheduler.js';
import { leadsOfFile } from '../parse/leads.js';
import { textOf } from '../parse/parser.js';
import { MAX_SCRIPT_BYTES, scanScript } from '../parse/script/scan.js';
import type { FetchRecord } from '../store/fetch-record.js';
import type { UrlTable } from '../store/url-table.js';
import { asKey, type SiteUrls, type UrlKey } from '../url/key.js';
import { conditionalHeaders, type Fetcher } from './fetcher.js';
import { echoable, plainRecord } from './record-builder.js';

const PREFIX = '?script ';

/** A script file is stored under a key of its own, as an experiment is, since a link to it is another matter. */
export const scriptKey = (key: string): UrlKey => asKey(PREFIX + key);

/** The URL that such a key asks for. Undefined for any other key. */
export const scriptTarget = (key: UrlKey): UrlKey | undefined =>
  key.startsWith(PREFIX) ? asKey(key.slice(PREFIX.length)) : undefined;

export interface ScriptFetcherParts {
  scheduler: Scheduler;
  fetcher: Fetcher;
  siteUrls: SiteUrls;
  urlTable: UrlTable;
}

function recordOf(response: HttpResponse): FetchRecord {
  if (isUnanswered(response)) return plainRecord('unanswered', response);
  const body = whole(response.body ?? []);
  if (response.failure || body.length > MAX_SCRIPT_BYTES) return plainRecord('too-large', response);
  const code = textOf({ body, charset: mediaOf(response.headers).charset });
  // A server may send its not-found page with status 200.
  if (response.status !== 200 || /^\s*<(?!!--)/.test(code)) return plainRecord('error', response);
  return {
    ...plainRecord('other', response),
    leads: leadsOfFile(scanScript(code)),
    etag: echoable(response, 'etag'),
    lastModified: echoable(response, 'last-modified'),
  };
}

/** Reads a script file. Undefined when the server says that `stored` still holds. */
export async function fetchScript(
  key: UrlKey,
  stored: FetchRecord | undefined,
  { scheduler, fetcher, siteUrls, urlTable }: ScriptFetcherParts,
): Promise<FetchRecord | undefined> {
  const headers = stored && conditionalHeaders(stored);
  const response = await scheduler.get({
    origin: siteUrls.names.origin,
    path: key,
    read: 'successes',
    maxBytes: MAX_SCRIPT_BYTES,
    headers,
    cookies: new Cookies(fetcher.gateCookies),
  });
  if (response.status === 304 && headers) return undefined;
  const location = isRedirect(response.status) ? locationOf(response, siteUrls.url(key)) : null;
  if (!location) return recordOf(response);
  return { ...plainRecord('redirect', response), target: urlTable.id(siteUrls.of(location)) };
}
