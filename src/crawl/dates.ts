import { parseHttpDate } from '../http/dates.js';
import { type HttpResponse, header } from '../http/message.js';

/** Builds that hide their time stamp files with 1970 or, for zip, 1980. */
const EPOCHS_END = Date.UTC(1980, 0, 3);
const DAY_MS = 86_400_000;
/** Header dates are in whole seconds, and a page may be stamped a little before its response is. */
const SLACK_MS = 1000;

/** A test of whether a date could be the time of an edit, and not the server's clock, an epoch or the future. */
export function credibleDates(
  { headers, sentAt, isFromDisk }: HttpResponse,
  receivedAt: number,
): (date: number) => boolean {
  if (isFromDisk) return (date) => date >= EPOCHS_END && date < receivedAt + DAY_MS;
  const now = parseHttpDate(header(headers, 'date')) ?? receivedAt;
  const cachedAt = now - (Number(header(headers, 'age')) || 0) * 1000;
  // Without a Date header, our own clock has to be cut to whole seconds too.
  const building = Math.floor((receivedAt - sentAt) / 1000) * 1000 + (headers.date ? SLACK_MS : 2 * SLACK_MS);
  return (date) =>
    date >= EPOCHS_END &&
    date < now - building &&
    date < receivedAt + DAY_MS &&
    !(date >= cachedAt - building && date <= cachedAt + SLACK_MS);
}
