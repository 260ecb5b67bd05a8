import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { SitewalkError } from '../../src/errors.js';

export const SITE = 'https://example.com';
export const NAMESPACE = 'http://www.sitemaps.org/schemas/sitemap/0.9';

/** A folder that is removed when the test ends. */
export function scratch() {
  const root = mkdtempSync(join(tmpdir(), 'sitewalk-test-'));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const path = (name) => join(root, name);
  const read = (name) => readFileSync(path(name), 'utf8');
  const names = () => readdirSync(root).sort();
  const write = (name, content) => {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), content);
    return path(name);
  };
  const snapshot = () => Object.fromEntries(names().map((name) => [name, read(name)]));
  return { root, path, read, names, write, snapshot };
}

export const pages = (count, fields = {}) =>
  Array.from({ length: count }, (_, n) => ({ url: `${SITE}/${n}`, ...fields }));

export const valuesOf = (tag, xml) =>
  [...xml.matchAll(new RegExp(`<${tag}>(.*?)</${tag}>`, 'g'))].map(([, text]) => text);

const document = (root, entry) => (urls) =>
  `<${root} xmlns="${NAMESPACE}">\n${urls.map((url) => `<${entry}><loc>${url}</loc></${entry}>\n`).join('')}</${root}>\n`;
export const urlset = document('urlset', 'url');
export const index = document('sitemapindex', 'sitemap');

export async function flatten(batches) {
  const all = [];
  for await (const batch of batches) all.push(...batch);
  return all;
}

export const downloadFrom = (bodies) => async (url) => {
  if (!(url in bodies)) throw new SitewalkError('unreachable', `${url} answered 404.`);
  return Buffer.from(bodies[url]);
};

const hasXmllint = spawnSync('xmllint', ['--version']).status === 0;

/** Skips a test, aloud, when there is no xmllint. With SITEWALK_SKIP_NOTHING set, the test runs and fails. */
export function needXmllint({ skip, task }) {
  if (hasXmllint || process.env.SITEWALK_SKIP_NOTHING) return;
  process.stderr.write(`Skipped "${task.name}": xmllint is not installed.\n`);
  skip();
}

export function xmllintAccepts(path) {
  const schema = join(import.meta.dirname, '../../node_modules/sitemap/schema/sitemap.xsd');
  return spawnSync('xmllint', ['--nonet', '--noout', '--schema', schema, path]).status === 0;
}
