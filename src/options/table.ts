import { VERDICTS } from '../analyse/record.js';
import { RULE_OF_CODE } from '../findings/list.js';
import { IGNORABLE } from '../rules/url-rule.js';
import { CHANGEFREQS } from '../sitemap/entry.js';
import { DEFAULT_FILE_BYTES, DEFAULT_OUTPUT, MAX_FILE_ENTRIES } from '../sitemap/protocol.js';
import { VERIFICATIONS } from '../store/run.js';
import { VERSION } from '../version.js';
import * as kinds from './values.js';
import { type Kind, oneOf, override, several, text, wholeNumber, yesOrNo } from './values.js';

export interface Option<In = unknown, Out = unknown> {
  kind: Kind<In, Out>;
  /** What follows the long flag, which is the option's name in kebab case. */
  argument?: string;
  short?: string;
  help: string;
  default?: unknown;
  /** It is never shown, stored or logged. */
  secret?: boolean;
  /** The environment variable that the command reads when the flag is absent. */
  env?: string;
}

const file = text('a file name');
const patterns = several(text('a pattern such as /blog/*'));
const names = several(text('a parameter name'), { commas: true });
const failure = oneOf([...new Set([...VERDICTS, ...RULE_OF_CODE.keys()])]);
const off = (help: string) => ({ kind: yesOrNo, default: false, help });
const list = <In, Out>(kind: Kind<In, Out>, argument: string, help: string) => ({ kind, argument, help, default: [] });

