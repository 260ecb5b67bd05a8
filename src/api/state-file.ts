import { SitewalkError } from '../errors.js';
import { Database } from '../store/database.js';
import { migrateForReading } from '../store/migrate.js';
import type { Run } from '../store/run.js';
import { readRun } from '../store/store.js';
import { areTwins } from '../url/key.js';
import { claimScratch, keepScratch, newScratch, removeScratch } from './scratch.js';

/** The file that holds a crawl: the user's `--state`, or else a scratch file that goes when the run has succeeded. */
export class StateFile {
  readonly db: Database;
  readonly isScratch: boolean;
  /** Whether the file outlives the run. */
  isWanted: boolean;
  /** Whether this run has stored anything that another could take up. */
  hasWork = false;
  #site = '';

  constructor(path: string | undefined, access: 'read' | 'create') {
    this.isScratch = path === undefined;
    this.isWanted = !this.isScratch;
    const file = path ?? newScratch();
    try {
      this.db = new Database(file, access);
    } catch (error) {
      if (this.isScratch) removeScratch(file);
      throw error;
    }
    if (access === 'create') claimScratch(file);
  }

  /** Notes which site is crawled, and refuses a file that holds another site's crawl. A public address names a site too. */
  checkSite(url: URL, publicUrl?: string): void {
    this.#site = url.href;
    const names = readRun(this.db)?.names;
    if (publicUrl !== undefined && publicUrl === names?.publicUrl) return;
    if (!names || [names.origin, ...names.formerOrigins].some((origin) => areTwins(url, new URL(origin)))) return;
    throw new SitewalkError(
      'state',
      `The state file ${this.db.path} belongs to ${names.origin}, not ${url.origin}; name another file.`,
    );
  }

  /** The stored run, in today's format. Call it once. With `needsVerdicts`, it must have got as far as those. */
  storedRun({ needsVerdicts = false } = {}): Run {
    migrateForReading(this.db);
    const run = readRun(this.db);
    if (run && !(needsVerdicts && run.stage === 'open')) return run;
    throw new SitewalkError(
      'state',
      `The state file ${this.db.path} holds no finished crawl; run the crawl with it to the end first.`,
    );
  }

  /** Keeps the file, and has the error say where it is. */
  keepFor(error: SitewalkError): SitewalkError {
    this.isWanted = true;
    error.state = this.db.path;
    return error;
  }

  /** Lets a scratch file go again, once a later try has succeeded. */
  release(): void {
    this.isWanted = !this.isScratch;
  }

  close(): void {
    this.db.close();
    if (!this.isWanted) removeScratch(this.db.path);
    else if (this.isScratch) keepScratch(this.db.path, this.#site);
  }
}
