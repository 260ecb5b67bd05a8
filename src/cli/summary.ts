import { describeDiagnosis } from '../analyse/diagnose.js';
import type { Summary } from '../analyse/record.js';
import type { SiteWriteResult } from '../api/site.js';
import { OutputName } from '../sitemap/file-names.js';
import { counted, grouped } from '../words.js';

const MAX_FILES_SHOWN = 5;
const MAX_GROUPS_SHOWN = 3;

function sizeOf(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  return bytes < 1e6 ? `${(bytes / 1000).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

function timeOf(seconds: number): string {
  if (seconds < 120) return `${seconds.toFixed(1)} s`;
  return seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

/** The largest groups of URLs that were left out by what the crawl learnt. */
function describeLearnt({ traps, copies, tokens }: Summary): string[] {
  const largest = <Group extends { pattern: string; urls: number }>(
    label: string,
    groups: Group[],
    why: (group: Group) => string,
  ): string[] => {
    const lines = groups
      .slice(0, MAX_GROUPS_SHOWN)
      .map((group) => `${label}: ${group.pattern} (${counted(group.urls, 'URL')}): ${why(group)}`);
    const rest = groups.slice(MAX_GROUPS_SHOWN);
    const urls = rest.reduce((sum, group) => sum + group.urls, 0);
    return rest.length
      ? [...lines, `${label}: ${counted(rest.length, 'smaller group')} (${counted(urls, 'URL')})`]
      : lines;
  };
  return [
    ...largest('Trap cut', traps, ({ evidence }) => evidence),
    ...largest(
      'Copies',
      copies.filter(({ urls }) => urls > 1),
      ({ example, original }) => `${example} repeats ${original}`,
    ),
    ...(tokens.length ? [`Dropped from URLs, as each visitor gets another value: ${tokens.join(', ')}`] : []),
  ];
}

/** What only scripts lead to, and what could not be followed. */
function describeCoverage({ scriptOnly, unfollowed }: Summary): string[] {
  const hidden = `Behind scripts or forms: ${counted(scriptOnly, 'page')}, which search engines may not find`;
  return [
    ...(scriptOnly ? [hidden] : []),
    ...unfollowed.map(
      ({ count, what, example, remedy }) => `Not followed: ${grouped(count)} ${what}, as on ${example} (${remedy})`,
    ),
  ];
}

/** What the crawl found. A cause that `refusal` tells is not told twice. */
export function describeCrawl(summary: Summary, refusal = ''): string[] {
  const { site, verdicts, flagged, orphans, changes, diagnoses, requests, bytes, seconds } = summary;
  const work =
    summary.folder === null ? `${counted(requests, 'request')}, ${sizeOf(bytes)}` : `read from ${summary.folder}`;
  const cost = seconds ? `${work}, ${timeOf(seconds)}` : `as crawled at ${summary.crawledAt}`;
  const others = Object.entries(verdicts)
    .filter(([verdict, count]) => count > 0 && verdict !== 'listed')
    .sort(([, a], [, b]) => b - a);
  const lines = [`Listed ${counted(verdicts.listed, 'URL')} of ${site} (${cost})`];
  if (others.length)
    lines.push(`Left out: ${others.map(([verdict, count]) => `${grouped(count)} ${verdict}`).join(', ')}`);
  if (flagged) lines.push(`Flagged: ${counted(flagged, 'URL')} with a warning, which a report shows`);
  lines.push(...describeLearnt(summary), ...describeCoverage(summary));
  if (orphans) {
    const mayBeReached = summary.unfollowed.length > 0 ? ' (possibly reachable by what was not followed)' : '';
    const doubt = orphans.conclusive ? mayBeReached : ' (inconclusive, as the crawl was cut short)';
    lines.push(`Orphans: ${grouped(orphans.live)} live, ${grouped(orphans.dead)} dead${doubt}`);
  }
  if (changes) {
    const { added, removed, changed, broken } = changes;
    lines.push(
      `Since the last run: ${grouped(added)} added, ${grouped(removed)} removed, ${grouped(changed)} changed, ${grouped(broken)} newly broken`,
    );
  }
  for (const diagnosis of diagnoses)
    if (!refusal.includes(diagnosis.cause)) lines.push('', ...describeDiagnosis(diagnosis));
  return lines.at(-1)?.startsWith('  ') ? [...lines, ''] : lines;
}

/** What was written, and how to announce it. */
export function describeFiles(
  { files, removed, warnings, url, robots }: SiteWriteResult,
  robotsFile: string | undefined,
): string[] {
  const onDisk = files.filter(({ path }) => path !== '-');
  const lines = onDisk.slice(0, MAX_FILES_SHOWN).map(({ path, urls, bytes, changed }) => {
    const content = urls ? counted(urls, 'URL') : `index of ${counted(files.length - 1, 'file')}`;
    return changed ? `Wrote ${path} (${content}, ${sizeOf(bytes)})` : `Kept ${path}, which is unchanged (${content})`;
  });
  if (onDisk.length > MAX_FILES_SHOWN) lines.push(`… and ${counted(onDisk.length - MAX_FILES_SHOWN, 'more file')}`);
  if (removed.length) lines.push(`Removed ${counted(removed.length, 'part')} of the previous sitemap`);
  lines.push(...warnings);
  if (robots) return [...lines, `${robotsFile} ${robots === 'unchanged' ? 'already has' : 'now has'} Sitemap: ${url}`];
  const announced = url
    ? [url]
    : onDisk.length > 1 && new OutputName(onDisk[0].path).isText
      ? onDisk.map((file) => file.url)
      : [];
  return announced.length ? [...lines, 'For robots.txt:', ...announced.map((one) => `Sitemap: ${one}`)] : lines;
}
