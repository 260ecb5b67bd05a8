import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { describe, test } from 'vitest';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];

// Left alone, Chromium calls home.
const QUIET = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--no-first-run',
];

export const chromiumPath = (process.env.PATH ?? '')
  .split(delimiter)
  .flatMap((folder) => NAMES.map((name) => join(folder, name)))
  .find(existsSync);

export const launchChromium = () => chromium.launch({ executablePath: chromiumPath, args: QUIET });

/** A `describe` that is skipped, aloud, when there is no Chromium; with SITEWALK_SKIP_NOTHING set, it fails. */
export function describeWithChromium(name, suite) {
  if (chromiumPath) return describe(name, suite);
  if (process.env.SITEWALK_SKIP_NOTHING) {
    return test(name, () => {
      throw new Error('No Chromium is on PATH, and SITEWALK_SKIP_NOTHING is set.');
    });
  }
  process.stderr.write(`Skipped "${name}": no Chromium is on PATH.\n`);
  return describe.skip(name, suite);
}
