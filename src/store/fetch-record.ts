import type { Extras } from '../parse/facts.js';
import type { LinkKind } from '../parse/link-kind.js';
import type { UrlKey } from '../url/key.js';

/** An address's number in the store. */
export type UrlId = number;

/** `other` is a 200 that is no page or document; `error` is a 4xx, or a redirect to nowhere. */
export const KINDS = ['page', 'document', 'other', 'redirect', 'error', 'unanswered', 'too-large'] as const;
export type Kind = (typeof KINDS)[number];

/** Facts that few answers have. */
export interface Notes {
  /** What went wrong, or the type of what is not a page. */
  detail?: string;
  /** How the server wants the address spelt. */
  spelling?: string;
  /** Links that were escaped otherwise than their addresses are. */
  spellings?: [key: UrlKey, spelling: string][];
  /** The robots, Link and Refresh headers, to compare with those of a 304. */
  signals?: string;
}

/** What the site answered for one address. Times are in seconds since the epoch. */
export interface FetchRecord {
  kind: Kind;
  /** 0 when none came. */
  status: number;
  flags: number;
  /** Where a redirect leads, or a page's canonical. */
  target: UrlId | undefined;
  fingerprint: number;
  modified: number | undefined;
  fetchedAt: number;
  title: string | undefined;
  etag: string | undefined;
  lastModified: string | undefined;
  notes: Notes | undefined;
  /** In the page's order. See `packLink`. */
  links: number[];
  shapes: number[] | undefined;
  extras?: Extras;
  content?: number[];
}

export const packLink = (id: UrlId, kind: LinkKind): number => id * 4 + kind;
export const linkId = (link: number): UrlId => link >> 2;
export const linkKind = (link: number): LinkKind => (link & 3) as LinkKind;

export const isReadable = (kind: Kind | undefined): boolean => kind === 'page' || kind === 'document';

/** Little-endian 32-bit integers, whatever the machine. */
export function packIntegers(integers: number[] | undefined): Buffer | null {
  if (integers === undefined) return null;
  const bytes = Buffer.allocUnsafe(integers.length * 4);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let index = 0; index < integers.length; index++) view.setInt32(index * 4, integers[index] as number, true);
  return bytes;
}

export function unpackIntegers(bytes: Buffer): number[] {
  const integers: number[] = new Array(bytes.length >> 2);
  for (let index = 0; index < integers.length; index++) integers[index] = bytes.readInt32LE(index * 4);
  return integers;
}
