import { type Headers, headerLines, whole } from './message.js';

export interface Media {
  /** `unknown` means that the server named no type or only a generic one, so the body must tell. */
  kind: 'html' | 'xhtml' | 'document' | 'other' | 'unknown';
  type: string;
  charset?: string;
}

const DOCUMENT =
  /^(application\/(x-)?(pdf|postscript|rtf|msword|epub\+zip|vnd\.(ms-(word|excel|powerpoint)|openxmlformats-officedocument\.|oasis\.opendocument\.).*)|text\/rtf)$/;

/** What servers call a file whose type they do not know. Browsers save it, and never show it as a page. */
const GENERIC = /^(\w+\/(x-)?octet-?stream|application\/((x-|force-)?download|(x-)?binary))$/;
/** How PDF, PostScript, RTF and the older Office formats begin. */
const DOCUMENT_START = /^(\xef\xbb\xbf)?\s*%PDF-|^%!PS|^\{\\rtf|^\xd0\xcf.\xe0\xa1\xb1/;
/** The first member of a zip file shows whether it is an Office, OpenDocument or EPUB file. */
const DOCUMENT_MEMBER =
  /^(\[Content_Types]\.xml|(_rels\/.*)?(word|xl|ppt|docProps)\/|mimetypeapplication\/(epub|vnd\.oasis))/s;
const ZIP_HEADER_BYTES = 30;

/** How much of a body `kindOfBody` looks at. */
export const SNIFFED_BYTES = 1024;

export const isGeneric = ({ type }: Pick<Media, 'type'>): boolean => GENERIC.test(type);

function kindOf(type: string): Media['kind'] {
  if (type === 'text/html') return 'html';
  if (type === 'application/xhtml+xml') return 'xhtml';
  if (!type.includes('/') || type.includes('unknown') || type === '*/*' || GENERIC.test(type)) return 'unknown';
  return DOCUMENT.test(type) ? 'document' : 'other';
}

/** What Content-Type says. As in browsers, the last of several wins. */
export function mediaOf(headers: Headers): Media {
  const value = headerLines(headers, 'content-type').at(-1) ?? '';
  const type = (/^\s*([^\s;,]*)/.exec(value)?.[1] ?? '').toLowerCase();
  return { kind: kindOf(type), type, charset: /charset\s*=\s*["']?([^\s;,"']+)/i.exec(value)?.[1] };
}

/** The kind of a body whose media kind is `unknown`. */
export function kindOfBody(body: readonly Buffer[]): 'html' | 'document' | 'other' {
  const bytes = whole(body).toString('latin1', 0, SNIFFED_BYTES);
  if (DOCUMENT_START.test(bytes) || (bytes.startsWith('PK') && DOCUMENT_MEMBER.test(bytes.slice(ZIP_HEADER_BYTES))))
    return 'document';
  // Without its zero bytes, markup in UTF-16 reads as ASCII.
  const start = bytes.replaceAll('\0', '');
  return /^[\s\xbb\xbf\xef\xfe\xff]*</.test(start) &&
    /<(!doctype html|html|head|title|body|h1|p|div|a|table|frameset|script)[\s>]/i.test(start)
    ? 'html'
    : 'other';
}
