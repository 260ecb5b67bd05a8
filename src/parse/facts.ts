import type { KeyList, UrlKey } from '../url/key.js';
import type { PageVideo } from './metadata.js';
import type { Blocks } from './text/blocks.js';
import type { Content } from './text/content.js';

/** Yes-or-no facts about a response, as bits. They are stored, so a bit never changes its meaning. */
export const FLAG = {
  metaNoindex: 1 << 0,
  metaNofollow: 1 << 1,
  headerNoindex: 1 << 2,
  headerNofollow: 1 << 3,
  /** It has scripts and hardly any text. */
  shell: 1 << 6,
  passwordField: 1 << 7,
  hashRoutes: 1 << 8,
  tooManyLinks: 1 << 9,
  /** Its canonical is no http(s) URL, or it names several. */
  badCanonical: 1 << 10,
  /** Its date comes from its markup, not from Last-Modified. */
  datedByPage: 1 << 11,
  /** `--content` matched nothing on it. */
  contentNotFound: 1 << 12,
  /** It, or a redirect to itself, set a cookie. */
  setsCookie: 1 << 13,
  postForm: 1 << 14,
  /** It has an `unavailable_after` date, which counts as noindex once it has passed. */
  expiry: 1 << 15,
  /** It has no title and no element that only a whole page has. */
  fragment: 1 << 20,
  /** It does nothing but send the visitor on by script. The walk sets this. */
  scriptRedirect: 1 << 21,
} as const;

/** What sitemap extensions need. */
export interface Extras {
  alternates?: { hreflang: string; key: UrlKey }[];
  images?: UrlKey[];
  /** Their URLs are addresses. */
  videos?: PageVideo[];
}

/** What one response says. Plain data, so that it can cross from a thread. */
export interface PageFacts {
  flags: number;
  title: string | undefined;
  /** Addresses by LinkKind. */
  links: KeyList[];
  /** Links that were escaped otherwise than their addresses are. */
  spellings: [key: UrlKey, spelling: string][] | undefined;
  canonical: UrlKey | undefined;
  /** Where a refresh that counts as a redirect leads. */
  redirect: UrlKey | undefined;
  /** What its scripts, forms and embedded objects offer: `Leads`, as JSON. */
  leads: string | undefined;
  /** The modified dates in its markup, best first. */
  dates: number[];
  /** Undefined for a body that was not read. */
  blocks: Blocks | undefined;
  /** Only when a later run may compare it. */
  content: Content | undefined;
  extras: Extras | undefined;
  /** Only in an audit. See `readReferences`. */
  references?: Uint8Array;
  /** Why the page could not be read. */
  tooLarge: string | undefined;
}
