import { extname } from 'node:path';
import type { LinkRecord, Summary, UrlRecord } from '../analyse/record.js';
import { SitewalkError } from '../errors.js';
import { checkWritable, replaceFile } from '../sitemap/files.js';
import type { SiteNames } from '../url/key.js';
import { csvLines, csvLinkLines } from './csv.js';
import { htmlParts } from './html.js';
import { batched, jsonLines } from './lines.js';

export interface Reported {
  summary: Summary;
  records(): Iterable<UrlRecord>;
}

type Parts = Iterable<string> | AsyncIterable<string>;

const REPORT_FORMATS = new Map<string, (site: Reported, names: SiteNames) => Parts>([
  ['.html', (site, names) => htmlParts(site.summary, site.records(), names)],
  ['.csv', (site) => batched(csvLines(site.records()))],
  ['.jsonl', (site) => batched(jsonLines(site.records()))],
]);

const LINK_FORMATS = new Map<string, (links: Iterable<LinkRecord>) => Parts>([
  ['.csv', (links) => batched(csvLinkLines(links))],
  ['.jsonl', (links) => batched(jsonLines(links))],
]);

const endingOf = (path: string): string => extname(path).toLowerCase();

export function formatOf<Format>(path: string, formats: Map<string, Format>): Format {
  const format = formats.get(endingOf(path));
  if (format) return format;
  const endings = [...formats.keys()].join(', ');
  throw new SitewalkError('usage', `Cannot tell the format of the report ${path}; end its name in one of ${endings}.`);
}

/** Whether a report says what became of the sitemap. */
export const tellsOutcome = (path: string): boolean => endingOf(path) === '.html';

/** Fails where `writeReport` would, so that a wrong path does not cost a whole crawl. */
export async function checkReport(path: string): Promise<void> {
  formatOf(path, REPORT_FORMATS);
  await checkWritable(path);
}

/** The same for `writeLinks`. */
export async function checkLinks(path: string): Promise<void> {
  formatOf(path, LINK_FORMATS);
  await checkWritable(path);
}

/** Streams the records, in one pass, to the format that the path's extension names. */
export async function writeReport(path: string, site: Reported, names: SiteNames): Promise<void> {
  await replaceFile(path, formatOf(path, REPORT_FORMATS)(site, names));
}

export async function writeLinks(path: string, links: Iterable<LinkRecord>): Promise<void> {
  await replaceFile(path, formatOf(path, LINK_FORMATS)(links));
}
