import { appendFile, mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { explained } from '../files.js';
import type { ExtensionSet } from './serialise.js';

/** Text is packed into bytes while it is still young, which spares the garbage collector. */
const PACK_LENGTH = 1 << 15;

/** The entries of one file, gathered until it is full: only then is it known which namespaces it declares. */
export class Part {
  readonly group: string;
  readonly number: number;
  urls = 0;
  /** Of the entries alone. */
  bytes = 0;
  /** How many of those are in memory. */
  heldBytes = 0;
  extensions: ExtensionSet = 0;
  newestLastmod: string | undefined;
  #newestTime = Number.NEGATIVE_INFINITY;
  #text = '';
  #packed: Buffer[] = [];
  #spillPath: string | undefined;

  constructor(group: string, number: number) {
    this.group = group;
    this.number = number;
  }

  add(text: string, bytes: number, lastmod: string | undefined): void {
    this.urls++;
    this.bytes += bytes;
    this.heldBytes += bytes;
    this.#text += text;
    if (this.#text.length > PACK_LENGTH) this.#pack();
    if (lastmod === undefined || lastmod === this.newestLastmod) return;
    const time = Date.parse(lastmod);
    if (time <= this.#newestTime) return;
    this.#newestTime = time;
    this.newestLastmod = lastmod;
  }

  /** Moves what is in memory to the scratch folder. No file stays open, however many parts there are. */
  async spill(scratch: ScratchFolder): Promise<void> {
    if (this.heldBytes === 0) return;
    this.#spillPath ??= await scratch.newPath();
    const path = this.#spillPath;
    await explained(path, () => appendFile(path, Buffer.concat(this.#takeHeld())));
  }

  /** The whole file. It can be taken once. */
  async takeContent([start, end]: [string, string]): Promise<Buffer> {
    const held = this.#takeHeld();
    const spilled = this.#spillPath === undefined ? [] : [await readFile(this.#spillPath)];
    return Buffer.concat([Buffer.from(start), ...spilled, ...held, Buffer.from(end)]);
  }

  #pack(): void {
    this.#packed.push(Buffer.from(this.#text));
    this.#text = '';
  }

  #takeHeld(): Buffer[] {
    this.#pack();
    this.heldBytes = 0;
    return this.#packed.splice(0);
  }
}

/** A temporary folder that exists only once a path in it was asked for. */
export class ScratchFolder {
  #folder: string | undefined;
  #files = 0;

  async newPath(): Promise<string> {
    this.#folder ??= await explained(tmpdir(), () => mkdtemp(join(tmpdir(), 'sitewalk-parts-')));
    return join(this.#folder, String(this.#files++));
  }

  async remove(): Promise<void> {
    if (this.#folder !== undefined) await rm(this.#folder, { recursive: true, force: true });
  }
}
