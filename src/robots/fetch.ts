import { follow, requestFor, unreachable } from '../http/download.js';
import { type HttpRequest, isUnanswered, whole } from '../http/message.js';
import type { Scheduler } from '../http/scheduler.js';
import { decode } from '../parse/decode.js';
import { MAX_ROBOTS_BYTES } from './groups.js';

/** The text of a robots.txt up to the limit, without a line that the limit cuts in two. */
export function robotsText(bytes: Uint8Array): string {
  if (bytes.length <= MAX_ROBOTS_BYTES) return decode(bytes);
  const kept = bytes.subarray(0, MAX_ROBOTS_BYTES + 1);
  return decode(kept.subarray(0, Math.max(kept.lastIndexOf(10), kept.lastIndexOf(13), 0)));
}

export interface RobotsRequest {
  /** Whether the crawl depends on the answer. If not, a server error means no rules. */
  needed: boolean;
  /** A host that must not be requested, even by redirect. */
  avoids(url: URL): boolean;
  retries?: number;
}

/** RFC 9309 section 2.3.1: a 4xx or too many redirects means no rules, and no answer means no crawl. */
export async function fetchRobots(
  scheduler: Scheduler,
  origin: string,
  { needed, avoids, retries }: RobotsRequest,
): Promise<string> {
  const plan = (url: URL): HttpRequest | undefined =>
    avoids(url)
      ? undefined
      : {
          ...requestFor(url, 'successes'),
          maxBytes: MAX_ROBOTS_BYTES,
          truncate: true,
          anonymous: url.origin !== origin,
        };
  const last = await follow(scheduler, new URL('/robots.txt', origin), plan, needed ? retries : 0);
  if (!last) return '';
  const { url, response } = last;
  if (response.status === 0 && url.origin === origin) throw unreachable(new URL(origin), response);
  if (needed && (isUnanswered(response) || response.failure)) {
    throw unreachable(url, response, 'that forbids crawling, so mend it, or pass --ignore robots if the site is yours');
  }
  return response.body ? robotsText(whole(response.body)) : '';
}
