import { readdir, rm } from 'node:fs/promises';
import { fileError } from '../../errors.js';
import { counted } from '../../words.js';
import { fileSegmentsOf, type OutputName } from '../file-names.js';
import { isPortableDate } from '../protocol.js';
import { readExisting, type WrittenFile } from './commit.js';
import { readPage } from './html/markup.js';
import type { WritePlan } from './options.js';
import { lastmodOf } from './serialise.js';

const DAY_MS = 86_400_000;

/** The parts of our own naming that the index being replaced lists: their lastmods, by file name. */
export type PreviousParts = Map<string, string | undefined>;

export async function readPreviousParts({ output, names, isStream }: WritePlan): Promise<PreviousParts> {
  const parts: PreviousParts = new Map();
  const existing = isStream || names.isText ? undefined : await readExisting(output, names.isGzip);
  if (existing && names.isHtml) {
    const listed = readPage(existing.content.toString()).parts.filter((name) => names.isPartName(name));
    return new Map(listed.map((name) => [name, undefined]));
  }
  // Most runs replace a plain sitemap, and need not load the XML parser.
  if (!existing?.content.subarray(0, 4096).includes('<sitemapindex')) return parts;
  const { readXmlEntries } = await import('../read/xml-entries.js');
  for await (const entries of readXmlEntries([existing.content.toString()], () => {})) {
    for (const { url, lastmod } of entries) {
      const name = fileSegmentsOf(url).at(-1) ?? '';
      if (names.isPartName(name)) parts.set(name, lastmod && isPortableDate(lastmod) ? lastmod : undefined);
    }
  }
  return parts;
}

/**
 * A part's date in the index: that of its newest page. A part can also change while that date stays, as when a
 * page is removed; it then takes the present time, or engines would not fetch it again.
 */
export function indexLastmod(part: { name: string; newest?: string; changed: boolean }, previous: PreviousParts) {
  if (!previous.has(part.name)) return part.newest;
  const before = previous.get(part.name);
  const timeBefore = before ? Date.parse(before) : Number.NEGATIVE_INFINITY;
  const newestTime = part.newest ? Date.parse(part.newest) : Number.NEGATIVE_INFINITY;
  if (newestTime > timeBefore) return part.newest;
  if (!part.changed) return before;
  const present = Math.max(Date.now(), newestTime);
  // A date far in the future was a mistake, and must not outlive the page that had it.
  const wasMistaken = timeBefore > present + DAY_MS;
  return lastmodOf(new Date(wasMistaken ? present : Math.max(present, timeBefore + 1000)));
}

/** Removes the previous parts that are no longer in use. The sitemap is already right, so a failure only warns. */
export async function removeUnused(previous: PreviousParts, files: WrittenFile[], names: OutputName) {
  const inUse = new Set(files.map((file) => file.path));
  const removed: string[] = [];
  const warnings: string[] = [];
  for (const path of [...previous.keys()].map((name) => names.pathOf(name))) {
    if (inUse.has(path)) continue;
    try {
      await rm(path);
      removed.push(path);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT') warnings.push(fileError('write', path, error).message);
    }
  }
  return { removed, warnings };
}

/** Text has no index to prove that a file is ours, so what an earlier run may have left is only pointed out. */
export async function leftOverText(files: WrittenFile[], { names, output }: WritePlan): Promise<string[]> {
  const inUse = new Set(files.map((file) => file.path));
  const leftOver = (await readdir(names.folder).catch(() => []))
    .filter((name) => name === names.name || names.isPartName(name))
    .map((name) => (name === names.name ? output : names.pathOf(name)))
    .filter((path) => !inUse.has(path))
    .sort();
  if (leftOver.length === 0) return [];
  const examples = leftOver.slice(0, 3).join(', ') + (leftOver.length > 3 ? ', …' : '');
  return [
    `The sitemap no longer includes ${counted(leftOver.length, 'file')} (${examples}); delete what is out of date.`,
  ];
}
