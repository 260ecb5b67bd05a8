import { mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { required } from '../harness/machine.js';
import { scratchFolder } from '../harness/scratch.js';

const documentation = (name, path, debianPackage) => ({
  title: `${name} documentation`,
  root: () => required(`/usr/share/doc/${path}`, debianPackage),
});

export const JDK = documentation('JDK 17', 'openjdk-17-jre-headless/api', 'openjdk-17-doc');
export const PYTHON = documentation('Python 3.11', 'python3.11/html', 'python3.11-doc');
export const POSTGRESQL = documentation('PostgreSQL 15', 'postgresql-doc-15/html', 'postgresql-doc-15');

function copyPages(root, afterEach) {
  const copy = scratchFolder();
  const pages = readdirSync(root, { recursive: true }).filter((path) => path.endsWith('.html'));
  for (const [number, page] of pages.entries()) {
    const path = join(copy, page);
    const html = readFileSync(join(root, page));
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, html);
    afterEach({ path, html, number });
  }
  return copy;
}

/** Compressed beforehand, so that the server takes no time from the crawler. */
export const gzippedCopy = (root) => copyPages(root, ({ path, html }) => writeFileSync(`${path}.gz`, gzipSync(html)));

/** A package's files all have one date, which would hide a date given to the wrong page. */
export const redatedCopy = (root) =>
  copyPages(root, ({ path, number }) => {
    const date = new Date(Date.UTC(2020, 0, 1, number));
    utimesSync(path, date, date);
  });
