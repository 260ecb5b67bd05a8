import { SitewalkError } from '../../errors.js';
import { counted } from '../../words.js';
import type { SitemapEntry } from '../entry.js';
import { MAX_FILE_BYTES, MAX_FILE_ENTRIES } from '../protocol.js';
import { type Approve, Publication, type WrittenFile } from './commit.js';
import { type Entries, Intake } from './entry-checks.js';
import { stageHtml } from './html/stage.js';
import { planOutput, type WriteOptions, type WritePlan } from './options.js';
import type { Part } from './part.js';
import { indexLastmod, leftOverText, type PreviousParts, readPreviousParts, removeUnused } from './previous.js';
import { EntryProblem, lastmodOf, renderLocation, xmlFrame } from './serialise.js';
import { Splitter } from './splitter.js';

export type { WriteOptions, WrittenFile };

export interface WriteResult {
  /** How many entries were written. */
  urls: number;
  /** The address for the `Sitemap:` line. Null for stdout, for HTML, and for text in several files, which each need a line. */
  url: string | null;
  /** The main file first, where there is one. */
  files: WrittenFile[];
  /** The paths of the previous sitemap's parts that were deleted. */
  removed: string[];
  warnings: string[];
}

/** A sitemap that an index lists. */
export type IndexEntry = Pick<SitemapEntry, 'url' | 'lastmod'>;
export type IndexOptions = Pick<WriteOptions, 'output' | 'baseUrl' | 'signal'>;

type Work = { plan: WritePlan; intake: Intake; publication: Publication };
type StagedPart = { part: Part; name: string; file: WrittenFile };

/** Throws what `writeSitemap` would throw for these options, so that no crawl is spent on them. */
export async function checkOutput(options: WriteOptions): Promise<void> {
  await planOutput(options);
}

/**
 * Writes the entries in the order given, as one file or as parts under an index.
 * When an entry is invalid, the files that were there stay as they were.
 * @example await writeSitemap([{ url: 'https://example.com/', lastmod: '2024-05-01' }], { output: 'map.xml' });
 */
export function writeSitemap(entries: Entries<SitemapEntry>, options: WriteOptions = {}): Promise<WriteResult> {
  return writeApproved(entries, options);
}

/** The same, but `approve` can stop it by rejecting. It is not asked when the files are already as they should be. */
export async function writeApproved(
  entries: Entries<SitemapEntry>,
  options: WriteOptions,
  approve?: Approve,
): Promise<WriteResult> {
  const plan = await planOutput(options);
  const intake = new Intake(plan);
  const publication = new Publication(plan, approve);
  try {
    const previous = await readPreviousParts(plan);
    const work = { plan, intake, publication };
    const files = await (plan.names.isHtml ? stageHtml(entries, work) : stageSitemap(entries, work, previous));
    await publication.commit();
    const result = { ...resultOf(files, intake, plan), ...(await removeUnused(previous, files, plan.names)) };
    const leftOver = plan.names.isText && !plan.isStream ? await leftOverText(files, plan) : [];
    return { ...result, warnings: [...intake.warnings(), ...result.warnings, ...leftOver] };
  } finally {
    await publication.discard();
  }
}

/**
 * Writes an index over sitemaps that already exist, such as those of several sites in one host's subfolders.
 * They must not be indexes themselves. No other file is touched.
 */
export async function writeSitemapIndex(
  sitemaps: Entries<IndexEntry>,
  options: IndexOptions = {},
): Promise<WriteResult> {
  const plan = await planOutput(options);
  if (plan.names.isText || plan.names.isHtml)
    throw new SitewalkError('usage', `An index cannot be text or HTML; name an .xml file, not ${plan.output}.`);
  const intake = new Intake(plan);
  const lines: string[] = [];
  await intake.run(sitemaps, ({ lastmod }, url) => {
    if (url === intake.base + encodeURIComponent(plan.names.name)) {
      throw new EntryProblem('it is the address of the index itself; give the index another name');
    }
    if (intake.count > MAX_FILE_ENTRIES) {
      throw new EntryProblem(`an index holds ${counted(MAX_FILE_ENTRIES, 'sitemap')}; write several indexes`);
    }
    lines.push(renderIndexEntry(url, lastmodOf(lastmod)));
  });
  const publication = new Publication(plan);
  try {
    const file = await publication.stage(plan.names.name, renderIndex(lines), { base: intake.base, urls: 0 });
    await publication.commit();
    return resultOf([file], intake, plan);
  } finally {
    await publication.discard();
  }
}

/** Stages a sitemap for engines, and returns its files, the main one first. */
async function stageSitemap(
  entries: Entries<SitemapEntry>,
  work: Work,
  previous: PreviousParts,
): Promise<WrittenFile[]> {
  const { plan, intake, publication } = work;
  const parts = await stageParts(entries, work);
  const files = parts.map(({ file }) => file);
  if (files[0].path === plan.output || plan.names.isText) return files;
  const entryOf = ({ part, name, file }: StagedPart): string =>
    renderIndexEntry(file.url, indexLastmod({ name, newest: part.newestLastmod, changed: file.changed }, previous));
  const index = renderIndex(parts.map(entryOf));
  return [await publication.stage(plan.names.name, index, { base: intake.base, urls: 0 }), ...files];
}

/** Stages every file that lists pages, and returns them in the index's order. */
async function stageParts(entries: Entries<SitemapEntry>, { plan, intake, publication }: Work): Promise<StagedPart[]> {
  const staged: StagedPart[] = [];
  let underWay: Promise<unknown> = Promise.resolve();
  // One part is compressed and written while the next is gathered.
  const stage = async (part: Part) => {
    await underWay;
    const isAlone = splitter.parts === 1 && !plan.splitBy;
    const name = isAlone ? plan.names.name : plan.names.partName(part.group, part.number);
    const content = await splitter.contentOf(part);
    underWay = publication
      .stage(name, content, { base: intake.base, urls: part.urls })
      .then((file) => staged.push({ part, name, file }));
    // A failure surfaces at the next `await underWay`.
    underWay.catch(() => {});
  };
  const splitter = new Splitter(plan, stage);
  try {
    await intake.run(entries, (entry, url) => splitter.add(entry, url, intake.base));
    for (const part of splitter.unfinished()) await stage(part);
    await underWay;
  } finally {
    await Promise.allSettled([underWay]);
    await splitter.close();
  }
  return staged.sort(({ part: a }, { part: b }) =>
    a.group === b.group ? a.number - b.number : a.group < b.group ? -1 : 1,
  );
}

const renderIndexEntry = (url: string, lastmod?: string) => `<sitemap>${renderLocation(url, lastmod)}</sitemap>\n`;

function renderIndex(lines: string[]): Buffer {
  const [start, end] = xmlFrame('sitemapindex', 0, {});
  const content = Buffer.from(start + lines.join('') + end);
  if (content.length <= MAX_FILE_BYTES) return content;
  throw new SitewalkError(
    'output',
    `The index would be over ${counted(MAX_FILE_BYTES, 'byte')}; list fewer files in it.`,
  );
}

function resultOf(files: WrittenFile[], intake: Intake, plan: WritePlan): WriteResult {
  const url = files[0].path === plan.output && !plan.isStream && !plan.names.isHtml ? files[0].url : null;
  return { urls: intake.count, url, files, removed: [], warnings: intake.warnings() };
}
