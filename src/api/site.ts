import { devNull } from 'node:os';
import type { Analysis } from '../analyse/analyse.js';
import { entriesOf } from '../analyse/entries.js';
import type { LinkRecord, Summary, UrlRecord } from '../analyse/record.js';
import { recordOf, verdictRows } from '../analyse/records.js';
import { interruption, SitewalkError } from '../errors.js';
import { Audit } from '../findings/audit.js';
import { linkRecords } from '../findings/link-records.js';
import { type Settings, settle } from '../options/settings.js';
import { type Given, OPTION_GROUPS } from '../options/table.js';
import type { SitemapEntry } from '../sitemap/entry.js';
import { type WriteResult, writeApproved } from '../sitemap/write/write.js';
import { NONE } from '../store/fetch-record.js';
import type { Run } from '../store/run.js';
import { joinedRows, saveVerdicts } from '../store/verdicts.js';
import { isLoopback } from '../url/key.js';
import { type CountGone, type Objection, objectionToReplacing, objectionToWriting } from './guard.js';
import type { StateFile } from './state-file.js';
import { type Explanation, explain } from './why.js';

// The rest of the output options affect what the crawl gathers, so they are given to it.
const { publicUrl, lastmod, images, videos, hreflang, ...WRITE_OPTIONS } = OPTION_GROUPS.Output;

export type SiteWriteOptions = Given<typeof WRITE_OPTIONS>;

export interface SiteWriteResult extends WriteResult {
  /** What became of the Sitemap: line, with `updateRobots`. */
  robots?: 'added' | 'corrected' | 'unchanged';
}

/** A crawled site. Call `close` when done with it. */
export class Site {
  readonly summary: Summary;
  /** @internal The files of `report` and `links` that have been written. */
  readonly reports = new Set<string>();
  readonly #file: StateFile;
  readonly #analysis: Analysis;
  readonly #audit: Audit;
  readonly #settings: Settings;
  readonly #countGone?: CountGone;
  #hasVerdicts = false;
  /** What the run will count as, for the next one. */
  #outcome: Run['stage'];
  #closed = false;

  /** @internal Use `crawl`. */
  constructor(file: StateFile, analysis: Analysis, settings: Settings, countGone?: CountGone) {
    this.#countGone = countGone;
    this.#file = file;
    this.#analysis = analysis;
    this.#settings = settings;
    this.#audit = new Audit(analysis);
    this.summary = this.#audit.summary;
    this.#outcome = analysis.crawled.run.stopped ? 'crawled' : analysis.listed.length ? 'finished' : 'refused';
    if (!file.isScratch && !settings.offline) this.#storeVerdicts();
  }

