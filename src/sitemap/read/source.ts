import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { fileError, SitewalkError } from '../../errors.js';
import { fileSegmentsOf } from '../file-names.js';
import { isWebUrl } from '../loc.js';

/** Fetches a URL's body, which may still be a .gz file. It throws a SitewalkError when it cannot. */
export type Download = (url: string) => Promise<Uint8Array>;

/** The file could be opened, but its content is broken or beyond the size that was allowed. */
export class ContentError extends SitewalkError {
  readonly kind: 'gzip' | 'too-large';
  /** The message without the file's name. */
  readonly problem: string;

  constructor(kind: ContentError['kind'], location: string, problem: string) {
    super('input', `${location}: ${problem}.`);
    this.kind = kind;
    this.problem = problem;
  }
}

const CHUNK_BYTES = 1 << 16;
const SAMPLE_LENGTH = 1 << 16;
const GZIP_MAGIC = 0x1f;
/** How far into a file its first visible character is looked for. */
const MAX_LEADING_SPACE = 1 << 16;

/** The bytes of a file or URL, uncompressed if they are gzip, whatever the name says. */
export async function* readBytes(
  location: string,
  limit: number | (() => number),
  download?: Download,
): AsyncGenerator<Uint8Array> {
  let bytes = 0;
  try {
    const stored = isWebUrl(location) ? downloadChunks(location, download) : createReadStream(location);
    const { head, all } = await peek<Uint8Array>(stored, () => true);
    const isGzip = head[0]?.[0] === GZIP_MAGIC;
    for await (const chunk of isGzip ? pipeline(all, createGunzip({ chunkSize: CHUNK_BYTES }), () => {}) : all) {
      bytes += chunk.length;
      const maxBytes = typeof limit === 'number' ? limit : limit();
      if (bytes > maxBytes) {
        throw new ContentError('too-large', location, `The content is over ${maxBytes / 2 ** 20} MiB; split it`);
      }
      yield chunk;
    }
  } catch (error) {
    const { code, message, syscall } = error as NodeJS.ErrnoException;
    if (String(code).startsWith('Z_')) {
      throw new ContentError('gzip', location, `The gzip data is damaged (${message}); compress the file again`);
    }
    throw syscall && !isWebUrl(location) ? fileError('read', location, error) : error;
  }
}

async function* downloadChunks(url: string, download: Download | undefined): AsyncGenerator<Uint8Array> {
  if (!download) throw new SitewalkError('input', `Cannot read ${url}: it is not here as a file; download it first.`);
  const body = await download(url);
  for (let start = 0; start < body.length; start += CHUNK_BYTES) yield body.subarray(start, start + CHUNK_BYTES);
}

/** Reads ahead until `isEnough` says so. `all` then gives every chunk, those in `head` included. */
export async function peek<T>(chunks: AsyncIterable<T>, isEnough: (chunk: T) => boolean) {
  const iterator = chunks[Symbol.asyncIterator]();
  const head: T[] = [];
  for (let next = await iterator.next(); !next.done; next = await iterator.next()) {
    head.push(next.value);
    if (isEnough(next.value)) break;
  }
  async function* replay(): AsyncGenerator<T> {
    try {
      yield* head;
      yield* { [Symbol.asyncIterator]: () => iterator };
    } finally {
      await iterator.return?.();
    }
  }
  return { head, all: replay() };
}

/** The start of a text, by which to tell its format, and then the whole of it. */
export async function sampleOf(text: AsyncIterable<string>): Promise<{ sample: string; all: AsyncIterable<string> }> {
  let sample = '';
  const { all } = await peek(text, (chunk) => {
    sample += chunk;
    return sample.length > SAMPLE_LENGTH;
  });
  return { sample: sample.slice(0, 2 * SAMPLE_LENGTH), all };
}

/** Tells XML from other text by its first visible character. */
export async function detectXml(text: AsyncIterable<string>): Promise<{ isXml: boolean; text: AsyncIterable<string> }> {
  let length = 0;
  const { head, all } = await peek(text, (chunk) => {
    length += chunk.length;
    return /\S/.test(chunk) || length > MAX_LEADING_SPACE;
  });
  return { isXml: head.join('').trimStart().startsWith('<'), text: all };
}

/** The lines of a text, blank ones included, in batches. */
export async function* readLines(text: AsyncIterable<string>): AsyncGenerator<string[]> {
  let unfinished = '';
  let endedInReturn = false;
  for await (const chunk of text) {
    if (chunk === '') continue;
    const lines = (endedInReturn && chunk.startsWith('\n') ? chunk.slice(1) : chunk).split(/\r\n|\n|\r/);
    endedInReturn = chunk.endsWith('\r');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? '';
    if (lines.length > 0) yield lines;
  }
  if (unfinished !== '') yield [unfinished];
}

/** Finds the sitemaps of one index on disk, so that a local index can be read without the network. */
export class ChildLocator {
  readonly #index: string;
  /** Each file is used once, so that /a/sitemap.xml and /b/sitemap.xml do not both match it. */
  readonly #taken: Set<string>;

  constructor(index: string) {
    this.#index = index;
    this.#taken = new Set([resolve(index)]);
  }

  /** Returns the file below the index's folder that matches the end of the URL's path, or else the URL itself. */
  async locate(url: string): Promise<string> {
    const segments = isWebUrl(this.#index) ? [] : fileSegmentsOf(url);
    for (let start = 0; start < segments.length; start++) {
      const path = join(dirname(this.#index), ...segments.slice(start));
      if (this.#taken.has(resolve(path)) || !(await stat(path).catch(() => undefined))?.isFile()) continue;
      this.#taken.add(resolve(path));
      return path;
    }
    return url;
  }
}
