import { resolve } from 'node:path';
import type { Site } from '../api/site.js';
import { SitewalkError } from '../errors.js';
import { type Baseline, findFailures } from '../findings/failures.js';
import { RULE_OF_CODE } from '../findings/list.js';
import type { COMMAND_OPTIONS, OPTIONS, Settled } from '../options/table.js';
import { counted } from '../words.js';
import { describeLink } from './summary.js';

const MAX_FAILURES_SHOWN = 10;

type GateSettings = Settled<typeof OPTIONS & typeof COMMAND_OPTIONS>;

export interface Gate {
  failOn: string[];
  baseline?: Baseline;
}

/** Runs before the crawl, so that a mistake costs no request. */
export async function openGate({ failOn, baseline: path, verify, report, links }: GateSettings): Promise<Gate> {
  for (const code of failOn) {
    const rule = RULE_OF_CODE.get(code);
    if (rule && 'blames' in rule && rule.needs?.every((what) => !verify.includes(what)))
      throw new SitewalkError('usage', `--fail-on ${code} can match nothing without --verify ${rule.needs}.`);
  }
  if (path === undefined) return { failOn };
  if (failOn.length === 0)
    throw new SitewalkError('usage', '--baseline only excuses what --fail-on matches; add --fail-on, or leave it out.');
  if ([...report, ...links].some((output) => resolve(output) === resolve(path))) {
    const remedy = 'write it to another file, and copy that over the baseline after a run that passes';
    throw new SitewalkError('usage', `A report in ${path} would excuse this run's faults in the next; ${remedy}.`);
  }
  const { readBaseline } = await import('../report/baseline.js');
  return { failOn, baseline: await readBaseline(path) };
}

/** Empty when the run passes. */
export function describeFailures(site: Site, gate: Gate): string[] {
  if (gate.failOn.length === 0) return [];
  const { origin } = new URL(site.summary.site);
  const lines: string[] = [];
  let total = 0;
  for (const { name, url, page, link } of findFailures(site.records(), { ...gate, origin })) {
    const source = link ? describeLink(link) : page;
    if (++total <= MAX_FAILURES_SHOWN) lines.push(`  ${name} ${url}${source ? `, linked from ${source}` : ''}`);
  }
  if (total > MAX_FAILURES_SHOWN) lines.push(`  … and ${counted(total - MAX_FAILURES_SHOWN, 'more URL')}`);
  const heading = `--fail-on matches ${counted(total, 'URL')}${gate.baseline ? ' beyond the baseline' : ''}:`;
  return total > 0 ? [heading, ...lines] : [];
}
