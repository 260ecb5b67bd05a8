import { flagOf } from '../options/settings.js';
import type { Table } from '../options/table.js';

const USUAL_FLAGS = ['output', 'publicUrl', 'exclude', 'maxPages', 'rate', 'render', 'report', 'state'];

/** What `-h` prints. It fits 24 lines of 80 columns. */
export function shortHelp(table: Table): string {
  const flags = USUAL_FLAGS.map((name) => {
    const { short, argument = '', help } = table[name];
    return `  ${`${short ? `-${short}, ` : ''}${flagOf(name)} ${argument}`.padEnd(19)}${help.replace(/[;,] .*/, '')}`;
  });
  return `Crawl a website and write its sitemap.

Usage:
  sitewalk example.com                       write ./sitemap.xml
  sitewalk ./dist --public-url example.com   the same from a build folder
  sitewalk why /pricing --state site.db      why a URL is in or out
  sitewalk check sitemap.xml                 validate any sitemap
  sitewalk submit sitemap.xml                tell IndexNow

Usual options:
${flags.join('\n')}

sitewalk --help lists every option.
`;
}

/** What follows the options in `--help`. */
export const EXAMPLES = `
A PATTERN matches path and query from the start, as in robots.txt: * is anything, and $ the end.

Examples:
  sitewalk example.com                                  write ./sitemap.xml
  sitewalk example.com/docs/ -o public/sitemap.xml.gz   one folder only, gzipped
  sitewalk example.com --report audit.html              see why each URL is in or out
  sitewalk localhost:3000 --public-url example.com      crawl staging, publish the real name
  sitewalk ./dist --public-url example.com              read a build folder, with no server
  sitewalk example.com --state site.db                  resume, or re-crawl cheaply
  sitewalk why /pricing --state site.db
  sitewalk check https://example.com/sitemap.xml --live
  sitewalk check old-sitemap.xml --moved-to example.org

Exit: 0 done, 1 failed or refused, 2 bad usage, 3 --fail-on or check found something, 129, 130 or 143 interrupted.`;
