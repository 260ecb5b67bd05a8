import { unescaped } from '../url/escapes.js';
import { detached, listOf, type SiteNames, SiteUrls, type UrlKey } from '../url/key.js';
import { parametersOf, pathOf } from '../url/parameters.js';
import { LinkResolver } from '../url/resolver.js';
import { ActionLinks } from './action-links.js';
import { LITTLE_TEXT_LENGTH, leadsOfPage } from './controls/page-leads.js';
import { decode, encodingOf } from './decode.js';
import { isHeeded, parseLinkHeader, refreshesOf, restrictionsOf } from './directives.js';
import { type Extras, FLAG, type PageFacts } from './facts.js';
import { collect } from './html/collector.js';
import type { Markup } from './html/markup.js';
import { fragmentsOf, MAX_SELECTED_LENGTH, MAX_SELECTED_NESTING } from './html/select.js';
import { PageLinks } from './links.js';
import { modifiedDates, videosOf } from './metadata.js';
import { readReferences } from './references.js';

const WHOLE_PAGE = /<(?:!doctype|html|head|body|frameset)/i;

/** Plain data, so that it can be sent to a thread. */
export interface ParserSettings {
  names: SiteNames;
  linksIn?: string;
  content?: string;
  hasCredentials?: boolean;
  /** Reading a file changes nothing, so no link in a build folder is an action. */
  isFolder?: boolean;
  /** Gather what a later run needs to tell whether content changed. */
  trackContent: boolean;
  /** Gather images, videos and alternates. */
  extras: boolean;
  /** Gather the markup of every link, the files that the page loads, and its anchors. */
  audit?: boolean;
}

/** The headers that say what markup can also say, with non-ASCII bytes escaped. */
export interface Signals {
  robots: string[];
  link: string[];
  refresh: string[];
}

export interface Source<Body = Uint8Array> {
  key: UrlKey;
  /** Empty for a document, of which only the headers are read. */
  body: Body;
  xhtml: boolean;
  charset: string | undefined;
  signals: Signals | undefined;
}

interface PageInProgress {
  source: Source;
  markup: Markup;
  /** For the markup, where a base element counts. */
  links: PageLinks;
  /** For the headers, where it does not. */
  headerLinks: PageLinks;
  facts: PageFacts;
  /** The links that no element offers to a visitor. */
  bare: UrlKey[];
}

/** A page may show its URL as it is, or with one layer of escapes undone, or with all. */
const echoesOf = (key: UrlKey): string =>
  key.includes('%') ? `${key} ${key.replaceAll('%25', '%')} ${unescaped(key)}` : key;

/** Bytes in, page facts out. */
export class PageParser {
  readonly #settings: ParserSettings;
  readonly #siteUrls: SiteUrls;
  readonly #resolver: LinkResolver;
  readonly #actionLinks: ActionLinks;

  constructor(settings: ParserSettings) {
    this.#settings = settings;
    this.#siteUrls = new SiteUrls(settings.names);
    this.#resolver = new LinkResolver(this.#siteUrls);
    this.#actionLinks = new ActionLinks(settings.hasCredentials ?? false);
  }

