import { type Explanation, why } from '../api/why.js';
import { SitewalkError } from '../errors.js';
import { withoutLogin } from '../options/settings.js';
import { counted } from '../words.js';
import type { Context } from './crawl-command.js';
import { EXIT } from './exit.js';
import type { Flags } from './flags.js';
import { describeLink } from './summary.js';

const MAX_REFERRERS_SHOWN = 20;

function describe({ record, path }: Explanation): string[] {
  const { url, verdict, detail, status, title, depth, inlinks, lastmod, lastmodSource, change, warnings } = record;
  const linkedFrom =
    record.faultyLinks.length > 0 ? [...new Set(record.faultyLinks.map(describeLink))] : record.linkedFrom;
  const facts: [label: string, value: string | number | null][] = [
    ['Verdict', `${verdict}: ${detail}`],
    ['Status', status],
    ['Title', title],
    ['Depth', depth === null ? 'no click path from the start page' : counted(depth, 'click')],
    ['Via', record.reachedBy === 'link' ? null : record.reachedBy],
    ['Inlinks', inlinks],
    ['Lastmod', lastmod && `${lastmod} (${lastmodSource})`],
    ['Change', change],
    ['Findings', record.findings.join(', ') || null],
    ['Perhaps', record.suggestion],
    ...warnings.map((warning): [string, string] => ['Warning', warning]),
  ];
  const lines = [
    url,
    ...facts.filter(([, value]) => value !== null).map(([label, value]) => `  ${label.padEnd(8)} ${value}`),
  ];
  if (path.length > 1) {
    lines.push(
      'Shortest path:',
      ...path.map((step) => `  ${step.url}${step.verdict === 'listed' ? '' : ` (${step.verdict})`}`),
    );
  }
  if (linkedFrom.length)
    lines.push('Linked from:', ...linkedFrom.slice(0, MAX_REFERRERS_SHOWN).map((page) => `  ${page}`));
  if (linkedFrom.length > MAX_REFERRERS_SHOWN)
    lines.push(`  … and ${counted(linkedFrom.length - MAX_REFERRERS_SHOWN, 'more link')} (--json has all)`);
  return lines;
}

export function runWhy(url: string, { state, json }: Flags, { terminal }: Context): number {
  const explanation = why(url, { state: state as string });
  if (!explanation) {
    const advice = 'no page that was read links to it; ask about a page that should, or crawl with --known to fetch it';
    throw new SitewalkError('input', `The crawl never saw ${withoutLogin(url)}: ${advice}.`);
  }
  if (json) terminal.json({ ...explanation.record, path: explanation.path.map((step) => step.url) });
  else terminal.print(describe(explanation));
  return EXIT.ok;
}
