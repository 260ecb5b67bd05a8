import { type Address, Addresses, detached, listOf, type SiteNames } from '../url/address.js';
import { LinkResolver } from '../url/resolver.js';
import { collect } from './collector.js';
import { contentOf } from './content.js';
import { decode, encodingOf } from './decode.js';
import { isHeeded, parseLinkHeader, refreshesOf, restrictionsOf } from './directives.js';
import { type Extras, type PageFacts, TRAIT } from './facts.js';
import { LINK } from './link-kind.js';
import { PageLinks } from './links.js';
import type { Markup } from './markup.js';
import { modifiedDates, videosOf } from './metadata.js';
import { likenessTo, type MissingPage } from './missing.js';
import { feed, passageOf } from './passage.js';
import { fragmentsOf, MAX_SELECTED_LENGTH, MAX_SELECTED_NESTING } from './select.js';
import { couldBeOneOfMany, leadsIntoItself, shapesOf } from './shape.js';

/** A page with scripts and less text than this may be an empty shell. */
const SHELL_TEXT_LENGTH = 200;

/** Plain data, so that it can be sent to a thread. */
export interface ReaderSettings {
  names: SiteNames;
  linksIn?: string;
  content?: string;
  missingPage?: MissingPage;
  /** Gather what a later run needs to tell whether content changed. */
  trackContent: boolean;
  /** Gather images, videos and alternates. */
  extras: boolean;
}

/** The headers that say what markup can also say, with non-ASCII bytes escaped. */
export interface Signals {
  robots: string[];
  link: string[];
  refresh: string[];
}

export interface Source<Body = Uint8Array> {
  address: Address;
  /** Empty for a document, of which only the headers are read. */
  body: Body;
  xhtml: boolean;
  charset: string | undefined;
  signals: Signals | undefined;
}

/** One page while it is being read. */
interface Reading {
  source: Source;
  markup: Markup;
  /** For the markup, where a base element counts. */
  links: PageLinks;
  /** For the headers, where it does not. */
  headerLinks: PageLinks;
  facts: PageFacts;
}

/** Bytes in, page facts out. */
export class PageReader {
  readonly #settings: ReaderSettings;
  readonly #addresses: Addresses;
  readonly #resolver: LinkResolver;

  constructor(settings: ReaderSettings) {
    this.#settings = settings;
    this.#addresses = new Addresses(settings.names);
    this.#resolver = new LinkResolver(this.#addresses);
  }