  /** The sitemap's entries, sorted by URL. */
  entries(): Iterable<SitemapEntry> {
    this.#checkOpen();
    return entriesOf(this.#analysis, this.#settings);
  }

  /** One record for every URL that was seen: the site's in order, then the others. */
  *records(): Iterable<UrlRecord> {
    this.#storeVerdicts();
    for (const row of joinedRows(this.#file.db)) yield recordOf(row, this.#analysis.crawled.siteUrls);
  }

  /** Every link of every page. Their `href` and `text` are there when the crawl was an audit. */
  links(): Iterable<LinkRecord> {
    this.#checkOpen();
    return linkRecords(this.#audit);
  }

  /** One URL's record and shortest click path. Undefined when it was not seen. */
  why(url: string | URL): Explanation | undefined {
    this.#storeVerdicts();
    return explain(this.#file.db, this.#analysis.crawled.siteUrls, url);
  }

  /** Writes a report: `.html`, `.csv` or `.jsonl`. */
  async report(path: string): Promise<void> {
    const { writeReport } = await import('../report/write.js');
    await this.#keepingWork(() => writeReport(path, this, this.#analysis.crawled.siteUrls.names));
  }

  /** @internal Writes the files that `report` and `links` name. After the first time, only those that tell the outcome. */
  async writeReports(): Promise<void> {
    const { report, links } = this.#settings;
    if (report.length + links.length === 0) return;
    const { tellsOutcome, writeLinks } = await import('../report/write.js');
    for (const path of [...report, ...links].filter((one) => tellsOutcome(one) || !this.reports.has(one))) {
      await (links.includes(path) ? this.#keepingWork(() => writeLinks(path, this.links())) : this.report(path));
      this.reports.add(path);
    }
  }

  /** Writes the sitemap, unless it would replace a good one with a bad one: then it rejects with the code `refused`. */
  async write(options: SiteWriteOptions = {}): Promise<SiteWriteResult> {
    this.#checkOpen();
    const given = Object.entries(settle(WRITE_OPTIONS, options)).filter(
      ([name]) => options[name as keyof SiteWriteOptions] !== undefined,
    );
    const settings: Settings = { ...this.#settings, ...Object.fromEntries(given) };
    const result = await this.#keepingWork(() => this.#publish(settings)).catch(async (error: unknown) => {
      if (!settings.signal?.aborted) await this.writeReports();
      throw error;
    });
    Object.assign(this.summary, { outcome: 'written', refusal: null });
    await this.writeReports();
    this.#outcome = 'finished';
    this.#file.release();
    this.#recordOutcome();
    return result;
  }

  /** Releases the state file, and deletes a scratch one unless an error has named it. */
  close(): void {
    if (this.#closed) return;
    try {
      this.#recordOutcome();
    } finally {
      this.#closed = true;
      this.#file.close();
    }
  }

  async #publish(settings: Settings): Promise<SiteWriteResult> {
    this.#heed(objectionToWriting(this.#analysis, this.summary, settings));
    const { output, maxEntries, maxBytes, splitBy, signal, updateRobots } = settings;
    const baseUrl = settings.baseUrl ?? this.#commonFolder();
    const options = { output, maxEntries, maxBytes, splitBy, baseUrl, signal };
    const result = await writeApproved(entriesOf(this.#analysis, settings), options, async () => {
      if (!settings.force)
        this.#heed(await objectionToReplacing(this.#analysis, { output, countGone: this.#countGone }));
    });
    const { origin, hostname } = new URL(this.#analysis.crawled.siteUrls.published('/'));
    if (isLoopback(hostname) && settings.publicUrl === undefined && output !== devNull)
      result.warnings.push(
        `The URLs are on ${origin}, which only this machine can reach; you probably want --public-url.`,
      );
    if (updateRobots === undefined) return result;
    if (result.url === null)
      return {
        ...result,
        warnings: [...result.warnings, `${updateRobots} was not updated: there is no one sitemap for it to name.`],
      };
    const { updateRobotsFile } = await import('../sitemap/announce/robots-line.js');
    return { ...result, robots: await updateRobotsFile(updateRobots, result.url) };
  }

  #heed(objection: Objection | undefined): void {
    if (objection === undefined) return;
    this.#outcome = this.#analysis.crawled.run.stopped ? 'crawled' : 'refused';
    Object.assign(this.summary, { outcome: 'refused', refusal: `${objection.reason}.` });
    throw new SitewalkError('refused', objection.reason + objection.advice);
  }

  /** A sitemap covers only its own folder, so it belongs in the typed folder unless URLs outside that are listed. */
  #commonFolder(): string {
    const { crawled, graph, listed } = this.#analysis;
    const { folder } = crawled.run.names;
    const url = crawled.siteUrls.published(folder);
    return listed.every((id) => graph.key(id).startsWith(folder)) ? url : new URL('/', url).href;
  }

  /** When a step fails, the crawl is kept so that another run can take it up. */
  async #keepingWork<Result>(step: () => Promise<Result>): Promise<Result> {
    try {
      return await step();
    } catch (cause) {
      const error = interruption(cause, this.#settings.signal);
      if (!(error instanceof SitewalkError) || error.code === 'usage') throw error;
      if (error.code !== 'refused') this.#outcome = 'crawled';
      const readAnything = this.#analysis.crawled.walk.learner.classifier.home !== NONE;
      throw readAnything && !this.#settings.offline ? this.#file.keepFor(error) : error;
    }
  }

  #storeVerdicts(): void {
    this.#checkOpen();
    if (this.#hasVerdicts) return;
    this.#analysis.crawled.store.urlTable.save();
    const audit = this.#audit;
    saveVerdicts(this.#file.db, verdictRows(this.#analysis, audit.fileRows), audit.deadLinks(), audit.additions());
    this.#hasVerdicts = true;
    this.#saveStage('crawled');
  }

  #recordOutcome(): void {
    if (!this.#file.isWanted) return;
    if (!this.#settings.offline) this.#storeVerdicts();
    this.#saveStage(this.#outcome);
  }

  #saveStage(stage: Run['stage']): void {
    const { store, run } = this.#analysis.crawled;
    if (!this.#settings.offline) store.saveRun({ ...run, stage });
  }

  #checkOpen(): void {
    if (this.#closed) throw new SitewalkError('usage', 'This site is closed; call close() last.');
  }
}
