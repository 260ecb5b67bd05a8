import { extname } from 'node:path';
import type { Summary, UrlRecord } from '../analyse/record.js';
import { SitewalkError } from '../errors.js';
import { checkWritable, replaceFile } from '../sitemap/files.js';
import { csvLines } from './csv.js';
import { htmlParts } from './html.js';
import { batched, jsonLines } from './lines.js';

export interface Audit {
  summary: Summary;
  records(): Iterable<UrlRecord>;
}

type Format = (audit: Audit) => Iterable<string> | AsyncIterable<string>;

const FORMATS = new Map<string, Format>([
  ['.html', (audit) => htmlParts(audit.summary, audit.records())],
  ['.csv', (audit) => batched(csvLines(audit.records()))],
  ['.jsonl', (audit) => batched(jsonLines(audit.records()))],
]);

function formatOf(path: string): Format {
  const format = FORMATS.get(extname(path).toLowerCase());
  if (format) return format;
  const endings = [...FORMATS.keys()].join(', ');
  throw new SitewalkError('usage', `Cannot tell the format of the report ${path}; end its name in one of ${endings}.`);
}

/** Fails where `writeReport` would, so that a wrong path does not cost a whole crawl. */
export async function checkReport(path: string): Promise<void> {
  formatOf(path);
  await checkWritable(path);
}

/** Streams the records, in one pass, to the format that the path's extension names. */
export async function writeReport(path: string, audit: Audit): Promise<void> {
  await replaceFile(path, formatOf(path)(audit));
}