  read(source: Source): PageFacts {
    const { address, body, charset, xhtml } = source;
    const { missingPage, trackContent } = this.#settings;
    const html = textOf(source);
    const oneOfMany = couldBeOneOfMany(address);
    const keepBlocks = oneOfMany || trackContent || missingPage !== undefined;
    const markup = collect(html, { xhtml, keepBlocks });

    let encoding: string | undefined;
    const href = PageLinks.baseHref(markup.base, address, this.#addresses);
    const base = { address, href, encoding: () => (encoding ??= encodingOf(body, charset)) };
    const links = new PageLinks(this.#resolver, base);
    const headerLinks = href === undefined ? links : new PageLinks(this.#resolver, { ...base, href: undefined });
    const facts = plainFacts(markup);
    const reading = { source, markup, links, headerLinks, facts };

    this.#readLinksAndContent(html, reading);
    readRestrictions(reading);
    readRefresh(reading);
    const alternates = readRelations(reading);
    if (this.#settings.extras) facts.extras = extrasOf(reading, alternates);
    facts.links = links.found.map(listOf);
    facts.spellings = links.spellings;
    if (body.length === 0) return facts;

    facts.fingerprint = fingerprintOf(markup);
    if (oneOfMany || leadsIntoItself(address, links.found[LINK.plain])) {
      facts.shapes = shapesOf(keepBlocks ? markup : collect(html, { xhtml, keepBlocks: true }), address);
    }
    const likeness = missingPage && likenessTo(missingPage, { address, markup });
    if (likeness) facts.traits |= likeness === 'equal' ? TRAIT.likeMissing : TRAIT.nearlyLikeMissing;
    return facts;
  }

  #readLinksAndContent(html: string, { source, markup, links, facts }: Reading): void {
    const { linksIn, trackContent } = this.#settings;
    const content = trackContent && html ? this.#settings.content : undefined;
    if ((linksIn || content) && (markup.nesting > MAX_SELECTED_NESTING || html.length > MAX_SELECTED_LENGTH)) {
      facts.tooLarge = 'the page is too large or too deeply nested to search with a CSS selector';
      return;
    }
    const select = linksIn || content ? fragmentsOf(html, source.xhtml) : undefined;
    const offered = linksIn ? collect(select?.(linksIn) ?? '') : markup;
    for (const [href, kind] of offered.links) links.add(href, kind);
    if (!trackContent || !html) return;
    const chosen = content ? select?.(content) : undefined;
    if (content && chosen === undefined) facts.traits |= TRAIT.contentNotFound;
    const { blocks } = (chosen === undefined ? markup : collect(chosen, { keepBlocks: true })).text;
    facts.content = contentOf(blocks, chosen !== undefined);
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
  let traits = 0;
  if (markup.hasScript && markup.text.length < SHELL_TEXT_LENGTH) traits |= TRAIT.shell;
  if (markup.hasPasswordField) traits |= TRAIT.passwordField;
  if (markup.hasHashRoutes) traits |= TRAIT.hashRoutes;
  if (markup.hasTooManyLinks) traits |= TRAIT.tooManyLinks;
  return {
    traits,
    title: markup.title ? detached(markup.title) : undefined,
    links: [],
    spellings: undefined,
    canonical: undefined,
    redirect: undefined,
    fingerprint: 0,
    dates: modifiedDates(markup),
    shapes: undefined,
    content: undefined,
    extras: undefined,
    tooLarge: undefined,
  };
}

function fingerprintOf({ text, links, images, embeds }: Markup): number {
  return feed(text.hash, passageOf([...links.keys(), ...images, ...embeds].join(''))).value;
}

function readRestrictions({ source, markup, facts }: Reading): void {
  const lines = markup.metas.filter(({ name }) => isHeeded(name)).map(({ content }) => content);
  if (!lines.length && !source.signals) return;
  const meta = restrictionsOf(lines);
  const header = restrictionsOf(source.signals?.robots ?? []);
  if (meta.noindex) facts.traits |= TRAIT.metaNoindex;
  if (meta.nofollow) facts.traits |= TRAIT.metaNofollow;
  if (header.noindex) facts.traits |= TRAIT.headerNoindex;
  if (header.nofollow) facts.traits |= TRAIT.headerNofollow;
}

function readRefresh({ source, markup, links, headerLinks, facts }: Reading): void {
  for (const { href, isRedirect, inHeader } of refreshesOf(source.signals?.refresh ?? [], markup.refreshes)) {
    const target = (inHeader ? headerLinks : links).address(href);
    if (target === undefined || target === source.address) continue;
    if (isRedirect) facts.redirect = target;
    else links.found[LINK.plain].push(target);
  }
}

/** Reads canonicals, alternates and next and previous pages. Returns the alternates. */
function readRelations({ source, markup, links, headerLinks, facts }: Reading): NonNullable<Extras['alternates']> {
  const canonicals = markup.canonicals.filter((href) => href.trim()).map((href) => links.address(href));
  const alternates = markup.alternates.map(({ hreflang, href }) => ({ hreflang, address: links.address(href) }));
  for (const { href, rels, hreflang } of source.signals ? parseLinkHeader(source.signals.link) : []) {
    const address = headerLinks.address(href);
    if (rels.includes('canonical') && !hreflang) canonicals.push(address);
    if (rels.includes('alternate') && hreflang) alternates.push({ hreflang, address });
    if (address && (rels.includes('next') || rels.includes('prev'))) links.found[LINK.plain].push(address);
  }
  // Google ignores canonicals that disagree.
  if (canonicals.every((address) => address !== undefined && address === canonicals[0]))
    facts.canonical = canonicals[0];
  else facts.traits |= TRAIT.badCanonical;
  const usable = alternates.flatMap(({ hreflang, address }) =>
    address ? [{ hreflang: hreflang.trim(), address }] : [],
  );
  for (const { address } of usable) links.found[LINK.plain].push(address);
  return usable;
}

function extrasOf({ markup, links }: Reading, alternates: NonNullable<Extras['alternates']>): Extras | undefined {
  const images = [...new Set(markup.images.flatMap((src) => links.address(src) ?? []))];
  const videos = videosOf(markup).map((video) => ({
    ...video,
    thumbnailUrl: links.address(video.thumbnailUrl),
    contentUrl: links.address(video.contentUrl),
    playerUrl: links.address(video.playerUrl),
  }));
  const present = Object.entries({ alternates, images, videos }).filter(([, list]) => list.length);
  return present.length ? Object.fromEntries(present) : undefined;
}
