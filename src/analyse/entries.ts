import type { Extras } from '../parse/facts.js';
import type { PageVideo } from '../parse/metadata.js';
import {
  type Changefreq,
  MAX_IMAGES,
  MAX_VIDEO_DESCRIPTION_LENGTH,
  MAX_VIDEO_SECONDS,
  MAX_VIDEO_TITLE_LENGTH,
  type SitemapEntry,
  type Video,
  videoProblem,
} from '../sitemap/entry.js';
import { OutputName } from '../sitemap/file-names.js';
import type { UrlId } from '../store/fetch-record.js';
import { MAX_URL_LENGTH } from '../url/escapes.js';
import type { Override } from '../url/glob.js';
import type { SiteUrls } from '../url/key.js';
import type { Analysis } from './analyse.js';
import { PageMedia } from './media.js';
import { isoTime } from './records.js';

export interface EntrySettings {
  output: string;
  changefreq: readonly Override<Changefreq | 'auto'>[];
  priority: readonly Override<number>[];
  images: boolean;
  videos: boolean;
}

const LEAST_PRIORITY = 0.1;
const DAY = 86_400;
/** The first whose days a page's age, or its time between edits, does not exceed. */
const FREQUENCIES: [days: number, Changefreq][] = [
  [3, 'daily'],
  [14, 'weekly'],
  [180, 'monthly'],
  [Number.POSITIVE_INFINITY, 'yearly'],
];

const priorityAt = (depth: number): number => Math.max(LEAST_PRIORITY, Math.round(0.8 ** depth * 100) / 100);

/** The first pattern that matches wins over any bare value. */
function chosen<Value>(overrides: readonly Override<Value>[], key: string): Value | undefined {
  if (overrides.length === 0) return undefined;
  return (overrides.find(({ pattern }) => pattern?.matches(key)) ?? overrides.findLast(({ pattern }) => !pattern))
    ?.value;
}

function observedFrequency({ crawled, timeline }: Analysis, id: UrlId): Changefreq | undefined {
  const lastmod = timeline.lastmod[id];
  if (!lastmod) return undefined;
  const seconds = timeline.editIntervals.get(id) ?? crawled.run.crawledAt - lastmod;
  return FREQUENCIES.find(([days]) => seconds <= days * DAY)?.[1];
}

/** Cuts a site's text to a length, and takes out what XML cannot hold. */
function clipped(text: string | undefined, length: number): string {
  const clean = (text ?? '').slice(0, length * 4).replace(/[\p{Cc}\p{Cs}\ufffe\uffff\s]+/gu, ' ');
  return [...clean.trim()].slice(0, length).join('');
}

function videoOf(found: PageVideo, siteUrls: SiteUrls): Video {
  const published = (key: string | undefined): string | undefined => key && siteUrls.published(key);
  return {
    thumbnailUrl: published(found.thumbnailUrl) ?? '',
    title: clipped(found.title, MAX_VIDEO_TITLE_LENGTH),
    description: clipped(found.description, MAX_VIDEO_DESCRIPTION_LENGTH),
    contentUrl: published(found.contentUrl),
    playerUrl: published(found.playerUrl),
    duration: found.duration && found.duration <= MAX_VIDEO_SECONDS ? found.duration : undefined,
    publicationDate: found.publicationDate,
  };
}

function addMedia(entry: SitemapEntry, extras: Extras, siteUrls: SiteUrls, settings: EntrySettings): void {
  const images = settings.images ? extras.images?.map((image) => siteUrls.published(image)) : undefined;
  const videos = settings.videos ? extras.videos?.map((video) => videoOf(video, siteUrls)) : undefined;
  if (images)
    entry.images = images.filter((url) => url.length <= MAX_URL_LENGTH && url !== entry.url).slice(0, MAX_IMAGES);
  if (videos) entry.videos = videos.filter((video) => !videoProblem(video, entry.url));
}

/** The sitemap's entries, sorted by URL. */
export function* entriesOf(analysis: Analysis, settings: EntrySettings): Generator<SitemapEntry> {
  const { crawled, graph, timeline, listed, alternates } = analysis;
  const published = (id: UrlId): string => crawled.siteUrls.published(crawled.spelling(id));
  const media = settings.images || settings.videos ? new PageMedia(analysis) : undefined;
  const hasTitles = new OutputName(settings.output).isHtml;
  for (const id of listed) {
    const key = graph.key(id);
    const entry: SitemapEntry = { url: published(id) };
    const lastmod = timeline.lastmod[id];
    if (lastmod) entry.lastmod = isoTime(lastmod);
    const asked = chosen(settings.changefreq, key);
    const changefreq = asked === 'auto' ? observedFrequency(analysis, id) : asked;
    if (changefreq) entry.changefreq = changefreq;
    entry.priority =
      chosen(settings.priority, key) ?? (graph.isOrphan(id) ? LEAST_PRIORITY : priorityAt(graph.depth(id)));
    if (media) addMedia(entry, media.of(id), crawled.siteUrls, settings);
    if (hasTitles) entry.title = crawled.store.title(id);
    const versions = alternates.get(id);
    if (versions)
      entry.alternates = versions.map((version) => ({ hreflang: version.hreflang, url: published(version.id) }));
    yield entry;
  }
}
