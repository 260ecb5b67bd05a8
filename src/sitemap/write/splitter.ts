import { SitewalkError } from '../../errors.js';
import { counted, grouped } from '../../words.js';
import type { SitemapEntry } from '../entry.js';
import { sectionNameOf } from '../file-names.js';
import { MAX_FILE_ENTRIES } from '../protocol.js';
import { STDOUT, type WritePlan } from './options.js';
import { Part, ScratchFolder } from './part.js';
import {
  EntryProblem,
  type ExtensionSet,
  extensionsOf,
  lastmodOf,
  renderExtensions,
  renderHints,
  renderLocation,
  xmlFrame,
} from './serialise.js';

/** With many sections or years filling at once, more than this goes to disk. */
const MAX_HELD_BYTES = 1 << 25;

/** Deals entries into parts, and hands each part on when it is full. */
export class Splitter {
  /** How many parts were begun. */
  parts = 0;
  readonly #plan: WritePlan;
  readonly #onFull: (part: Part) => Promise<void>;
  readonly #open = new Map<string, Part>();
  readonly #scratch = new ScratchFolder();
  readonly #frameBytes: number[] = [];
  #heldBytes = 0;

  constructor(plan: WritePlan, onFull: (part: Part) => Promise<void>) {
    this.#plan = plan;
    this.#onFull = onFull;
  }

  /** Returns a promise only when the next entry has to wait for the disk. */
  add(entry: SitemapEntry, url: string, base: string): Promise<void> | undefined {
    const { names, namespaces, splitBy, maxEntries, maxBytes } = this.#plan;
    const lastmod = lastmodOf(entry.lastmod);
    const hints = renderHints(entry);
    const extensionXml = renderExtensions(entry, namespaces);
    const extensions = extensionsOf(entry);
    const text = names.isText ? `${url}\n` : `<url>${renderLocation(url, lastmod)}${hints}${extensionXml}</url>\n`;
    // Only extensions can hold anything but ASCII.
    const bytes = extensionXml ? Buffer.byteLength(text) : text.length;
    if (bytes > this.#room(extensions)) {
      throw new EntryProblem(`it does not fit in a file of ${counted(maxBytes, 'byte')}; raise that limit`);
    }

    const group = splitBy === 'section' ? sectionNameOf(url, base) : splitBy && lastmod ? lastmod.slice(0, 4) : '';
    const current = this.#open.get(group) ?? this.#begin(group, 1);
    const fits = current.urls < maxEntries && current.bytes + bytes <= this.#room(current.extensions | extensions);
    const part = fits ? current : this.#begin(group, current.number + 1);
    part.add(text, bytes, lastmod);
    part.extensions |= extensions;
    this.#heldBytes += bytes;
    if (fits) return this.#heldBytes > MAX_HELD_BYTES ? this.#spill() : undefined;
    this.#heldBytes -= current.heldBytes;
    return this.#onFull(current);
  }

  /** The last part of each group, which `onFull` has not seen. */
  unfinished(): Part[] {
    return [...this.#open.values()];
  }

  contentOf(part: Part): Promise<Buffer> {
    return part.takeContent(this.#frame(part.extensions));
  }

  close(): Promise<void> {
    return this.#scratch.remove();
  }

  #begin(group: string, number: number): Part {
    const { isStream, output, maxEntries, maxBytes } = this.#plan;
    if (++this.parts > 1 && isStream) {
      const limits = `${counted(maxEntries, 'URL')} or ${counted(maxBytes, 'byte')}`;
      const stream = output === STDOUT ? 'stdout' : output;
      throw new SitewalkError(
        'output',
        `The sitemap is over ${limits}, and ${stream} takes one file; name a file as the output.`,
      );
    }
    if (this.parts > MAX_FILE_ENTRIES) {
      throw new SitewalkError(
        'output',
        `The sitemap needs over ${grouped(MAX_FILE_ENTRIES)} files; split it less finely.`,
      );
    }
    const part = new Part(group, number);
    this.#open.set(group, part);
    return part;
  }

  #frame(extensions: ExtensionSet): [string, string] {
    return this.#plan.names.isText ? ['', ''] : xmlFrame('urlset', extensions, this.#plan.namespaces);
  }

  /** The bytes that a file with these extensions has for its entries. */
  #room(extensions: ExtensionSet): number {
    this.#frameBytes[extensions] ??= Buffer.byteLength(this.#frame(extensions).join(''));
    return this.#plan.maxBytes - this.#frameBytes[extensions];
  }

  async #spill(): Promise<void> {
    for (const part of this.#open.values()) await part.spill(this.#scratch);
    this.#heldBytes = 0;
  }
}
