import { type Headers, headerLines, whole } from './message.js';

export interface Media {
  /** `unknown` means that the server did not say, so the body must. */
  kind: 'html' | 'xhtml' | 'document' | 'other' | 'unknown';
  type: string;
  charset?: string;
}

const DOCUMENT =
  /^(application\/(x-)?(pdf|postscript|rtf|msword|epub\+zip|vnd\.(ms-(word|excel|powerpoint)|openxmlformats-officedocument\.|oasis\.opendocument\.).*)|text\/rtf)$/;

function kindOf(type: string): Media['kind'] {
  if (type === 'text/html') return 'html';
  if (type === 'application/xhtml+xml') return 'xhtml';
  if (!type.includes('/') || type.includes('unknown') || type === '*/*') return 'unknown';
  return DOCUMENT.test(type) ? 'document' : 'other';
}

/** What Content-Type says. As in browsers, the last of several wins. */
export function mediaOf(headers: Headers): Media {
  const value = headerLines(headers, 'content-type').at(-1) ?? '';
  const type = (/^\s*([^\s;,]*)/.exec(value)?.[1] ?? '').toLowerCase();
  return { kind: kindOf(type), type, charset: /charset\s*=\s*["']?([^\s;,"']+)/i.exec(value)?.[1] };
}

/** The kind of a body that came with no type. */
export function kindOfBody(body: readonly Buffer[]): 'html' | 'document' | 'other' {
  const start = whole(body).toString('latin1', 0, 1024).replaceAll('\0', '');
  if (start.startsWith('%PDF-')) return 'document';
  return /^[\s\xbb\xbf\xef\xfe\xff]*</.test(start) &&
    /<(!doctype html|html|head|title|body|h1|p|div|a|table|frameset|script)[\s>]/i.test(start)
    ? 'html'
    : 'other';
}
