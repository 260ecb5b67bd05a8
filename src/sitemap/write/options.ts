import { SitewalkError } from '../../errors.js';
import { grouped } from '../../words.js';
import { OutputName } from '../file-names.js';
import { checkWritable, isDevice } from '../files.js';
import { legalUrl, URL_ADVICE } from '../loc.js';
import {
  DEFAULT_FILE_BYTES,
  DEFAULT_OUTPUT,
  EXTENSION_NAMESPACES,
  MAX_FILE_BYTES,
  MAX_FILE_ENTRIES,
  quoted,
  SITEMAP_NAMESPACE,
} from '../protocol.js';
import { XML_NAME } from './serialise.js';

export interface WriteOptions {
  /** `-` is stdout; `.txt`, `.html` and `.gz` select the format. Default: `sitemap.xml`. */
  output?: string;
  /** URLs in one file. Default and maximum: 50,000. */
  maxEntries?: number;
  /** Bytes in one file, before compression. Default: 10 MB; at most 50 MiB. */
  maxBytes?: number;
  /** Gives each first folder below `baseUrl`, or each year of `lastmod`, its own files. */
  splitBy?: 'section' | 'year';
  /** The folder that the files are served from, such as `https://example.com/docs/`. Default: the site's root. */
  baseUrl?: string;
  /** The prefixes of the entries' `extensions`, such as `{ shop: 'https://example.com/ns/shop' }`. */
  namespaces?: Record<string, string>;
  signal?: AbortSignal;
}

/** Options that were checked, with their defaults filled in. */
export interface WritePlan extends WriteOptions {
  output: string;
  maxEntries: number;
  maxBytes: number;
  namespaces: Record<string, string>;
  names: OutputName;
  /** Stdout, a pipe or a device, where there is no place for parts. */
  isStream: boolean;
}

export const STDOUT = '-';
/** Room for the XML around one short entry. */
const MIN_FILE_BYTES = 200;

const usage = (message: string) => new SitewalkError('usage', message);

export async function planOutput(options: WriteOptions): Promise<WritePlan> {
  const { output = DEFAULT_OUTPUT, maxEntries = MAX_FILE_ENTRIES, maxBytes = DEFAULT_FILE_BYTES } = options;
  const { splitBy, namespaces = {}, signal } = options;
  if (typeof output !== 'string' || output === '') throw usage('The output has no name; name a file, or - for stdout.');
  checkLimit('URLs', maxEntries, 1, MAX_FILE_ENTRIES);
  checkLimit('bytes', maxBytes, MIN_FILE_BYTES, MAX_FILE_BYTES);
  for (const [prefix, uri] of Object.entries(namespaces)) checkNamespace(prefix, uri);
  if (splitBy !== undefined && splitBy !== 'section' && splitBy !== 'year') {
    throw usage(`A sitemap cannot be split by ${quoted(splitBy)}; use section or year.`);
  }
  const baseUrl = options.baseUrl === undefined ? undefined : folderUrl(options.baseUrl);
  const isStream = output === STDOUT || (await isDevice(output));
  if (isStream && splitBy) throw usage(`Splitting by ${splitBy} writes several files; name a file as the output.`);
  const names = new OutputName(output);
  if (names.isData) {
    const table = 'For a table of the URLs, pass --report urls.csv or --report urls.jsonl.';
    throw usage(`${output} is not a name for a sitemap; end it in .xml, .txt or .html. ${table}`);
  }
  if (names.isHtml && splitBy === 'year') throw usage('A site map for people is grouped by section, not by year.');
  if (output !== STDOUT) await checkWritable(output);
  return { output, maxEntries, maxBytes, splitBy, baseUrl, namespaces, signal, names, isStream };
}

function checkLimit(unit: string, value: number, min: number, max: number): void {
  if (Number.isInteger(value) && value >= min && value <= max) return;
  throw usage(
    `A file cannot be limited to ${quoted(value)} ${unit}; use a whole number from ${min} to ${grouped(max)}.`,
  );
}

function checkNamespace(prefix: string, uri: string): void {
  if (!XML_NAME.test(prefix) || /^xml/i.test(prefix)) {
    throw usage(`${quoted(prefix)} cannot be a namespace prefix; use letters and digits, not starting with xml.`);
  }
  if (!/^[a-z][a-z\d+.-]*:[!-~]+$/i.test(uri) || uri === SITEMAP_NAMESPACE) {
    throw usage(`The namespace of ${prefix} is ${quoted(uri)}; give a URI of its own.`);
  }
  if (Object.entries(EXTENSION_NAMESPACES).some(([usual, usualUri]) => usual === prefix && usualUri !== uri)) {
    throw usage(`The prefix ${prefix} belongs to a standard extension; choose another.`);
  }
}

function folderUrl(baseUrl: string): string {
  const url = legalUrl(baseUrl);
  if (url === undefined || /[?#]/.test(url)) {
    throw usage(`${quoted(baseUrl)} cannot be the sitemap's folder; ${URL_ADVICE} or query.`);
  }
  return url.endsWith('/') ? url : `${url}/`;
}
