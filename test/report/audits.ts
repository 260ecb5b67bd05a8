import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { VERDICTS } from '../../src/analyse/record.js';

export const ORIGIN = 'https://site.test';

export const NAMES = {
  origin: ORIGIN,
  folder: '/',
  formerOrigins: [],
  aliases: [],
  parameters: { drop: [], keep: [] },
};

export const at = (path) => ORIGIN + path;

/** A listed page one click from the start, unless `fields` says otherwise. */
export const record = (path, fields = {}) => ({
  url: at(path),
  verdict: 'listed',
  detail: 'answers 200',
  status: 200,
  depth: path === '/' ? 0 : 1,
  from: path === '/' ? null : at('/'),
  inlinks: 1,
  title: null,
  lastmod: null,
  lastmodSource: null,
  redirect: null,
  canonical: null,
  orphan: false,
  change: null,
  warnings: [],
  linkedFrom: [],
  reachedBy: path === '/' ? null : 'link',
  scriptOnly: false,
  knownFrom: [],
  findings: [],
  suggestion: null,
  faultyLinks: [],
  ...fields,
});

/** The fields of a broken URL that these pages link to. */
export const brokenFrom = (urls, link = {}) => ({
  verdict: 'broken',
  findings: ['broken-link'],
  linkedFrom: urls,
  faultyLinks: urls.map((page) => ({ code: 'broken-link', page, kind: 'link', href: 'gone', text: 'Gone', ...link })),
});

export const finding = (code, fields = {}) => ({
  ...{ code, severity: 'error', count: 1, message: code, isSiteWide: false, example: null, link: null },
  ...{ causes: [], remedy: '', advice: null, ...fields },
});

export const pages = (count, prefix = '/page-') => Array.from({ length: count }, (_, n) => record(prefix + n));

export const audit = (records, summary = {}) => ({
  records: () => records,
  summary: {
    site: at('/'),
    outcome: 'written',
    refusal: null,
    findings: [],
    verified: [],
    urls: records.length,
    verdicts: Object.fromEntries(VERDICTS.map((name) => [name, records.filter((r) => r.verdict === name).length])),
    flagged: records.filter((r) => r.warnings.length > 0).length,
    diagnoses: [],
    traps: [],
    copies: [],
    tokens: [],
    unfollowed: [],
    scriptOnly: 0,
    cutShort: null,
    orphans: null,
    changes: null,
    requests: records.length,
    bytes: 1000,
    seconds: 1,
    crawledAt: '2024-05-01T12:00:00Z',
    ...summary,
  },
});

/** A path in a folder that goes when the test ends. */
export function scratchPath(name) {
  const folder = mkdtempSync(join(tmpdir(), 'sitewalk-report-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return join(folder, name);
}
