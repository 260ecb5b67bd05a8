const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const TIME = String.raw`(?<time>\d\d:\d\d:\d\d)`;
/** RFC 9110's preferred form and RFC 850's, with the numeric zones that PHP's date('r') writes. */
const DAY_FIRST = new RegExp(
  String.raw`^(?:[a-z]+, ?)?(?<day>\d\d?)[ -](?<month>[a-z]{3})[ -](?<year>\d{4}|\d\d) ${TIME} ?(?:GMT|UTC?|Z|(?<zone>[+-]\d\d:?\d\d))?$`,
  'i',
);
const ASCTIME = new RegExp(String.raw`^[a-z]{3} (?<month>[a-z]{3}) +(?<day>\d\d?) ${TIME} (?<year>\d{4})$`, 'i');
const ISO = /^(\d{4})-(\d\d)-(\d\d)(?:[T ](\d\d:\d\d(?::\d\d)?)(?:[.,]\d+)? ?(Z|[+-]\d\d(?::?\d\d)?)?)?$/i;

// Date.parse alone would read "build 12" as a date, 30 February as March, and a missing zone as local.
function instant(year: number, month: number, day: number, time = '00:00', zone = 'Z'): number | undefined {
  const midnight = new Date(Date.UTC(year, month, day));
  if (midnight.getUTCMonth() !== month || midnight.getUTCDate() !== day) return undefined;
  const offset = zone.length === 3 ? `${zone}:00` : zone.toUpperCase();
  const sinceMidnight = Date.parse(`1970-01-01T${time}${offset}`);
  return Number.isNaN(sinceMidnight) ? undefined : midnight.getTime() + sinceMidnight;
}

/** Every response has a Date, and it is the same for a second at a time. */
const recent = new Map<string, number | undefined>();

/** Milliseconds since the epoch, or undefined for anything that is not an HTTP date. */
export function parseHttpDate(text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  if (recent.size > 100) recent.clear();
  if (!recent.has(text)) recent.set(text, readHttpDate(text));
  return recent.get(text);
}

function readHttpDate(text: string): number | undefined {
  const trimmed = text.trim();
  const parts = trimmed && (DAY_FIRST.exec(trimmed) ?? ASCTIME.exec(trimmed))?.groups;
  if (!parts) return undefined;
  let year = Number(parts.year);
  if (parts.year?.length === 2) year += 2000 + year > new Date().getUTCFullYear() + 50 ? 1900 : 2000;
  return instant(year, MONTHS.indexOf(String(parts.month).toLowerCase()), Number(parts.day), parts.time, parts.zone);
}

/** The same for ISO 8601, as pages write it. A missing zone is UTC. */
export function parseIsoDate(text: string): number | undefined {
  const [, year, month, day, time, zone] = ISO.exec(text.trim()) ?? [];
  return year ? instant(Number(year), Number(month) - 1, Number(day), time, zone) : undefined;
}
