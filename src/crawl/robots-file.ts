import { isUnanswered, type Request, whole } from '../fetch/reply.js';
import { decode } from '../page/decode.js';
import { MAX_ROBOTS_BYTES } from '../rules/robots-groups.js';
import { follow, requestFor, unreachable } from './download.js';
import type { Requester } from './requester.js';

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
  requester: Requester,
  origin: string,
  { needed, avoids, retries }: RobotsRequest,
): Promise<string> {
  const plan = (url: URL): Request | undefined =>
    avoids(url)
      ? undefined
      : {
          ...requestFor(url, 'successes'),
          maxBytes: MAX_ROBOTS_BYTES,
          truncate: true,
          anonymous: url.origin !== origin,
        };
  const last = await follow(requester, new URL('/robots.txt', origin), plan, needed ? retries : 0);
  if (!last) return '';
  const { url, reply } = last;
  if (reply.status === 0 && url.origin === origin) throw unreachable(new URL(origin), reply);
  if (needed && (isUnanswered(reply) || reply.failure)) {
    throw unreachable(url, reply, 'that forbids crawling, so mend it, or pass --ignore robots if the site is yours');
  }
  return reply.body ? robotsText(whole(reply.body)) : '';
}
