import { MAX_URL_LENGTH } from '../../url/escapes.js';
import { counted, grouped } from '../../words.js';
import {
  CHANGEFREQS,
  isHreflang,
  MAX_IMAGES,
  type SitemapEntry,
  type Video,
  videoProblem,
  type XmlElement,
} from '../entry.js';
import { legalUrl, URL_ADVICE } from '../loc.js';
import { DATE_ADVICE, EXTENSION_NAMESPACES, isPortableDate, quoted, SITEMAP_NAMESPACE } from '../protocol.js';

/** What is wrong with an entry, as a clause. The writer adds which entry it was. */
export class EntryProblem extends Error {}

/** The extensions that a file uses, one bit each, so that it declares only their namespaces. */
export type ExtensionSet = number;
const EXTENSION_BITS = { image: 1, video: 2, xhtml: 4 } as const;

export const XML_NAME = /^[a-z_][\w.-]*$/i;
const ESCAPES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&apos;' };
// XML 1.0, section 2.2: no escape can spell the other characters.
const NOT_XML = /[^\t\n\r\x20-\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/gu;

const escapeText = (text: string): string =>
  text.replace(NOT_XML, ' ').replace(/[&<>"'\t\n\r]/g, (found) => ESCAPES[found] ?? `&#${found.charCodeAt(0)};`);

/** A legal URL can hold only these two of the characters that XML escapes. */
const escapeUrl = (url: string): string => (url.includes('&') || url.includes("'") ? escapeText(url) : url);

/** The text before and after a file's entries. */
export function xmlFrame(root: string, used: ExtensionSet, namespaces: Record<string, string>): [string, string] {
  const declared = { ...namespaces };
  for (const prefix of ['image', 'video', 'xhtml'] as const) {
    if (used & EXTENSION_BITS[prefix]) declared[prefix] = EXTENSION_NAMESPACES[prefix];
  }
  const declarations = Object.entries(declared).map(([prefix, uri]) => ` xmlns:${prefix}="${escapeText(uri)}"`);
  const start = `<${root} xmlns="${SITEMAP_NAMESPACE}"${declarations.join('')}>`;
  return [`<?xml version="1.0" encoding="UTF-8"?>\n${start}\n`, `</${root}>\n`];
}

export function extensionsOf({ images, videos, alternates }: SitemapEntry): ExtensionSet {
  const { image, video, xhtml } = EXTENSION_BITS;
  return (images?.length ? image : 0) | (videos?.length ? video : 0) | (alternates?.length ? xhtml : 0);
}

/** The entry's URL as it is written. */
export function locationOf(entry: { url: string }, knownRoot?: string): string {
  if (typeof entry !== 'object' || entry === null) throw new EntryProblem('it is not an object; give { url }');
  const url = legalUrl(entry.url, knownRoot);
  if (url === undefined) throw new EntryProblem(`its url cannot be listed; ${URL_ADVICE}`);
  if (url.length > MAX_URL_LENGTH) {
    throw new EntryProblem(`its url is over ${counted(MAX_URL_LENGTH, 'character')} once encoded; leave it out`);
  }
  return url;
}

/** The date as it is written. */
export function lastmodOf(lastmod: string | Date | undefined): string | undefined {
  if (lastmod === undefined || lastmod === null) return undefined;
  const text = lastmod instanceof Date ? lastmod.toJSON()?.replace(/\.\d+Z$/, 'Z') : lastmod;
  if (typeof text === 'string' && isPortableDate(text)) return text;
  throw new EntryProblem(`its lastmod is ${quoted(lastmod)}; ${DATE_ADVICE}`);
}

/** The fields that a page and an index's entry share. */
export function renderLocation(url: string, lastmod: string | undefined): string {
  const loc = `<loc>${escapeUrl(url)}</loc>`;
  return lastmod === undefined ? loc : `${loc}<lastmod>${lastmod}</lastmod>`;
}

/** A page's `changefreq` and `priority`. */
export function renderHints({ changefreq, priority }: SitemapEntry): string {
  let xml = '';
  if (changefreq !== undefined && changefreq !== null) {
    if (!CHANGEFREQS.includes(changefreq)) {
      throw new EntryProblem(`its changefreq is ${quoted(changefreq)}; use one of ${CHANGEFREQS.join(', ')}`);
    }
    xml = `<changefreq>${changefreq}</changefreq>`;
  }
  if (priority === undefined || priority === null) return xml;
  if (typeof priority !== 'number' || !(priority >= 0 && priority <= 1)) {
    throw new EntryProblem(`its priority is ${quoted(priority)}; use a number from 0 to 1`);
  }
  // Rounding keeps out exponents, which the schema rejects, and noise such as 0.30000000000000004.
  const rounded = Math.round(priority * 1e4) / 1e4;
  return `${xml}<priority>${Number.isInteger(rounded) ? `${rounded}.0` : rounded}</priority>`;
}

export function renderExtensions(entry: SitemapEntry, namespaces: Record<string, string>): string {
  const { images, videos, alternates, extensions } = entry;
  if (!images && !videos && !alternates && !extensions) return '';
  if (Array.isArray(images) && images.length > MAX_IMAGES) {
    throw new EntryProblem(`it has ${counted(images.length, 'image')}; keep at most ${grouped(MAX_IMAGES)}`);
  }
  return (
    renderEach('alternates', alternates, renderAlternate) +
    renderEach('images', images, renderImage) +
    renderEach('videos', videos, (video) => renderVideo(video, entry.url)) +
    renderEach('extensions', extensions, (element) => renderElement(element, namespaces))
  );
}

function renderEach<T>(field: string, items: T[] | undefined, render: (item: T) => string): string {
  if (!items) return '';
  if (!Array.isArray(items) || !items.every(Boolean))
    throw new EntryProblem(`its ${field} must be a list without gaps`);
  return items.map(render).join('');
}

function renderUrl(what: string, url: string): string {
  const legal = legalUrl(url);
  if (legal === undefined) throw new EntryProblem(`its ${what} is ${quoted(url)}; ${URL_ADVICE}`);
  return escapeUrl(legal);
}

const renderImage = (url: string) => `<image:image><image:loc>${renderUrl('image', url)}</image:loc></image:image>`;

function renderAlternate({ hreflang, url }: { hreflang: string; url: string }): string {
  if (!isHreflang(hreflang)) {
    throw new EntryProblem(`its hreflang is ${quoted(hreflang)}; use a code such as en, en-GB or x-default`);
  }
  return `<xhtml:link rel="alternate" hreflang="${hreflang}" href="${renderUrl('alternate', url)}"/>`;
}

function renderVideo(video: Video, pageUrl: string): string {
  const problem = videoProblem(video, pageUrl);
  if (problem) throw new EntryProblem(`one of its videos cannot be listed, as ${problem}`);
  const fields = {
    thumbnail_loc: renderUrl('thumbnail', video.thumbnailUrl),
    title: escapeText(video.title),
    description: escapeText(video.description),
    content_loc: video.contentUrl && renderUrl('video', video.contentUrl),
    player_loc: video.playerUrl && renderUrl('player', video.playerUrl),
    duration: video.duration,
    publication_date: video.publicationDate,
  };
  const elements = Object.entries(fields).map(([name, xml]) => (xml ? `<video:${name}>${xml}</video:${name}>` : ''));
  return `<video:video>${elements.join('')}</video:video>`;
}

function renderElement({ name, attributes = {}, content }: XmlElement, namespaces: Record<string, string>): string {
  checkName(name, namespaces, true);
  let start = name;
  for (const [attribute, value] of Object.entries(attributes)) {
    checkName(attribute, namespaces, false);
    if (value !== undefined) start += ` ${attribute}="${escapeText(String(value))}"`;
  }
  if (content === undefined) return `<${start}/>`;
  const inner =
    typeof content === 'object'
      ? renderEach(`${name} content`, content, (child) => renderElement(child, namespaces))
      : escapeText(String(content));
  return `<${start}>${inner}</${name}>`;
}

function checkName(name: string, namespaces: Record<string, string>, needsPrefix: boolean): void {
  const pieces = typeof name === 'string' ? name.split(':') : [''];
  if (pieces.length > 2 || name === 'xmlns' || !pieces.every((piece) => XML_NAME.test(piece))) {
    throw new EntryProblem(`${quoted(name)} cannot be an XML name; use letters, digits, _, - and .`);
  }
  const isDeclared = pieces.length === 2 ? Object.hasOwn(namespaces, pieces[0]) || name === 'xml:lang' : !needsPrefix;
  if (!isDeclared) throw new EntryProblem(`${quoted(name)} has no declared prefix; add one to the namespaces option`);
}