/** Every option, stated once. Flags, `--help`, config files and the library's types all come from here. */
export const OPTION_GROUPS = {
  Output: {
    output: {
      kind: file,
      short: 'o',
      argument: 'FILE',
      default: DEFAULT_OUTPUT,
      help: 'where to write; .txt, .html and .gz select the format, - is stdout',
    },
    maxEntries: {
      kind: wholeNumber(1, MAX_FILE_ENTRIES),
      argument: 'N',
      default: MAX_FILE_ENTRIES,
      help: 'URLs in one file',
    },
    maxBytes: {
      kind: kinds.size,
      argument: 'SIZE',
      default: `${DEFAULT_FILE_BYTES / 1e6}MB`,
      help: 'size of one file, up to 50MiB',
    },
    splitBy: {
      kind: oneOf(['section', 'year']),
      argument: 'section|year',
      help: 'give each first folder, or year of lastmod, its own files',
    },
    publicUrl: { kind: kinds.folderUrl, argument: 'URL', help: 'publish the crawled site under this address' },
    baseUrl: {
      kind: kinds.folderUrl,
      argument: 'URL',
      help: 'the folder that will serve the sitemap files, if not the site’s own',
    },
    lastmod: {
      kind: oneOf(['header', 'page', 'none']),
      argument: 'header|page|none',
      help: 'take dates only from Last-Modified or file times, only from the markup, or not at all',
    },
    changefreq: list(
      several(override(oneOf([...CHANGEFREQS, 'auto']))),
      '[PATTERN=]VALUE',
      'daily, weekly and so on, or auto',
    ),
    priority: list(
      several(override(kinds.fraction)),
      '[PATTERN=]VALUE',
      'from 0 to 1, in place of the priority from depth',
    ),
    images: off('list each page’s images'),
    videos: off('list each page’s fully described videos'),
    hreflang: off('list each page’s mutual language versions'),
    updateRobots: { kind: file, argument: 'FILE', help: 'add or correct the Sitemap: line in this robots.txt' },
    minUrls: { kind: wholeNumber(1), argument: 'N', help: 'refuse to write a sitemap with fewer URLs' },
    force: off('write even a sitemap that is much worse than the one there'),
  },
  Scope: {
    maxDepth: { kind: wholeNumber(0), short: 'd', argument: 'N', help: 'follow at most this many clicks' },
    maxPages: { kind: wholeNumber(1), argument: 'N', help: 'stop after this many pages' },
    include: list(patterns, 'PATTERN', 'fetch only these; beside a typed folder, these too'),
    exclude: list(patterns, 'PATTERN', 'do not fetch these'),
    omit: list(patterns, 'PATTERN', 'follow these, but do not list them'),
    allowAction: list(patterns, 'PATTERN', 'request these, though they look like actions'),
    dropParam: list(names, 'NAME', 'take this query parameter out of URLs'),
    keepParam: list(names, 'NAME', 'keep this one, though it looks like a session or a sort order'),
    alias: list(several(kinds.origin, { commas: true }), 'HOST', 'take links to this host as links to the site'),
    linksIn: { kind: kinds.selector, argument: 'SELECTOR', help: 'follow only the links inside these elements' },
    linksOnly: off('do not guess at links in scripts, forms and embedded objects'),
    robots: { kind: file, argument: 'FILE', help: 'obey this file in place of the site’s robots.txt' },
    ignore: list(several(oneOf(IGNORABLE), { commas: true }), 'RULES', `set rules aside: ${IGNORABLE.join(', ')}`),
  },
  Requests: {
    concurrency: {
      kind: wholeNumber(1, 1000),
      short: 'c',
      argument: 'N',
      default: 8,
      help: 'requests in flight at once',
    },
    rate: { kind: kinds.perSecond, argument: 'N', help: 'at most this many requests a second' },
    timeout: { kind: kinds.duration, argument: 'TIME', default: '30s', help: 'for one request in all' },
    retries: {
      kind: wholeNumber(0, 20),
      argument: 'N',
      default: 2,
      help: 'further tries after a 5xx, a timeout or a reset',
    },
    userAgent: {
      kind: kinds.headerValue,
      argument: 'TEXT',
      default: `Mozilla/5.0 (compatible; sitewalk/${VERSION})`,
      help: 'the User-Agent header',
    },
    header: {
      ...list(several(kinds.headerLine), '"NAME: VALUE"', 'send this header to the site'),
      short: 'H',
      secret: true,
      env: 'SITEWALK_HEADER',
    },
    auth: {
      kind: kinds.login,
      argument: 'USER:PASSWORD',
      secret: true,
      env: 'SITEWALK_AUTH',
      help: 'HTTP basic authentication',
    },
    cookie: {
      ...list(several(kinds.cookie), 'NAME=VALUE', 'send this cookie to the site'),
      secret: true,
      env: 'SITEWALK_COOKIE',
    },
    proxy: { kind: text('a URL'), argument: 'URL', help: 'use this proxy, in place of https_proxy and its kin' },
    resolve: list(several(kinds.pin), 'HOST:PORT:ADDRESS', 'connect to this address for that host and port'),
    insecure: off('accept any TLS certificate'),
    render: off('load pages in Chrome, Chromium or Edge, for sites built by scripts'),
    browser: { kind: file, argument: 'PATH', help: 'the browser for --render' },
  },
  Audit: {
    report: list(several(file), 'FILE', 'write what to fix and every URL’s verdict, as .html, .csv or .jsonl'),
    links: list(several(file), 'FILE', 'write every link, with its text and verdict, as .csv or .jsonl'),
    verify: list(several(oneOf(VERIFICATIONS), { commas: true }), 'WHAT', `also check ${VERIFICATIONS.join(', ')}`),
    audit: off('keep the text of links and read the site’s own sitemaps, as a report does'),
    known: list(
      several(text('a file or URL')),
      'FILE|URL',
      'a sitemap, feed, list, log or folder to check for orphans',
    ),
    listOrphans: off('list the known pages that no link reaches'),
  },
  Runs: {
    state: { kind: file, argument: 'FILE', help: 'keep the crawl here, to resume, re-crawl cheaply and track changes' },
    offline: off('write from --state, with no request'),
    content: { kind: kinds.selector, argument: 'SELECTOR', help: 'only changes inside these elements move lastmod' },
  },
} satisfies Record<string, Record<string, Option>>;

const { Output, Scope, Requests, Audit, Runs } = OPTION_GROUPS;
export const OPTIONS = { ...Output, ...Scope, ...Requests, ...Audit, ...Runs };

/** The options that only the command has. */
export const COMMAND_OPTIONS = {
  failOn: list(several(failure, { commas: true }), 'NAMES', 'exit 3 if any URL has one of these verdicts or findings'),
  baseline: { kind: file, argument: 'FILE', help: 'fail only on what this earlier .jsonl report lacks' },
  json: off('print the result as JSON on stdout'),
  quiet: { ...off('print only errors'), short: 'q' },
  verbose: { ...off('print every request'), short: 'v' },
} satisfies Record<string, Option>;

export type Table = Record<string, Option>;

/** Options as a caller gives them. */
export type Given<Options extends Table> = { [Name in keyof Options]?: Options[Name]['kind']['input'] };

/** Options once they are checked, with their defaults. */
export type Settled<Options extends Table> = {
  [Name in keyof Options]: Options[Name] extends { default: unknown }
    ? NonNullable<ReturnType<Options[Name]['kind']['read']>>
    : ReturnType<Options[Name]['kind']['read']>;
};
