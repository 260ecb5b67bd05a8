import { join } from 'node:path';
import { crawl, type Summary } from '../../src/index.js';
import { folder } from '../support/run.js';

export const scratchFile = (name: string): string => join(folder(), name);

/** Each finding's count, by its code. */
export const counts = ({ findings }: Summary): Record<string, number> =>
  Object.fromEntries(findings.map(({ code, count }) => [code, count]));

export const findingOf = ({ findings }: Summary, code: string) => findings.find((finding) => finding.code === code);

export const jsonLines = (text: string) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

/** Crawls and writes the sitemap, so that the run counts as finished. */
export async function publish(url: string, options: object): Promise<void> {
  const site = await crawl(url, { output: scratchFile('sitemap.xml'), ...options });
  await site.write().finally(() => site.close());
}
