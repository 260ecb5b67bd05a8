import { FilePaths } from './files-as-urls.js';
import type { OwnSite } from './own-site.js';

/** Lists that have one record on each line, and are no tables: logs, and what commands print. */

export interface LineReader {
  /** The URL or path on a line. It is empty when the line is about no page, and undefined when it is not understood. */
  read(line: string): string | undefined;
  /** A log may be far larger than a list, and names most pages many times. */
  isLog?: boolean;
  problem?(): string | undefined;
}

const ASSET =
  /\.(?:css|[cm]?js|map|json|xml|txt|webmanifest|ico|png|jpe?g|gif|svg|webp|avif|bmp|woff2?|[ot]tf|eot|mp[34]|webm|swf)$/i;

/** Scanners ask for all sorts of things, so only what a visitor got is known to have been a page. */
function served(method: string | undefined, target: string, status: string | undefined): string {
  const isPage = method === 'GET' && (status === '200' || status === '304') && !ASSET.test(target.replace(/\?.*/s, ''));
  return isPage ? target : '';
}

/** The common and combined formats of Apache and nginx, perhaps with the virtual host in front. */
const COMBINED = /^(?:(\S+:\d+) (?=\S+ \S+ \S+ \[))?[^"[]*\[[^\]]+\] "((?:[^"\\]|\\.)*)" (\d{3}) /;

/** The server writes a byte outside ASCII as \xHH. */
const withoutLogEscapes = (target: string): string =>
  target.replace(/\\x([\da-f]{2})/gi, '%$1').replace(/\\(["\\])/g, '$1');

const combinedLog = (site: OwnSite): LineReader => ({
  isLog: true,
  read(line) {
    const [, host, request, status] = COMBINED.exec(line) ?? [];
    if (request === undefined) return undefined;
    const [, method, target = ''] = /^(\S+) (.*?)(?: HTTP\/[\d.]+)?$/.exec(request) ?? [];
    return site.join(host, served(method, target.includes('\\') ? withoutLogEscapes(target) : target, status));
  },
});

/** The W3C format of IIS. A Fields line names the columns, and may change them midway. */
function w3cLog(site: OwnSite): LineReader {
  let fields: string[] = [];
  return {
    isLog: true,
    read(line) {
      if (line.startsWith('#Fields:')) fields = line.toLowerCase().split(/\s+/).slice(1);
      if (line.startsWith('#')) return '';
      const values = line.split(/\s+/);
      const field = (name: string): string | undefined => values[fields.indexOf(name)]?.replace(/^-$/, '');
      const [path, query, status] = ['cs-uri-stem', 'cs-uri-query', 'sc-status'].map(field);
      if (path === undefined || status === undefined || values.length !== fields.length) return undefined;
      return site.join(
        field('cs-host'),
        served(field('cs-method') ?? 'GET', query ? `${path}?${query}` : path, status),
      );
    },
  };
}

/** The Wayback Machine's index: a sort key, a time, the URL, its type and its status. A revisit has no status. */
const waybackIndex = (): LineReader => ({
  isLog: true,
  read(line) {
    const [, url, status] = /^\S+ \d{14} (\S+) \S+ (\d{3}|-)(?: |$)/.exec(line) ?? [];
    return url === undefined ? undefined : served('GET', url, status);
  },
});

/** A count before or after each URL, as from `uniq -c`. */
const countedUrls = (): LineReader => ({
  read(line) {
    const [, before, after] = /^\d+ +((?:https?:\/)?\/\S*)$|^((?:https?:\/)?\/\S*) +\d[\d,.]*$/i.exec(line) ?? [];
    return before ?? after;
  },
});

/** What `find .` prints in a document root. */
function foundFiles(site: OwnSite): LineReader {
  const paths = new FilePaths(site.folder);
  return {
    read: (line) => (/^\.([/\\]|$)/.test(line) ? (paths.of(line.slice(2).replaceAll('\\', '/')) ?? '') : undefined),
    problem: () => paths.problem(),
  };
}

const FORMATS: ((site: OwnSite) => LineReader)[] = [w3cLog, combinedLog, waybackIndex, countedUrls, foundFiles];

/** A reader for the format that most of these lines have, if they have one. */
export function lineReaderFor(sample: string, site: OwnSite): LineReader | undefined {
  const lines = sample.split(/[\r\n]+/).map((line) => line.trim());
  const isRecord = (line: string): boolean => line !== '' && !line.startsWith('#');
  const fits = ({ read }: LineReader): boolean =>
    lines.filter((line) => read(line) !== undefined && isRecord(line)).length * 2 > lines.filter(isRecord).length;
  return FORMATS.find((format) => fits(format(site)))?.(site);
}
