import { SitewalkError } from '../errors.js';
import { Baseline, type ReportedRecord } from '../findings/failures.js';
import { readLines } from '../sitemap/read/source.js';
import { readText } from '../sitemap/read/text.js';
import { grouped } from '../words.js';

function parseRecord(line: string): ReportedRecord | undefined {
  try {
    const record = JSON.parse(line);
    const hasLists = ['findings', 'faultyLinks', 'linkedFrom', 'knownFrom'].every((name) =>
      Array.isArray(record[name] ?? []),
    );
    const isRecord = typeof record.url === 'string' && typeof record.verdict === 'string' && !('href' in record);
    return isRecord && hasLists ? record : undefined;
  } catch {
    // The caller names the line.
    return undefined;
  }
}

/** Reads a JSON Lines report. The site's own URLs come first in it, so the first record gives the origin. */
export async function readBaseline(path: string): Promise<Baseline> {
  const baseline = new Baseline();
  let origin: string | undefined;
  let number = 0;
  for await (const lines of readLines(readText(path, () => Number.POSITIVE_INFINITY))) {
    for (const line of lines) {
      number++;
      if (line.trim() === '') continue;
      const record = parseRecord(line);
      if (!record) {
        const problem = `line ${grouped(number)} is not the record of a URL; name a file that --report FILE.jsonl wrote`;
        throw new SitewalkError('input', `Cannot use ${path} as a baseline: ${problem}.`);
      }
      origin ??= URL.parse(record.url)?.origin ?? '';
      baseline.add(record, origin);
    }
  }
  return baseline;
}
