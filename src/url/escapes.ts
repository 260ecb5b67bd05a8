/** The sitemap protocol wants every address shorter than 2,048 characters. */
export const MAX_URL_LENGTH = 2047;

const UNRESERVED = /[\w\-.~]/;
const ILLEGAL = /%(?![\da-f]{2})|[^\w\-.~!$&'()*+,;=:@/?%]+/gi;

const escapeByte = (byte: number): string => `%${byte.toString(16).toUpperCase().padStart(2, '0')}`;

/** Percent-encodes what RFC 3986 forbids in a path or query, and leaves existing escapes as they are spelt. */
export function escapeIllegal(pathAndQuery: string): string {
  return pathAndQuery.replace(ILLEGAL, (text) => Array.from(new TextEncoder().encode(text), escapeByte).join(''));
}

/** The one spelling of a path and query: legal, in upper-case hex, with no unreserved character escaped. */
export function normaliseEscapes(pathAndQuery: string): string {
  return escapeIllegal(pathAndQuery).replace(/%[\da-f]{2}/gi, (code) => {
    const character = String.fromCharCode(Number.parseInt(code.slice(1), 16));
    return UNRESERVED.test(character) ? character : code.toUpperCase();
  });
}

/** A path and query as a page might echo them, with escapes undone however often they were applied. */
export function unescaped(pathAndQuery: string): string {
  if (!pathAndQuery.includes('%')) return pathAndQuery;
  return pathAndQuery
    .replace(/%(?:25)+(?=[\dA-F]{2})/gi, '%')
    .replace(/(?:%[\dA-F]{2})+/gi, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString());
}
