import { parseHttpDate, parseIsoDate } from '../http/dates.js';
import type { Markup } from './html/markup.js';

/** A video as its page describes it. Whether that is enough for a sitemap is judged later. */
export interface PageVideo {
  title?: string;
  description?: string;
  thumbnailUrl?: string;
  contentUrl?: string;
  playerUrl?: string;
  /** Seconds. */
  duration?: number;
  publicationDate?: string;
}

type Thing = Record<string, unknown>;

const MODIFIED = /^(article:modified_time|og:updated_time|(dcterms|dc|dc\.date)\.modified|datemodified)$/;
/** Deep enough for a page's own things in an `@graph`; lists of other pages lie deeper. */
const OWN_KEYS = ['@graph', 'mainEntity', 'video'];
const MAX_JSON_DEPTH = 4;

function thingsIn(value: unknown, depth = 0): Thing[] {
  if (typeof value !== 'object' || value === null || depth > MAX_JSON_DEPTH) return [];
  if (Array.isArray(value)) return value.flatMap((item) => thingsIn(item, depth + 1));
  return [value as Thing, ...OWN_KEYS.flatMap((key) => thingsIn((value as Thing)[key], depth + 1))];
}

function things(markup: Markup, mentioning: string): Thing[] {
  return markup.jsonLd.flatMap((json) => {
    try {
      return json.includes(mentioning) ? thingsIn(JSON.parse(json)) : [];
    } catch {
      // Broken JSON-LD is common, and search engines skip it too.
      return [];
    }
  });
}

function textOf(value: unknown): string | undefined {
  const first: unknown = Array.isArray(value) ? value[0] : value;
  const text = typeof first === 'object' && first !== null ? (first as Thing).url : first;
  return typeof text === 'string' ? text.trim() || undefined : undefined;
}

/** The modified dates that a page states, best source first: JSON-LD, then Open Graph and Dublin Core. */
export function modifiedDates(markup: Markup): number[] {
  return [
    ...things(markup, 'dateModified').map((thing) => textOf(thing.dateModified)),
    ...markup.metas.filter(({ name }) => MODIFIED.test(name)).map(({ content }) => content),
  ].flatMap((text) => (text ? (parseIsoDate(text) ?? parseHttpDate(text) ?? []) : []));
}

function secondsOf(duration: string | undefined): number | undefined {
  const [, hours = 0, minutes = 0, seconds = 0] =
    /^P(?:0D)?T(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?$/.exec(duration ?? '') ?? [];
  return Math.round(Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds)) || undefined;
}

/** The page's videos, from the fullest source that it has: JSON-LD, video elements or Open Graph. URLs are as written. */
export function videosOf(markup: Markup): PageVideo[] {
  const described = things(markup, 'VideoObject').filter((thing) => [thing['@type']].flat().includes('VideoObject'));
  if (described.length) {
    return described.map((thing) => {
      const uploaded = parseIsoDate(textOf(thing.uploadDate) ?? '');
      return {
        title: textOf(thing.name),
        description: textOf(thing.description),
        thumbnailUrl: textOf(thing.thumbnailUrl ?? thing.thumbnail),
        contentUrl: textOf(thing.contentUrl),
        playerUrl: textOf(thing.embedUrl),
        duration: secondsOf(textOf(thing.duration)),
        publicationDate: uploaded ? new Date(uploaded).toISOString().replace(/\.\d+/, '') : undefined,
      };
    });
  }
  const meta = (...names: string[]): string | undefined =>
    textOf(markup.metas.find(({ name }) => names.includes(name))?.content);
  const title = meta('og:title') ?? markup.title;
  const description = meta('og:description', 'description');
  const picture = meta('og:image');
  if (markup.videos.length) {
    return markup.videos.map(({ src, poster }) => ({
      title,
      description,
      thumbnailUrl: poster ?? picture,
      contentUrl: src,
    }));
  }
  const shared = meta('og:video', 'og:video:url', 'og:video:secure_url');
  const role = meta('og:video:type')?.startsWith('video/') ? 'contentUrl' : 'playerUrl';
  return shared ? [{ title, description, thumbnailUrl: picture, [role]: shared }] : [];
}
