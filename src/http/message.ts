import type { Cookies } from './cookies.js';

/** Names are in lower case. A repeated header is an array. */
export type Headers = Record<string, string | string[] | undefined>;

export interface Failure {
  /**
   * `reset`: the socket closed before any answer, as a kept-alive one may.
   * `dialect`: the reply is not strict HTTP, and the next try will use the other parser.
   * `setup`: no retry can help, as with a bad certificate.
   */
  kind: 'timeout' | 'reset' | 'dialect' | 'network' | 'setup' | 'too-large';
  /** What happened, as a clause. */
  reason: string;
  remedy?: string;
  code?: string;
}

/** What came of one request. A failure is data, not an exception. */
export interface HttpResponse {
  /** 0 when no answer came. */
  status: number;
  headers: Headers;
  /** Decompressed, in the pieces in which it came: most bodies need never be joined. Absent when it was not wanted. */
  body?: Buffer[];
  failure?: Failure;
  /** For a page that a browser ran: what the server had sent, or where a script went from a page that stays one. */
  browser?: { unrendered?: HttpResponse; destination?: string };
  /** Body bytes as they came over the wire. */
  bytes: number;
  /** When the request was sent, in milliseconds since the epoch. */
  sentAt: number;
  /** Whether the server is on a loopback or private network. */
  isPrivate?: boolean;
  /** Whether a build folder answered, so that no request was made. */
  isFromDisk?: boolean;
}

export interface HttpRequest {
  origin: string;
  /** Path and query. */
  path: string;
  /** Which bodies to download: those that may be pages, those of any success, all, or none. */
  read: 'pages' | 'successes' | 'all' | 'none';
  /** A start URL stays a page when a script leaves it for another on the site. */
  isStart?: boolean;
  /** The default is GET. */
  method?: string;
  body?: string | Buffer;
  /** Ends the request early, with a failure. */
  signal?: AbortSignal;
  headers?: Record<string, string>;
  /** The default is MAX_PAGE_BYTES. */
  maxBytes?: number;
  /** Keep the start of a body that is too large, instead of failing. */
  truncate?: boolean;
  /** Send no credentials, and neither send nor keep cookies. */
  anonymous?: boolean;
  /** The visitor's cookies, to send and to add to. Without them, the site sees a new visitor. */
  cookies?: Cookies;
}

export interface Transport {
  send(request: HttpRequest): Promise<HttpResponse>;
  close(): Promise<void>;
}

export const MAX_PAGE_BYTES = 32 * 1024 * 1024;
export const MAX_REDIRECTS = 10;

const REDIRECT_STATUSES = new Set([301, 302, 303, 307, 308]);

export const whole = (pieces: readonly Buffer[]): Buffer =>
  pieces.length === 1 ? (pieces[0] as Buffer) : Buffer.concat(pieces);

export const isRedirect = (status: number): boolean => REDIRECT_STATUSES.has(status);
export const isTemporary = (status: number): boolean => isRedirect(status) && status !== 301 && status !== 308;
export const isDenial = (status: number): boolean => status === 401 || status === 403;

/** Whether asking again might give a real answer. */
export function isUnanswered({ status, failure }: HttpResponse): boolean {
  return failure ? failure.kind !== 'too-large' : status >= 500 || status === 429 || status === 408;
}

export function header(headers: Headers, name: string): string | undefined {
  const value = headers[name];
  return Array.isArray(value) ? value[0] : value;
}

export function headerLines(headers: Headers, name: string): string[] {
  const value = headers[name];
  return typeof value === 'string' ? [value] : (value ?? []);
}

/** Header bytes arrive as Latin-1. Escaping each byte keeps the URL that the server meant, as curl does. */
export function escapeHeaderBytes(value: string): string {
  return value.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`);
}

/** Where a redirect leads; null when its Location is missing or is no URL. */
export function locationOf(response: HttpResponse, from: string): URL | null {
  const location = header(response.headers, 'location');
  return location ? URL.parse(escapeHeaderBytes(location), from) : null;
}
