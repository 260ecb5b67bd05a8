import querystring from 'node:querystring';
import { normaliseEscapes } from '../../url/escapes.js';
import { asKey, type UrlKey } from '../../url/key.js';
import { pathOf } from '../../url/parameters.js';

const PAGE_EXTENSIONS = ['html', 'htm', 'xhtml'];
const PAGE_FILE = new RegExp(`\\.(${PAGE_EXTENSIONS.join('|')})$`, 'i');
export const INDEX_FILE = new RegExp(`(?<=^|/)index${PAGE_FILE.source}`);

export const isPageFile = (name: string): boolean => PAGE_FILE.test(name);

export interface Located {
  name: string;
  /** The path that hosts redirect to, when the one asked for lacks a slash or has one too many. */
  redirect?: string;
}

/** Which URL serves which file, as static hosts have it: with index files, and with or without `.html`. */
export class Layout {
  readonly #mount: string;
  readonly #names: ReadonlySet<string>;

  /** `mount` is the path under which the folder is served. It ends in a slash. */
  constructor(mount: string, names: Iterable<string>) {
    this.#mount = mount;
    this.#names = new Set(names);
  }

  locate(key: string): Located | undefined {
    const path = normaliseEscapes(pathOf(key));
    if (!`${path}/`.startsWith(this.#mount)) return undefined;
    const respelt = path.endsWith('/') ? path.slice(0, -1) : `${path}/`;
    const name = this.#servedAt(path);
    if (name !== undefined) return { name };
    const other = this.#servedAt(respelt);
    return other !== undefined && isPageFile(other) ? { name: other, redirect: respelt } : undefined;
  }

  /** The URL that names a file in full. */
  keyOf(name: string): UrlKey {
    return asKey(this.#mount + normaliseEscapes(name.replace(/[%?]/g, encodeURIComponent)));
  }

  /** The shortest URL of a page: its folder for an index file, and else its name without the extension. */
  cleanKeyOf(name: string): UrlKey {
    const clean = this.keyOf(name.replace(INDEX_FILE.test(name) ? INDEX_FILE : /\.\w+$/, ''));
    return this.#servedAt(clean) === name ? clean : this.keyOf(name);
  }

  #servedAt(path: string): string | undefined {
    if (!path.startsWith(this.#mount) || path.includes('%2F')) return undefined;
    const name = querystring.unescape(path.slice(this.#mount.length));
    if (this.#names.has(name)) return name;
    const stem = path.endsWith('/') ? `${name}index` : name;
    return PAGE_EXTENSIONS.map((extension) => `${stem}.${extension}`).find((page) => this.#names.has(page));
  }
}
