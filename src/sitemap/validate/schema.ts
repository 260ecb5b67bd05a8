import {
  CHANGEFREQS,
  MAX_IMAGES,
  MAX_VIDEO_DESCRIPTION_LENGTH,
  MAX_VIDEO_SECONDS,
  MAX_VIDEO_TITLE_LENGTH,
} from '../entry.js';
import { EXTENSION_NAMESPACES } from '../protocol.js';
import {
  anyText,
  anyUrl,
  date,
  decimal,
  filled,
  hreflang,
  integer,
  locUrl,
  matching,
  oneOf,
  textUpTo,
  type ValueRule,
  webUrl,
} from './values.js';

/** What one element may hold. With neither `value` nor `children`, it must be empty. */
export interface ElementRule {
  name: string;
  /** How often it may occur in its parent. */
  min: number;
  max: number;
  /** How often it may occur in a whole file. */
  maxInFile?: number;
  value?: ValueRule;
  /** Whether its value must not be the entry's own URL. */
  differsFromLoc?: boolean;
  /** In the order in which they must come. */
  children: ElementRule[];
  /** Children of which at least one must be there. */
  needsOneOf?: string[];
  /** Where among the children the elements of other namespaces may stand. */
  extensions?: 'first' | 'last';
  attributes?: Record<string, ValueRule>;
  requiredAttributes?: string[];
}

type Details = Partial<Omit<ElementRule, 'name' | 'value' | 'children'>>;
type Content = ValueRule | ElementRule[];

const occurring =
  (min: number, max: number) =>
  (name: string, content: Content, details: Details = {}): ElementRule => ({
    name,
    min,
    max,
    value: Array.isArray(content) ? undefined : content,
    children: Array.isArray(content) ? content : [],
    ...details,
  });
const required = occurring(1, 1);
const optional = occurring(0, 1);
const repeated = occurring(0, Number.POSITIVE_INFINITY);

const entryFields = [required('loc', locUrl), optional('lastmod', date)];
const pageFields = [...entryFields, optional('changefreq', oneOf(...CHANGEFREQS)), optional('priority', decimal(0, 1))];

const listOf = (root: string, entry: string, fields: ElementRule[]) =>
  required(root, [repeated(entry, fields, { min: 1, extensions: 'last' })], { extensions: 'first' });

export const URLSET = listOf('urlset', 'url', pageFields);
export const INDEX = listOf('sitemapindex', 'sitemap', entryFields);

// Tags that Google has stopped reading are still valid, and are accepted.
const image = repeated(
  'image',
  [
    required('loc', webUrl),
    optional('caption', anyText),
    optional('geo_location', anyText),
    optional('title', anyText),
    optional('license', anyUrl),
  ],
  { max: MAX_IMAGES },
);

const yesOrNo = matching(/^(?:yes|Yes|YES|no|No|NO)$/, 'use yes or no');
const seconds = integer(0, MAX_VIDEO_SECONDS);
const allowOrDeny = { attributes: { relationship: oneOf('allow', 'deny') }, requiredAttributes: ['relationship'] };
const priceAttributes = {
  currency: matching(/^[A-Z]{3}$/, 'use a code such as EUR'),
  type: oneOf('purchase', 'PURCHASE', 'rent', 'RENT'),
  resolution: oneOf('sd', 'SD', 'hd', 'HD'),
};
const idType = oneOf('tms:series', 'tms:program', 'rovi:series', 'rovi:program', 'freebase', 'url');

const video = repeated(
  'video',
  [
    required('thumbnail_loc', webUrl),
    required('title', filled(textUpTo(MAX_VIDEO_TITLE_LENGTH))),
    required('description', filled(textUpTo(MAX_VIDEO_DESCRIPTION_LENGTH))),
    optional('content_loc', anyUrl, { differsFromLoc: true }),
    optional('player_loc', anyUrl, { attributes: { allow_embed: yesOrNo, autoplay: anyText }, differsFromLoc: true }),
    optional('duration', integer(1, MAX_VIDEO_SECONDS)),
    optional('expiration_date', date),
    optional('rating', decimal(0, 5)),
    repeated('content_segment_loc', anyUrl, { attributes: { duration: seconds } }),
    optional('view_count', integer(0)),
    optional('publication_date', date),
    repeated('tag', anyText, { max: 32 }),
    optional('category', textUpTo(256)),
    optional('family_friendly', yesOrNo),
    optional('restriction', matching(/^(?:[A-Z]{2}(?: +[A-Z]{2})*)?$/, 'list countries as in "IE GB"'), allowOrDeny),
    optional('gallery_loc', anyUrl, { attributes: { title: anyText } }),
    repeated('price', anyText, { attributes: priceAttributes }),
    optional('requires_subscription', yesOrNo),
    optional('uploader', anyText, { attributes: { info: anyUrl } }),
    optional('tvshow', [
      required('show_title', anyText),
      required('video_type', oneOf('full', 'preview', 'clip', 'interview', 'news', 'other')),
      optional('episode_title', anyText),
      optional('season_number', integer(1)),
      optional('episode_number', integer(1)),
      optional('premier_date', date),
    ]),
    optional(
      'platform',
      matching(/^(?:(?:web|mobile|tv)(?: (?:web|mobile|tv))*)?$/, 'list web, mobile or tv'),
      allowOrDeny,
    ),
    optional('live', yesOrNo),
    repeated('id', anyText, { attributes: { type: idType }, requiredAttributes: ['type'] }),
  ],
  { needsOneOf: ['content_loc', 'player_loc'] },
);

const MAX_NEWS_ENTRIES = 1000;
const GENRE = '(?:PressRelease|Satire|Blog|OpEd|Opinion|UserGenerated)';
const TICKER = '[^\\p{P}\\p{Z}\\p{C}]+:[^\\p{P}\\p{Z}\\p{C}]+';

const news = optional(
  'news',
  [
    required('publication', [
      required('name', filled(anyText)),
      required('language', matching(/^(?:zh-cn|zh-tw|[a-z]{2,3})$/, 'use a code such as en')),
    ]),
    optional('access', oneOf('Subscription', 'Registration')),
    optional('genres', matching(new RegExp(`^${GENRE}(?:, *${GENRE})*$`), 'list genres as in "Blog, Opinion"')),
    required('publication_date', date),
    required('title', filled(anyText)),
    optional('keywords', anyText),
    optional(
      'stock_tickers',
      matching(new RegExp(`^(?:${TICKER}(?:, *${TICKER}){0,4})?$`, 'u'), 'list up to five, as in "NYSE:ABC"'),
    ),
  ],
  { maxInFile: MAX_NEWS_ENTRIES },
);

const link = repeated('link', [], {
  attributes: {
    rel: matching(/^\s*[\w.:-][\w.:\s-]*$/, 'use alternate'),
    href: anyUrl,
    hreflang,
    media: matching(/^[^,]+(?:,[^,]+)*$/, 'give a media query'),
    type: anyText,
    title: anyText,
  },
  requiredAttributes: ['rel', 'href'],
});

/** The one element that each extension adds to an entry, by namespace. */
export const EXTENSIONS = new Map<string, ElementRule>([
  [EXTENSION_NAMESPACES.image, image],
  [EXTENSION_NAMESPACES.video, video],
  [EXTENSION_NAMESPACES.news, news],
  [EXTENSION_NAMESPACES.xhtml, link],
]);
