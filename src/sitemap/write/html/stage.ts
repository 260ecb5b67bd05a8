import { SitewalkError } from '../../../errors.js';
import { counted } from '../../../words.js';
import type { SitemapEntry } from '../../entry.js';
import { quoted } from '../../protocol.js';
import type { Publication, WrittenFile } from '../commit.js';
import type { Entries, Intake } from '../entry-checks.js';
import type { WritePlan } from '../options.js';
import { EntryProblem } from '../serialise.js';
import { indexPage, listPage } from './markup.js';
import { outline, type Section } from './outline.js';

/** A longer page is slow to load, and of little use to a reader. */
const MAX_LINKS = 2000;

const linksIn = (sections: Section[]): number => sections.reduce((sum, { links }) => sum + links.length, 0);

/** Fills pages in order. Only a section that is too long for any page is divided. */
function paginate(sections: Section[], room: number, { splitBy }: WritePlan): Section[][] {
  const pieces = sections.flatMap(({ heading, links }) => {
    const count = Math.ceil(links.length / room);
    return Array.from({ length: count }, (_, index) => ({
      heading: count > 1 ? `${heading}, ${index + 1} of ${count}` : heading,
      links: links.slice(index * room, (index + 1) * room),
    }));
  });
  const pages: Section[][] = [];
  for (const piece of pieces) {
    const last = pages.at(-1);
    if (last && !splitBy && linksIn(last) + piece.links.length <= room) last.push(piece);
    else pages.push([piece]);
  }
  return pages;
}

/** Stages a site map for people, and returns its files, the main one first. */
export async function stageHtml(
  entries: Entries<SitemapEntry>,
  { plan, intake, publication }: { plan: WritePlan; intake: Intake; publication: Publication },
): Promise<WrittenFile[]> {
  const listed: { url: string; title?: string }[] = [];
  await intake.run(entries, ({ title }, url) => {
    if (title !== undefined && typeof title !== 'string')
      throw new EntryProblem(`its title is ${quoted(title)}; use text`);
    listed.push({ url, title });
  });
  const { names, maxEntries, maxBytes } = plan;
  const stage = (name: string, html: string, urls: number): Promise<WrittenFile> => {
    const content = Buffer.from(html);
    if (content.length <= maxBytes) return publication.stage(name, content, { base: intake.base, urls });
    throw new SitewalkError('output', `${name} would be over ${counted(maxBytes, 'byte')}; put fewer URLs in a file.`);
  };
  const title = `Site map of ${new URL(intake.base).host}`;
  const pages = paginate(outline(listed), Math.min(maxEntries, MAX_LINKS), plan);
  if (pages.length === 1) return [await stage(names.name, listPage(title, pages[0]), listed.length)];

  const parts = pages.map((sections, index) => ({ name: names.partName('', index + 1), sections }));
  const files: WrittenFile[] = [];
  for (const [index, { name, sections }] of parts.entries()) {
    const html = listPage(`${title}, page ${index + 1} of ${parts.length}`, sections, names.name);
    files.push(await stage(name, html, linksIn(sections)));
  }
  return [await stage(names.name, indexPage(title, parts), 0), ...files];
}
