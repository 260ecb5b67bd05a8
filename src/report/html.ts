import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { escapeUTF8 } from 'entities/escape';
import { type Summary, type UrlRecord, VERDICTS } from '../analyse/record.js';
import type { SiteNames } from '../url/key.js';
import { counted, grouped } from '../words.js';
import { batched, jsonLines } from './lines.js';
import { CHART_STYLES } from './styles/charts.js';
import { PAGE_STYLES } from './styles/page.js';
import { TABLE_STYLES } from './styles/tables.js';

const STYLES = PAGE_STYLES + CHART_STYLES + TABLE_STYLES;

async function viewerScript(): Promise<string> {
  const script = await readFile(createRequire(import.meta.url).resolve('#report-viewer'), 'utf8');
  // Either of these would change where the HTML parser ends the script.
  return script.replace(/<(?=\/script|!--)/gi, '\\x3c');
}

const cspHash = (source: string): string => `'sha256-${createHash('sha256').update(source).digest('base64')}'`;

/** A mail program's preview runs no scripts, so it gets the outcome, the findings and the counts by verdict. */
function noscriptSummary(summary: Summary): string {
  const counts = VERDICTS.filter((verdict) => summary.verdicts[verdict] > 0).map(
    (verdict) => `<li>${verdict}: ${grouped(summary.verdicts[verdict])}</li>`,
  );
  const findings = summary.findings.map(({ message }) => `<li>${escapeUTF8(message)}</li>`);
  return `<noscript><h1>${escapeUTF8(summary.site)}</h1>
<p>${escapeUTF8(summary.refusal ?? '')}</p><ol>${findings.join('')}</ol>
<p>The crawl saw ${counted(summary.urls, 'URL')}. Open this file in a browser, with JavaScript on, for the full report.</p>
<ul>${counts.join('')}</ul></noscript>`;
}

const jsonBlock = (id: string, value: unknown): string =>
  `<script type="application/json" id="${id}">${JSON.stringify(value).replaceAll('<', '\\u003c')}</script>\n`;

function documentStart(summary: Summary, script: string): string {
  const policy = `default-src 'none'; script-src ${cspHash(script)}; style-src ${cspHash(STYLES)}; img-src data:; base-uri 'none'; form-action 'none'`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta http-equiv="X-DNS-Prefetch-Control" content="off">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="robots" content="noindex, nofollow">
<title>Site audit of ${escapeUTF8(summary.site)}</title>
<link rel="icon" href="data:,">
<style>${STYLES}</style>
</head>
<body>
${noscriptSummary(summary)}
${jsonBlock('summary', summary)}`;
}

/** Base64 keeps the site's text away from the HTML parser, and gzip keeps the file small enough to mail. */
async function recordBlock(lines: string): Promise<string> {
  const packed = await promisify(gzip)(lines, { level: 3, chunkSize: 256 * 1024 });
  return `<script type="application/gzip">${packed.toString('base64')}</script>\n`;
}

export async function* htmlParts(
  summary: Summary,
  records: Iterable<UrlRecord>,
  names: SiteNames,
): AsyncGenerator<string> {
  const script = await viewerScript();
  yield documentStart(summary, script);
  // One block is compressed on another thread while the next is read.
  let previous: Promise<string> | undefined;
  for (const lines of batched(jsonLines(records))) {
    if (previous) yield await previous;
    previous = recordBlock(lines);
  }
  if (previous) yield await previous;
  yield jsonBlock('names', names);
  yield `<script>${script}</script>\n</body>\n</html>\n`;
}
