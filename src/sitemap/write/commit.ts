import { readFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';
import { explained, print, replaceFile, type StagedFile, stageFile } from '../files.js';
import { MAX_FILE_BYTES } from '../protocol.js';
import { stopIfAborted } from './entry-checks.js';
import { STDOUT, type WritePlan } from './options.js';

export interface WrittenFile {
  path: string;
  /** Where it will be served. */
  url: string;
  /** The pages that it lists itself: none for an index. */
  urls: number;
  /** Its size on disk. */
  bytes: number;
  /** False when the file already held this content, and was left alone. */
  changed: boolean;
}

/** Asked once, before anything is written. */
export type Approve = () => Promise<void>;

/** RFC 1952: the byte that names the operating system, and its value for Unix. */
const GZIP_SYSTEM_OFFSET = 9;
const GZIP_UNIX = 3;
/** Large enough for a usual part to be compressed in one go, beside the main thread. */
const ZLIB_CHUNK_BYTES = 1 << 21;

/** The files of one sitemap, which take the old ones' places together or not at all. */
export class Publication {
  readonly #plan: WritePlan;
  readonly #staged: StagedFile[] = [];
  #approve: Approve | undefined;

  constructor(plan: WritePlan, approve?: Approve) {
    this.#plan = plan;
    this.#approve = approve;
  }

  /** Prepares a file in the output's folder. To a stream, which takes one file only, it is sent at once. */
  async stage(name: string, content: Uint8Array, about: { base: string; urls: number }): Promise<WrittenFile> {
    const { names, output, isStream, signal } = this.#plan;
    stopIfAborted(signal);
    const path = name === names.name ? output : names.pathOf(name);
    const file = { path, url: about.base + encodeURIComponent(name), urls: about.urls };
    // Compared uncompressed, so that a new zlib does not make every file look changed.
    const existing = isStream ? undefined : await readExisting(path, names.isGzip);
    const isUnchanged = existing?.content.equals(content);
    // Text has no index, so equal files do not show that none was left out.
    if (!isUnchanged || names.isText) await this.#getApproval();
    if (existing && isUnchanged) return { ...file, bytes: existing.bytes, changed: false };
    const stored = names.isGzip ? await compress(content) : content;
    if (!isStream) this.#staged.push(await stageFile(path, [stored]));
    else if (output === STDOUT) await explained('to stdout', () => print(process.stdout, stored));
    else await replaceFile(output, [stored]);
    return { ...file, bytes: stored.length, changed: true };
  }

  /** Swaps the files in, in the order in which they were staged. */
  async commit(): Promise<void> {
    stopIfAborted(this.#plan.signal);
    for (const file of this.#staged) await file.commit();
    this.#staged.length = 0;
  }

  async discard(): Promise<void> {
    for (const file of this.#staged.splice(0)) await file.discard();
  }

  async #getApproval(): Promise<void> {
    await this.#approve?.();
    this.#approve = undefined;
  }
}

/** @internal What a file holds now. Undefined when it is missing or damaged, since either way it has to be written. */
export async function readExisting(path: string, isGzip: boolean) {
  try {
    const stored = await readFile(path);
    const options = { maxOutputLength: MAX_FILE_BYTES, chunkSize: ZLIB_CHUNK_BYTES };
    return { bytes: stored.length, content: isGzip ? await promisify(gunzip)(stored, options) : stored };
  } catch {
    return undefined;
  }
}

async function compress(content: Uint8Array): Promise<Buffer> {
  const chunkSize = Math.min(ZLIB_CHUNK_BYTES, content.length + 64);
  const compressed = await promisify(gzip)(content, { chunkSize });
  compressed[GZIP_SYSTEM_OFFSET] = GZIP_UNIX;
  return compressed;
}
