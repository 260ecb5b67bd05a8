import { basename, dirname, extname, join } from 'node:path';
import { crc32 } from 'node:zlib';
import { normaliseEscapes } from '../url/escapes.js';

const MAX_SECTION_LENGTH = 40;

/** Derives the format of a sitemap, and the names of its parts, from the output path. */
export class OutputName {
  readonly folder: string;
  readonly name: string;
  readonly isGzip: boolean;
  readonly isText: boolean;
  readonly isHtml: boolean;
  /** Whether the name promises a table or other data, which is no kind of sitemap. */
  readonly isData: boolean;
  readonly #stem: string;
  readonly #extension: string;

  constructor(output: string) {
    this.folder = dirname(output);
    this.name = basename(output);
    this.isGzip = /\.gz$/i.test(this.name);
    const plainName = this.isGzip ? this.name.slice(0, -'.gz'.length) : this.name;
    this.isText = /\.txt$/i.test(plainName);
    this.isHtml = /\.html?$/i.test(plainName);
    this.isData = /\.(csv|tsv|xlsx?|ods|jsonl?|ndjson|ya?ml|md|pdf|rss|atom|zip)$/i.test(plainName);
    this.#stem = basename(plainName, extname(plainName));
    this.#extension = this.name.slice(this.#stem.length);
  }

  /** Every part ends in a number, so that a section named `blog-2` cannot collide with the second part of `blog`. */
  partName(group: string, number: number): string {
    return `${this.#stem}-${group && `${group}-`}${number}${this.#extension}`;
  }

  isPartName(name: string): boolean {
    if (!name.startsWith(`${this.#stem}-`) || !name.endsWith(this.#extension)) return false;
    return /^([\w-]+-)?[1-9]\d*$/.test(name.slice(this.#stem.length + 1, name.length - this.#extension.length));
  }

  pathOf(name: string): string {
    return join(this.folder, name);
  }
}

/** The first folder of a URL below `base`, as it may appear in a file name. Empty for a page in no folder. */
export function sectionNameOf(url: string, base: string): string {
  const folder = url.startsWith(base) ? /^[^/?#]+(?=\/)/.exec(url.slice(base.length))?.[0] : undefined;
  if (folder === undefined) return '';
  if (folder.length <= MAX_SECTION_LENGTH && /^[a-z\d_-]+$/.test(folder)) return folder;
  const spelling = normaliseEscapes(folder);
  const words = spelling.toLowerCase().replace(/%../g, '-').match(/\w+/g) ?? [];
  const readable = words.join('-').slice(0, MAX_SECTION_LENGTH);
  if (readable === spelling) return readable;
  // The checksum keeps apart folders that differ only in what was dropped, letter case included.
  const checksum = crc32(spelling).toString(16).padStart(8, '0');
  return readable ? `${readable}-${checksum}` : checksum;
}

/** The decoded segments of a URL's path, or none when one of them could not be a file's name. */
export function fileSegmentsOf(url: string): string[] {
  const parsed = URL.parse(url);
  if (!parsed || parsed.search) return [];
  try {
    const segments = parsed.pathname.slice(1).split('/').map(decodeURIComponent);
    return segments.some((segment) => /^\.{0,2}$|[/\\\0]/.test(segment)) ? [] : segments;
  } catch {
    return [];
  }
}
