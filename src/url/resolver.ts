import { percentEncodeAfterEncoding } from '@exodus/bytes/whatwg.js';
import { MAX_URL_LENGTH, normaliseEscapes } from './escapes.js';
import { asKey, detached, END, folderOf, isOnSite, isWeb, type SiteUrls, type UrlKey } from './key.js';
import { schemeFault } from './schemes.js';

/** What the links of one page are read against. */
export interface Base {
  /** The page's own path and query. */
  key: UrlKey;
  /** The URL that a `base` element names. */
  href?: string;
  /** The name of the page's encoding. Few links need it, so it is found on demand. */
  encoding(): string;
}

export interface Resolved {
  key: UrlKey;
  /** The link's own escapes, where they are not the normal ones. */
  spelling?: string;
}

/** Segments that URL parsing would leave as they are: no dot segment, no escape, no query, no scheme. */
const PLAIN_PATH = /^\/?(?:[\w~-][\w.~-]*(?:\/|$))*$/;
const NON_ASCII = /[^\0-\x7f]/;
const CACHE_SIZE = 20_000;
const QUERY_ESCAPES = ` "#'<>`;

/** Browsers write a link's query in the encoding of its page (WHATWG URL, query state). */
function withEncodedQuery(href: string, encoding: string): string {
  const mark = href.indexOf('?');
  if (encoding.startsWith('UTF-')) return href;
  const query = href
    .slice(mark)
    .trimEnd()
    .replace(/[\t\n\r]/g, '');
  return href.slice(0, mark) + percentEncodeAfterEncoding(encoding, query, QUERY_ESCAPES);
}

/** Resolves links to addresses. Most need no URL parsing, and the rest are parsed once per folder. */
export class LinkResolver {
  readonly #siteUrls: SiteUrls;
  readonly #root: string;
  readonly #cache = new Map<string, Resolved | null>();

  constructor(siteUrls: SiteUrls) {
    this.#siteUrls = siteUrls;
    this.#root = `${siteUrls.names.origin}/`;
  }

  /** The address of a link that is only a plain path; undefined when it needs `resolve`. */
  plain(href: string, folder: string): UrlKey | undefined {
    if (href === '' || href.length > MAX_URL_LENGTH) return undefined;
    let path = href.startsWith(this.#root) ? href.slice(this.#root.length - 1) : href;
    if (path.startsWith('/')) return PLAIN_PATH.test(path) ? asKey(path) : undefined;
    let end = folder.length;
    let start = 0;
    for (; path.startsWith('../', start); start += 3) if (end > 1) end = folder.lastIndexOf('/', end - 2) + 1;
    path = path.slice(start);
    return !path.startsWith('/') && PLAIN_PATH.test(path) ? asKey(folder.slice(0, end) + path) : undefined;
  }

  /** Null for a link that is not to the web, such as `mailto:`. `href` has no fragment. */
  resolve(href: string, base: Base): Resolved | null {
    if (NON_ASCII.test(href))
      return this.#parse(href.includes('?') ? withEncodedQuery(href, base.encoding()) : href, base);
    if (href.length > MAX_URL_LENGTH) return this.#parse(href, base);
    const key = `${base.href ?? this.#relevantPart(href, base.key)} ${href}`;
    let resolved = this.#cache.get(key);
    if (resolved === undefined) {
      if (this.#cache.size >= CACHE_SIZE) this.#cache.clear();
      resolved = this.#parse(href, base);
      this.#cache.set(detached(key), resolved);
    }
    return resolved;
  }

  /** The address of an image or a video, if it is on the web. */
  media(href: string, base: Base): UrlKey | undefined {
    const written = NON_ASCII.test(href) && href.includes('?') ? withEncodedQuery(href, base.encoding()) : href;
    const url = URL.parse(written, base.href ?? this.#siteUrls.url(base.key));
    return url && isWeb(url) ? this.#siteUrls.ofMedia(url) : undefined;
  }

  #relevantPart(href: string, key: UrlKey): string {
    if (/^(\/|https?:\/\/)/.test(href)) return '';
    return /^[\w.~%-]+(?![\w.~%:\s-])/.test(href) ? folderOf(key) : key;
  }

  #parse(href: string, base: Base): Resolved | null {
    const url = URL.parse(href, base.href ?? this.#siteUrls.url(base.key));
    if (!url || !isWeb(url)) {
      const isForProgram = url !== null || /^\s*(?!https?:)[a-z][a-z\d+.-]*:/i.test(href);
      if (isForProgram && !schemeFault(href.trim())) return null;
      // What stands before an @ may be a password.
      const text = href
        .trim()
        .slice(0, MAX_URL_LENGTH)
        .replace(/(?<=\/\/)[^/]*@/, '');
      return { key: asKey(detached(`!${text.replaceAll(END, '\uFFFD')}`)) };
    }
    const key = asKey(this.#siteUrls.of(url).slice(0, MAX_URL_LENGTH + 1));
    if (!isOnSite(key) || key === url.pathname + url.search) return { key };
    const spelling = this.#siteUrls.spelling(url);
    return spelling && spelling !== key && normaliseEscapes(spelling) === key ? { key, spelling } : { key };
  }
}
