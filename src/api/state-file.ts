import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileError, SitewalkError } from '../errors.js';
import { Database } from '../store/database.js';
import { migrateForReading } from '../store/migrate.js';
import type { Run } from '../store/run.js';
import { readRun } from '../store/store.js';
import { areTwins } from '../url/key.js';

/** The file that holds a crawl: the user's `--state`, or else a scratch file that goes when the run has succeeded. */
export class StateFile {
  readonly db: Database;
  readonly isScratch: boolean;
  /** Whether the file outlives the run. */
  isWanted: boolean;
  /** Whether this run has stored anything that another could take up. */
  hasWork = false;

  constructor(path: string | undefined, access: 'read' | 'create') {
    this.isScratch = path === undefined;
    this.isWanted = !this.isScratch;
    this.db = new Database(path ?? scratchPath(), access);
  }

  /** Refuses a file that holds another site's crawl. */
  checkSite(url: URL): void {
    const names = readRun(this.db)?.names;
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
    if (this.isWanted) return;
    try {
      rmSync(dirname(this.db.path), { recursive: true, force: true });
    } catch {
      // Windows cannot delete a file that libsql has not let go of. It is among the temporary files.
    }
  }
}

function scratchPath(): string {
  try {
    return join(mkdtempSync(join(tmpdir(), 'sitewalk-')), 'state.db');
  } catch (error) {
    throw fileError('write', `a scratch file in ${tmpdir()}`, error);
  }
}
