import { counted } from '../words.js';
import { legalUrl } from './loc.js';
import { DATE_ADVICE, isPortableDate, quoted } from './protocol.js';

export const CHANGEFREQS = ['always', 'hourly', 'daily', 'weekly', 'monthly', 'yearly', 'never'] as const;
export type Changefreq = (typeof CHANGEFREQS)[number];

/** Google reads at most this many images for one page. */
export const MAX_IMAGES = 1000;
export const MAX_VIDEO_TITLE_LENGTH = 100;
export const MAX_VIDEO_DESCRIPTION_LENGTH = 2048;
export const MAX_VIDEO_SECONDS = 28_800;

/** One page of a sitemap. */
export interface SitemapEntry {
  /** Absolute. Characters that a URL may not hold are percent-encoded on writing. */
  url: string;
  /** `2024-05-01`, `2024-05-01T10:00:00Z` (or another zone), or a Date. */
  lastmod?: string | Date;
  changefreq?: Changefreq;
  /** Only an `.html` site map shows it. */
  title?: string;
  /** From 0 to 1. */
  priority?: number;
  /** Absolute URLs, on any host. */
  images?: string[];
  videos?: Video[];
  /** Every language version of the page, itself included. */
  alternates?: { hreflang: string; url: string }[];
  extensions?: XmlElement[];
}

/** A video on a page. It needs `contentUrl`, `playerUrl` or both. */
export interface Video {
  thumbnailUrl: string;
  title: string;
  description: string;
  contentUrl?: string;
  playerUrl?: string;
  /** In whole seconds. */
  duration?: number;
  /** `2024-05-01` or `2024-05-01T10:00:00Z`. */
  publicationDate?: string;
}

/**
 * An element whose prefix is declared in the writer's `namespaces`. Text and attribute values are escaped.
 * @example { name: 'shop:price', attributes: { currency: 'EUR' }, content: '9.50' }
 */
export interface XmlElement {
  name: string;
  attributes?: Record<string, string>;
  content?: string | XmlElement[];
}

const HREFLANG = /^([a-z]{2})(?:-[a-z]{4})?(?:-([a-z]{2}))?$/i;
/** Unicode has names for these, but ISO 3166-1 assigns them to no country. */
const NOT_COUNTRIES = new Set(['UK', 'EU', 'EZ', 'UN', 'QO', 'XA', 'XB', 'ZZ']);
const knownSubtags = new Map<string, boolean>();

/** Whether search engines take this code: an ISO 639-1 language with optional script and country, or `x-default`. */
export function isHreflang(code: string): boolean {
  const [, language, region] = HREFLANG.exec(code) ?? [];
  if (language === undefined) return /^x-default$/i.test(code);
  return isKnown('language', language.toLowerCase()) && (!region || isKnown('region', region.toUpperCase()));
}

function isKnown(type: 'language' | 'region', subtag: string): boolean {
  let known = knownSubtags.get(subtag);
  if (known === undefined) {
    known = !NOT_COUNTRIES.has(subtag) && Boolean(new Intl.DisplayNames('en', { type, fallback: 'none' }).of(subtag));
    knownSubtags.set(subtag, known);
  }
  return known;
}

/** Why a sitemap cannot list this video, as a clause such as "it has no title"; undefined when it can. */
export function videoProblem(video: Video, pageUrl: string): string | undefined {
  const { thumbnailUrl, contentUrl, playerUrl, duration, publicationDate } = video;
  if (!thumbnailUrl) return 'it has no thumbnail';
  if (!contentUrl && !playerUrl) return 'it has neither a content URL nor a player URL';
  for (const url of [thumbnailUrl, contentUrl, playerUrl]) {
    if (url && !legalUrl(url)) return `${quoted(url)} is not a full http or https URL`;
  }
  if ([contentUrl, playerUrl].some((url) => url && legalUrl(url) === legalUrl(pageUrl))) {
    return "its content or player URL is the page's own";
  }
  if (duration !== undefined && !(Number.isInteger(duration) && duration >= 1 && duration <= MAX_VIDEO_SECONDS)) {
    return `its duration is ${quoted(duration)}, not a whole number from 1 to ${counted(MAX_VIDEO_SECONDS, 'second')}`;
  }
  if (publicationDate !== undefined && !isPortableDate(publicationDate)) {
    return `its publication date is ${quoted(publicationDate)}; ${DATE_ADVICE}`;
  }
  return (
    textProblem('title', video.title, MAX_VIDEO_TITLE_LENGTH) ??
    textProblem('description', video.description, MAX_VIDEO_DESCRIPTION_LENGTH)
  );
}

function textProblem(field: string, text: unknown, maxLength: number): string | undefined {
  if (typeof text !== 'string' || text.trim() === '') return `it has no ${field}`;
  return isLongerThan(text, maxLength) ? `its ${field} is over ${counted(maxLength, 'character')}` : undefined;
}

/** Counts code points as XML does, so an emoji is one character. */
export const isLongerThan = (text: string, characters: number): boolean =>
  text.length > characters && (text.length > 2 * characters || [...text].length > characters);
