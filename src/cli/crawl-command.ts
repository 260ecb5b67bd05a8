import { crawlWithoutReports } from '../api/crawl.js';
import type { SiteWriteResult } from '../api/site.js';
import { SitewalkError } from '../errors.js';
import { flagOf, settle } from '../options/settings.js';
import { COMMAND_OPTIONS, OPTIONS } from '../options/table.js';
import { readConfig } from './config.js';
import { EXIT } from './exit.js';
import { describeFailures, openGate } from './fail-on.js';
import { commandLine, type Flags, fromEnvironment } from './flags.js';
import { describeCrawl, describeFiles } from './summary.js';
import type { Terminal } from './terminal.js';

const TABLE = { ...OPTIONS, ...COMMAND_OPTIONS };

export interface Context {
  terminal: Terminal;
  signal: AbortSignal;
}

/** The lines that say how to take up a run that did not finish. */
export function resumeAdvice(urls: string[], flags: Flags, state: string): string[] {
  const { line, hadSecrets } = commandLine(urls, { ...flags, state }, TABLE);
  return [
    `The crawl is kept in ${state}. To resume it${hadSecrets ? ', add your credentials to this' : ''}:`,
    `  ${line}`,
  ];
}

export async function runCrawl(
  urls: string[],
  { config: configPath, ...flags }: Flags,
  { terminal, signal }: Context,
): Promise<number> {
  const { url: configUrl, ...config } = typeof configPath === 'string' ? await readConfig(configPath, TABLE) : {};
  const given = { ...config, ...fromEnvironment(TABLE), ...flags };
  const settled = settle(TABLE, given, flagOf);
  const { failOn, json, quiet, verbose, output, updateRobots } = settled;
  if (json && output === '-')
    throw new SitewalkError('usage', '--json and -o - would share stdout; write the sitemap to a file.');
  Object.assign(terminal, { quiet, verbose });
  const options = Object.fromEntries(Object.entries(given).filter(([name]) => name in OPTIONS));
  const hooks = terminal.hooks(signal);
  const gate = await openGate(settled);
  // A report must not change what fails, so a run that may fail looks as far as one with a report.
  const audit = settled.audit || failOn.length > 0;
  const site = await crawlWithoutReports(urls.length ? urls : (configUrl as string[] | undefined), {
    ...options,
    output,
    audit,
    ...hooks,
  });
  const tell = (sitemap: SiteWriteResult | null, error?: Error): void => {
    const report = [...site.reports];
    if (json) terminal.json({ ...site.summary, sitemap, reports: report, error: error?.message ?? null });
    const reports = report.map((path) => `Wrote the report ${path}`);
    terminal.say([
      ...describeCrawl(site.summary, error?.message),
      ...reports,
      ...(sitemap ? describeFiles(sitemap, updateRobots) : []),
    ]);
  };
  try {
    terminal.clearProgress();
    const sitemap = await site.write().catch((error: Error) => {
      tell(null, error);
      throw error;
    });
    tell(sitemap);
    const failures = describeFailures(site, gate);
    terminal.warn(failures);
    return failures.length ? EXIT.found : EXIT.ok;
  } finally {
    site.close();
  }
}
