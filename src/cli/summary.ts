import type { FaultyLink, Finding, Summary } from '../analyse/record.js';
import type { SiteWriteResult } from '../api/site.js';
import { OutputName } from '../sitemap/file-names.js';
import { counted, grouped } from '../words.js';

const MAX_FILES_SHOWN = 5;
const MAX_GROUPS_SHOWN = 3;
const INCONCLUSIVE = ' (inconclusive, as the crawl was cut short)';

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

/** Where on which page a link stands. */
export function describeLink({ page, kind, href, text }: FaultyLink): string {
  return href === null ? page : `${page} (${kind}${text ? ` "${text}"` : ''}, written ${href})`;
}

function describeFinding({ severity, code, message, example, link, causes, advice }: Finding): string[] {
  const notes = [
    ...causes.map((cause) => (cause.page ? `${cause.message}: ${cause.page}` : cause.message)),
    example && `Example: ${example}${link ? `, linked from ${describeLink(link)}` : ''}`,
    advice,
  ];
  return [`${severity} ${code}: ${message}`, ...notes.flatMap((note) => (note ? `  ${note}` : []))];
}

/** What the crawl found. A cause that `refusal` tells is not told twice. */
export function describeCrawl(summary: Summary, refusal = ''): string[] {
  const { site, verdicts, orphans, changes, findings, requests, bytes, seconds } = summary;
  const work =
    summary.folder === null ? `${counted(requests, 'request')}, ${sizeOf(bytes)}` : `read from ${summary.folder}`;
  const cost = seconds ? `${work}, ${timeOf(seconds)}` : `as crawled at ${summary.crawledAt}`;
  const others = Object.entries(verdicts)
    .filter(([verdict, count]) => count > 0 && verdict !== 'listed')
    .sort(([, a], [, b]) => b - a);
  const lines = [`Listed ${counted(verdicts.listed, 'URL')} of ${site} (${cost})`];
  if (others.length)
    lines.push(`Left out: ${others.map(([verdict, count]) => `${grouped(count)} ${verdict}`).join(', ')}`);
  lines.push(...describeLearnt(summary));
  if (orphans) {
    const mayBeReached = summary.unfollowed.length > 0 ? ' (possibly reachable by what was not followed)' : '';
    const doubt = orphans.conclusive ? mayBeReached : INCONCLUSIVE;
    lines.push(`Orphans: ${grouped(orphans.live)} live, ${grouped(orphans.dead)} dead${doubt}`);
  }
  if (changes) {
    const { added, removed, changed, broken } = changes;
    lines.push(
      `Since the last run: ${grouped(added)} added, ${grouped(removed)} removed, ${grouped(changed)} changed, ${grouped(broken)} newly broken${summary.cutShort ? INCONCLUSIVE : ''}`,
    );
  }
  const untold = findings.filter(({ message }) => !refusal.includes(message));
  return untold.length > 0 ? [...lines, '', ...untold.flatMap(describeFinding), ''] : lines;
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
