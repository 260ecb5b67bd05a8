import { escapeIllegal, normaliseEscapes } from './escapes.js';
import { ParameterFilter, type ParameterRules } from './parameters.js';

/**
 * A URL's identity. On the site it is the normalised path and query, `/a?b=1`; elsewhere it is the
 * absolute URL; for a link that cannot be parsed it is `!` and the text as written.
 */
export type Address = string;

export const isOnSite = (address: Address): boolean => address.startsWith('/');
export const isMalformed = (address: Address): boolean => address.startsWith('!');
export const isWeb = (url: URL): boolean => url.protocol === 'http:' || url.protocol === 'https:';

/** Addresses as one text, each followed by END. It crosses between threads, and is looked up, far faster than an array. */
export type AddressList = string;
/** No link's address holds one: the URL parser escapes it, and LinkResolver replaces it in a link that is no URL. */
export const END = '\0';

export const listOf = (addresses: readonly Address[]): AddressList =>
  addresses.length ? addresses.join(END) + END : '';
export const addressesOf = (list: AddressList): Address[] => list.split(END).slice(0, -1);

/** The folder that holds a path: `/a/` for `/a/b?c=/d`. */
export function folderOf(address: Address): string {
  const mark = address.indexOf('?');
  return address.slice(0, address.lastIndexOf('/', mark < 0 ? address.length : mark) + 1);
}

/** A copy that does not keep alive the page from which the text was sliced. */
export const detached = (text: string): string => Buffer.from(text).toString();

const withoutWww = (hostname: string): string => hostname.replace(/^www\.|\.$/g, '');

/** Whether two URLs differ in origin by no more than scheme and `www.`. */
export function areTwins(a: URL, b: URL): boolean {
  return withoutWww(a.hostname) === withoutWww(b.hostname) && a.port === b.port;
}

/** Says which URLs are the site's. Plain data, so that it can be stored and sent to a thread. */
export interface SiteNames {
  origin: string;
  /** The typed folder, or `/`. */
  folder: string;
  /** The origins from which the start URL moved here. */
  formerOrigins: readonly string[];
  /** Origins that the user says mean this site. */
  aliases: readonly string[];
  /** The address under which `folder` will be published. It ends in a slash. */
  publicUrl?: string;
  parameters: ParameterRules;
}

/** Turns URLs into addresses and back. */
export class Addresses {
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

  of(url: URL): Address {
    const target = this.#onSite(url);
    if (target === undefined) return url.origin + escapeIllegal(url.pathname + url.search);
    return this.#filter.essential(normaliseEscapes(target));
  }

  /** The address of a URL or root-relative path that a user gave. */
  ofText(text: string): Address {
    const url = URL.parse(text, text.startsWith('/') ? this.names.origin : undefined);
    return url && isWeb(url) ? this.of(url) : `!${text}`;
  }

  /** A site URL's path and query as they were spelt, less what identifies the visitor. */
  spelling(url: URL): string | undefined {
    const target = this.#onSite(url);
    return target && this.#filter.anonymous(target);
  }

  url(address: Address): string {
    if (isOnSite(address)) return this.names.origin + address;
    return isMalformed(address) ? address.slice(1) : address;
  }

  /** The URL that goes into a sitemap. */
  published(address: Address): string {
    const { folder } = this.names;
    if (!this.#public || !isOnSite(address)) return this.url(address);
    if (`${address}/` === folder) return this.#public.href;
    return address.startsWith(folder)
      ? this.#public.href + address.slice(folder.length)
      : this.#public.origin + address;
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
