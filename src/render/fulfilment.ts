import { isUtf8 } from 'node:buffer';
import type { Cookies } from '../http/cookies.js';
import { mediaOf } from '../http/media.js';
import { escapeHeaderBytes, type HttpResponse, headerLines, whole } from '../http/message.js';

/** An answer to a request, in the form that the DevTools protocol takes. */
export interface Fulfilment {
  responseCode: number;
  responsePhrase: string;
  responseHeaders: { name: string; value: string }[];
  /** In base64. */
  body: string;
}

/** These describe the connection, or would have the browser do something other than show the page. */
const NOT_RETURNED = /^(content-(encoding|length|disposition)|transfer-encoding|connection|link|refresh)$/;

/** Our own jar holds the session. The browser gets only the cookies that scripts may read. */
const readableCookies = ({ headers }: Pick<HttpResponse, 'headers'>): string[] =>
  headerLines(headers, 'set-cookie').filter((line) => !/;\s*httponly/i.test(line));

export function fulfilmentOf({
  status,
  headers,
  body = [],
}: Pick<HttpResponse, 'status' | 'headers' | 'body'>): Fulfilment {
  const lines = (name: string): string[] =>
    name === 'set-cookie' ? readableCookies({ headers }) : headerLines(headers, name);
  const responseHeaders = Object.keys(headers)
    .filter((name) => !NOT_RETURNED.test(name))
    .flatMap((name) => lines(name).map((value) => ({ name, value: escapeHeaderBytes(value) })));
  // Without a phrase, the browser refuses a status that it does not know.
  return { responseCode: status, responsePhrase: 'OK', responseHeaders, body: whole(body).toString('base64') };
}

/** A page's Content-Type in full. A browser would not guess that an undeclared page is UTF-8, as our reader does. */
function documentType({ headers, body: pieces = [] }: HttpResponse): string {
  const body = whole(pieces);
  const { kind, type, charset } = mediaOf(headers);
  const isDeclared = /<meta[^>]+charset|<\?xml[^>]+encoding/i.test(body.toString('latin1', 0, 1024));
  const encoding = charset ?? (!isDeclared && isUtf8(body) ? 'utf-8' : undefined);
  return `${kind === 'unknown' ? 'text/html' : type}${encoding ? `; charset=${encoding}` : ''}`;
}

/** A page that has been fetched, with the cookies that its visitor had by then. */
export function documentOf(response: HttpResponse, cookies: Cookies): Fulfilment {
  const stated = { 'content-type': documentType(response), 'set-cookie': cookies.lines };
  return fulfilmentOf({ ...response, headers: { ...response.headers, ...stated } });
}
