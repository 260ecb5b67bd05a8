import type { LinkKind } from '../parse/extract/link.js';
import type { Extras } from '../parse/facts.js';
import type { Blocks } from '../parse/text/blocks.js';
import type { Content } from '../parse/text/content.js';
import type { UrlKey } from '../url/key.js';

/** A URL's number in the store. Numbers are given out as answers arrive, so no decision may depend on their order. */
export type UrlId = number & { readonly brand: 'UrlId' };
export const NONE = -1 as UrlId;

/** `other` is a 200 that is no page or document; `error` is a 4xx, or a redirect to nowhere. */
export const KINDS = ['page', 'document', 'other', 'redirect', 'error', 'unanswered', 'too-large'] as const;
export type Kind = (typeof KINDS)[number];

/** Facts that few records have. */
export interface Notes {
  /** What went wrong, or the type of what is not a page. */
  detail?: string;
  /** How the server wants the URL spelt. */
  spelling?: string;
  /** Links that were escaped otherwise than their keys are. */
  spellings?: [key: UrlKey, spelling: string][];
  /** The robots, Link and Refresh headers, to compare with those of a 304. */
  signals?: string;
  /** The verdict that a format-1 file gave, from facts that are no longer kept. */
  settled?: [verdict: string, detail: string, original: UrlId | null];
}

/** What the site answered for one URL. Times are in seconds since the epoch. */
export interface FetchRecord {
  kind: Kind;
  /** 0 when no answer came. */
  status: number;
  flags: number;
  /** Where a redirect leads, or a page's canonical. */
  target: UrlId | undefined;
  /** Last-Modified, or else the date in its markup. */
  modified: number | undefined;
  /** The date in its markup. */
  pageDate: number | undefined;
  fetchedAt: number;
  title: string | undefined;
  etag: string | undefined;
  lastModified: string | undefined;
  notes: Notes | undefined;
  /** In the page's order. See `packLink`. */
  links: Int32Array;
  /** What its scripts, forms and embedded objects offer: `Leads`, as JSON. */
  leads: string | undefined;
  blocks: Blocks | undefined;
  extras: Extras | undefined;
  content: Content | undefined;
  /** Only in an audit. See `readReferences`. */
  references?: Uint8Array;
}

export const NO_LINKS: Int32Array = new Int32Array(0);

export const packLink = (id: UrlId, kind: LinkKind): number => id * 4 + kind;
export const linkId = (link: number): UrlId => (link >> 2) as UrlId;
export const linkKind = (link: number): LinkKind => (link & 3) as LinkKind;

export const isReadable = (kind: Kind | undefined): boolean => kind === 'page' || kind === 'document';