  read(source: Source): PageFacts {
    const { key, body, charset, xhtml } = source;
    const html = textOf(source);
    const markup = collect(html, { xhtml, url: echoesOf(key), trackContent: this.#settings.trackContent });

    let encoding: string | undefined;
    const href = PageLinks.baseHref(markup.base, key, this.#siteUrls);
    const base = { key, href, encoding: () => (encoding ??= encodingOf(body, charset)) };
    const links = new PageLinks(this.#resolver, base);
    const headerLinks = href === undefined ? links : new PageLinks(this.#resolver, { ...base, href: undefined });
    const facts = plainFacts(markup);
    const page: PageInProgress = { source, markup, links, headerLinks, facts, bare: [] };

    if (html && markup.title === undefined && !WHOLE_PAGE.test(html)) facts.flags |= FLAG.fragment;
    this.#readLinksAndContent(html, page);
    readRestrictions(page);
    readRefresh(page);
    const alternates = readRelations(page);
    if (this.#settings.extras) facts.extras = extrasOf(page, alternates);
    for (const link of page.bare) this.#actionLinks.addBare(link, links);
    facts.links = links.found.map(listOf);
    facts.spellings = links.spellings;
    if (body.length > 0) facts.blocks = markup.blocks;
    if (this.#settings.audit) facts.references = readReferences(html, xhtml, markup, links);
    return facts;
  }

  #readLinksAndContent(html: string, { source, markup, links, facts }: PageInProgress): void {
    const { linksIn, trackContent } = this.#settings;
    const content = trackContent && html ? this.#settings.content : undefined;
    if ((linksIn || content) && (markup.nesting > MAX_SELECTED_NESTING || html.length > MAX_SELECTED_LENGTH)) {
      facts.tooLarge = 'the page is too large or too deeply nested to search with a CSS selector';
      return;
    }
    const select = linksIn || content ? fragmentsOf(html, source.xhtml) : undefined;
    const offered = linksIn ? collect(select?.(linksIn) ?? '') : markup;
    if (this.#settings.isFolder) for (const { link } of offered.links.values()) links.add(link.target, link.kind);
    else this.#actionLinks.add(offered, links);
    facts.leads = leadsOfPage(markup, offered.controls, links);
    if (!trackContent || !html) return;
    const chosen = content ? select?.(content) : undefined;
    if (content && chosen === undefined) facts.flags |= FLAG.contentNotFound;
    const { text } = chosen === undefined ? markup : collect(chosen, { trackContent });
    facts.content = text.content?.build(chosen !== undefined);
  }
}

/** A page's text. The few encodings that browsers refuse to decode give none. */
export function textOf({ body, charset }: Pick<Source, 'body' | 'charset'>): string {
  try {
    return decode(body, charset);
  } catch {
    return '';
  }
}

function plainFacts(markup: Markup): PageFacts {
  let flags = 0;
  if (markup.hasScript && markup.text.length < LITTLE_TEXT_LENGTH) flags |= FLAG.shell;
  if (markup.hasPasswordField) flags |= FLAG.passwordField;
  if (markup.hasPostForm) flags |= FLAG.postForm;
  if (markup.hasHashRoutes) flags |= FLAG.hashRoutes;
  if (markup.hasTooManyLinks) flags |= FLAG.tooManyLinks;
  return {
    flags,
    title: markup.title ? detached(markup.title) : undefined,
    links: [],
    spellings: undefined,
    canonical: undefined,
    redirect: undefined,
    leads: undefined,
    dates: modifiedDates(markup),
    blocks: undefined,
    content: undefined,
    extras: undefined,
    tooLarge: undefined,
  };
}

function readRestrictions({ source, markup, facts }: PageInProgress): void {
  const lines = markup.metas.filter(({ name }) => isHeeded(name)).map(({ content }) => content);
  if (!lines.length && !source.signals) return;
  const meta = restrictionsOf(lines);
  const header = restrictionsOf(source.signals?.robots ?? []);
  if (meta.noindex) facts.flags |= FLAG.metaNoindex;
  if (meta.nofollow) facts.flags |= FLAG.metaNofollow;
  if (meta.hasExpiry || header.hasExpiry) facts.flags |= FLAG.expiry;
  if (header.noindex) facts.flags |= FLAG.headerNoindex;
  if (header.nofollow) facts.flags |= FLAG.headerNofollow;
}

function readRefresh({ source, markup, links, headerLinks, facts, bare }: PageInProgress): void {
  for (const { href, isRedirect, inHeader } of refreshesOf(source.signals?.refresh ?? [], markup)) {
    const target = (inHeader ? headerLinks : links).key(href);
    if (target === undefined || target === source.key) continue;
    if (isRedirect) facts.redirect = target;
    else bare.push(target);
  }
}

/** True for the same path, perhaps without its last slash or its capitals, with no parameter that `page` lacks. */
function isPlainerForm(key: UrlKey, page: UrlKey): boolean {
  const stem = (url: UrlKey): string =>
    pathOf(url)
      .toLowerCase()
      .replace(/\/(?:index\.\w+)?$/, '');
  return stem(key) === stem(page) && parametersOf(key).every((parameter) => parametersOf(page).includes(parameter));
}

/** Reads canonicals, alternates and next and previous pages. Returns the alternates. */
function readRelations({
  source,
  markup,
  links,
  headerLinks,
  facts,
  bare,
}: PageInProgress): NonNullable<Extras['alternates']> {
  const canonicals = markup.canonicals.filter((href) => href.trim()).map((href) => links.key(href));
  const alternates = markup.alternates.map(({ hreflang, href }) => ({ hreflang, key: links.key(href) }));
  for (const { href, rels, hreflang } of source.signals ? parseLinkHeader(source.signals.link) : []) {
    const key = headerLinks.key(href);
    if (rels.includes('canonical') && !hreflang) canonicals.push(key);
    if (rels.includes('alternate') && hreflang) alternates.push({ hreflang, key });
    if (key && (rels.includes('next') || rels.includes('prev'))) bare.push(key);
  }
  // Frameworks that stream a page put its canonical last. Anyone may write into a body, so it cannot name another page.
  if (canonicals.length === 0)
    canonicals.push(
      ...markup.bodyCanonicals.map((href) => links.key(href)).filter((key) => key && isPlainerForm(key, source.key)),
    );
  // Google ignores canonicals that disagree.
  if (canonicals.every((key) => key !== undefined && key === canonicals[0])) facts.canonical = canonicals[0];
  else facts.flags |= FLAG.badCanonical;
  const usable = alternates.flatMap(({ hreflang, key }) => (key ? [{ hreflang: hreflang.trim(), key }] : []));
  for (const { key } of usable) bare.push(key);
  return usable;
}

function extrasOf(
  { markup, links }: PageInProgress,
  alternates: NonNullable<Extras['alternates']>,
): Extras | undefined {
  const images = [...new Set(markup.images.flatMap((src) => links.media(src) ?? []))];
  const videos = videosOf(markup).map((video) => ({
    ...video,
    thumbnailUrl: links.media(video.thumbnailUrl),
    contentUrl: links.media(video.contentUrl),
    playerUrl: links.media(video.playerUrl),
  }));
  const present = Object.entries({ alternates, images, videos }).filter(([, list]) => list.length);
  return present.length ? Object.fromEntries(present) : undefined;
}
