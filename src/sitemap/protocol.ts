// The writer and the validator share these limits and formats, which sitemaps.org and the search engines set.

export const MAX_FILE_ENTRIES = 50_000;
/** The size is counted before compression. */
export const MAX_FILE_BYTES = 52_428_800;
/** Baidu's limit, the strictest of the engines'. */
export const DEFAULT_FILE_BYTES = 10_000_000;
/** The schema demands this length, so a valid URL as short as `http://a.b/` fails it. */
export const MIN_URL_LENGTH = 12;

export const SITEMAP_NAMESPACE = 'http://www.sitemaps.org/schemas/sitemap/0.9';

/** The extensions' namespaces, by their customary prefixes. */
export const EXTENSION_NAMESPACES = {
  image: 'http://www.google.com/schemas/sitemap-image/1.1',
  video: 'http://www.google.com/schemas/sitemap-video/1.1',
  news: 'http://www.google.com/schemas/sitemap-news/0.9',
  xhtml: 'http://www.w3.org/1999/xhtml',
} as const;

const DATE = /^(?!0000)\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])/;
const TIME = /T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d+)?/;
const ZONE = /(?:Z|[+-](?:(?:0\d|1[0-3]):[0-5]\d|14:00))/;
const SCHEMA_DATE = new RegExp(`${DATE.source}(?:${TIME.source})?${ZONE.source}?$`);
const PORTABLE_DATE = new RegExp(`${DATE.source}(?:${TIME.source}${ZONE.source})?$`);

export const DATE_ADVICE = 'write it as 2024-05-01 or 2024-05-01T10:00:00Z';

/** Whether the schemas accept this date. */
export const isSchemaDate = (text: string): boolean => SCHEMA_DATE.test(text) && dayExists(text);

/** Whether both the schemas and W3C Datetime accept this date: a time must have a zone, and a bare day must not. */
export const isPortableDate = (text: string): boolean => PORTABLE_DATE.test(text) && dayExists(text);

/** Whether only W3C Datetime accepts this date: a year, a month, or a time without seconds. */
export const isShortDate = (text: string): boolean =>
  [`${text}-01-01`, `${text}-01`, text.replace(/(?<=T\d\d:\d\d)(?=[Z+-])/, ':00')].some(
    (full) => full !== text && isPortableDate(full),
  );

function dayExists(date: string): boolean {
  const day = Number(date.slice(8, 10));
  return day <= 28 || new Date(date.slice(0, 10)).getUTCDate() === day;
}

/** The folder of a file's URL. A sitemap may list only URLs below its own folder. */
export const folderUrlOf = (url: string): string => new URL('.', url).href;

/** A value as a message shows it: quoted, on one line, short, and without a password. */
export function quoted(value: unknown): string {
  if (typeof value !== 'string') return String(value);
  const text = value.slice(0, 4096).replace(/(?<=^\s*\w+:\/\/)[^/?#]*@/, '');
  return JSON.stringify(text.length > 120 ? `${text.slice(0, 120)}…` : text);
}

export const DEFAULT_OUTPUT = 'sitemap.xml';
