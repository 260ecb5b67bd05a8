import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileError } from '../errors.js';

const PREFIX = 'sitewalk-';
const FILE_NAME = 'state.db';
/** This file holds the start URL. It is there only while a kept crawl waits for somebody to resume it. */
const MARKER = '.sitewalk-kept';
const MAX_AGE_MS = 7 * 24 * 3600_000;

const markerOf = (file: string): string => join(dirname(file), MARKER);

/** Tidying must not fail a run. A folder may be another user's, or another run may have just removed it. */
function tidy(step: () => void): void {
  try {
    step();
  } catch {
    // The folder stays among the system's temporary files.
  }
}

/** The path for a new state file, in a temporary folder of its own. */
export function newScratch(): string {
  try {
    return join(mkdtempSync(join(tmpdir(), PREFIX)), FILE_NAME);
  } catch (error) {
    throw fileError('write', `a scratch file in ${tmpdir()}`, error);
  }
}

export function removeScratch(file: string): void {
  tidy(() => rmSync(dirname(file), { recursive: true }));
}

/** A kept file that is passed as `--state` is the user's from then on, and no other run removes it. */
export function claimScratch(file: string): void {
  tidy(() => rmSync(markerOf(file), { force: true }));
}

/** Keeps a file to resume from. It replaces the earlier ones of its site, and any that nobody resumed within a week. */
export function keepScratch(file: string, site: string): void {
  tidy(() => {
    const folders = readdirSync(tmpdir()).filter((name) => name.startsWith(PREFIX));
    for (const other of folders.map((name) => join(tmpdir(), name, FILE_NAME))) {
      tidy(() => existsSync(markerOf(other)) && isObsolete(other, file, site) && removeScratch(other));
    }
    writeFileSync(markerOf(file), site);
  });
}

function isObsolete(other: string, file: string, site: string): boolean {
  if (Date.now() - statSync(markerOf(other)).mtimeMs > MAX_AGE_MS) return true;
  // A run that ended early must not cost the work of a far longer one.
  return readFileSync(markerOf(other), 'utf8') === site && statSync(other).size <= statSync(file).size * 2;
}
