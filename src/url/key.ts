import { escapeIllegal, normaliseEscapes } from './escapes.js';
import { ParameterFilter, type ParameterRules } from './parameters.js';

/**
 * A URL's identity. On the site it is the normalised path and query, `/a?b=1`; elsewhere it is the
 * absolute URL; for a link that cannot be parsed it is `!` and the text as written.
 */
export type UrlKey = string & { readonly brand: 'UrlKey' };

/** Vouches that a text is normalised already. */
export const asKey = (text: string): UrlKey => text as UrlKey;

export const isOnSite = (key: string): boolean => key.startsWith('/');
export const isMalformed = (key: string): boolean => key.startsWith('!');
export const isWeb = (url: URL): boolean => url.protocol === 'http:' || url.protocol === 'https:';

/** Keys as one text, each followed by END. It crosses between threads, and is looked up, far faster than an array. */
export type KeyList = string;
/** No link's key holds one: the URL parser escapes it, and LinkResolver replaces it in a link that is no URL. */
export const END = '\0';

export const listOf = (siteUrls: readonly UrlKey[]): KeyList => (siteUrls.length ? siteUrls.join(END) + END : '');
export const keysOf = (list: KeyList): UrlKey[] => list.split(END).slice(0, -1) as UrlKey[];

/** The folder that holds a path: `/a/` for `/a/b?c=/d`. */
export function folderOf(key: string): string {
  const mark = key.indexOf('?');
  return key.slice(0, key.lastIndexOf('/', mark < 0 ? key.length : mark) + 1);
}

/** The deepest folder that holds all of some paths. */
export function commonFolder(paths: Iterable<string>): string {
  let folder: string | undefined;
  for (const path of paths) {
    folder ??= folderOf(path);
    while (folder.length > 1 && !path.startsWith(folder)) folder = folderOf(folder.slice(0, -1));
  }
  return folder ?? '/';
}

/** A copy that does not keep alive the page from which the text was sliced. */
export const detached = (text: string): string => Buffer.from(text).toString();

/** Whether a host is this machine. A server that listens on every address may call itself 0.0.0.0. */
export const isLoopback = (hostname: string): boolean =>
  /^((.+\.)?localhost\.?|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(hostname);

/** The usual names of this machine. Other loopback addresses may be other servers. */
const LOCALHOST = /^(127\.0\.0\.1|0\.0\.0\.0|\[::1?\])$/;

const siteName = (hostname: string): string => hostname.replace(/^www\.|\.$/g, '').replace(LOCALHOST, 'localhost');

/** Whether two URLs differ in origin by no more than scheme, `www.` and which name of this machine they use. */
export function areTwins(a: URL, b: URL): boolean {
  return siteName(a.hostname) === siteName(b.hostname) && a.port === b.port;
}

/** Says which URLs are the site's. Plain data, so that it can be stored and sent to a thread. */
export interface SiteNames {
  origin: string;
  /** The typed folder, or `/`. With several, the one that holds them all. */
  folder: string;
  /** The typed folders, where there are several. */
  folders?: readonly string[];
  /** The origins from which the start URL moved here. */
  formerOrigins: readonly string[];
  /** Origins that the user says mean this site. */
  aliases: readonly string[];
  /** The address under which `folder` will be published. It ends in a slash. */
  publicUrl?: string;
  parameters: ParameterRules;
}

const SESSIONS = new ParameterFilter({ drop: [], keep: [] });

/** Turns URLs into keys and back. */
export class SiteUrls {
  readonly names: SiteNames;
  readonly #homes: URL[];
  readonly #public?: URL;
  readonly #filter: ParameterFilter;

  constructor(names: SiteNames) {
    this.names = names;
    this.#homes = [names.origin, ...names.formerOrigins, ...names.aliases].map((origin) => new URL(origin));
    this.#public = names.publicUrl === undefined ? undefined : new URL(names.publicUrl);
    this.#filter = new ParameterFilter(names.parameters);
  }

  of(url: URL): UrlKey {
    const target = this.#onSite(url);
    if (target === undefined) return asKey(url.origin + escapeIllegal(url.pathname + url.search));
    return asKey(this.#filter.essential(normaliseEscapes(target)));
  }

  /** The key of a URL or root-relative path that a user gave. */
  ofText(text: string): UrlKey {
    const url = URL.parse(text, text.startsWith('/') ? this.names.origin : undefined);
    return url && isWeb(url) ? this.of(url) : asKey(`!${text}`);
  }

  /** A site URL's path and query as they were spelt, less what identifies the visitor. */
  spelling(url: URL): string | undefined {
    const target = this.#onSite(url);
    return target && this.#filter.anonymous(target);
  }

  /** The key of an image or a video. Its query may be signed, so it stays as it is spelt but for a session id. */
  ofMedia(url: URL): UrlKey {
    const target = this.#onSite(url);
    return target === undefined ? this.of(url) : asKey(escapeIllegal(SESSIONS.anonymous(target)));
  }

  /** Whether a URL is on the host that the site will be published on, which a crawl must leave alone. */
  isPublic(url: URL): boolean {
    return this.#public !== undefined && url.origin !== this.names.origin && areTwins(url, this.#public);
  }

  url(key: string): string {
    if (isOnSite(key)) return this.names.origin + key;
    return isMalformed(key) ? key.slice(1) : key;
  }

  /** The URL that goes into a sitemap. */
  published(key: string): string {
    const { folder } = this.names;
    if (!this.#public || !isOnSite(key)) return this.url(key);
    if (`${key}/` === folder) return this.#public.href;
    return key.startsWith(folder) ? this.#public.href + key.slice(folder.length) : this.#public.origin + key;
  }

  #onSite(url: URL): string | undefined {
    const target = url.pathname + url.search;
    if (url.origin === this.names.origin) return target;
    if (this.#public && areTwins(url, this.#public)) {
      const prefix = this.#public.pathname;
      if (`${url.pathname}/` === prefix) return this.names.folder + url.search;
      if (target.startsWith(prefix)) return this.names.folder + target.slice(prefix.length);
    }
    return this.#homes.some((home) => areTwins(url, home)) ? target : undefined;
  }
}
