import { readFile } from 'node:fs/promises';
import type { Seed } from '../crawl/seed.js';
import { fileError } from '../errors.js';
import type { Cookies } from '../http/cookies.js';
import type { HttpResponse } from '../http/message.js';
import type { Settings } from '../options/settings.js';
import { robotsText } from '../robots/fetch.js';
import { Robots } from '../robots/matcher.js';
import { Policy } from '../rules/policy.js';
import type { ScopeSettings } from '../rules/url-rule.js';
import type { BuildFolder, Run } from '../store/run.js';
import { normaliseEscapes } from '../url/escapes.js';
import { commonFolder, type SiteNames, SiteUrls } from '../url/key.js';
import { counted } from '../words.js';
import type { CrawlContext } from './context.js';

/** A run that is ready to start. */
export interface Plan {
  run: Run;
  gateCookies: Cookies;
  /** Whether the site is on a loopback or private network. */
  isPrivate: boolean;
  /** The responses that came while finding the site. */
  preloaded: Map<string, HttpResponse>;
}

export function scopeOf(settings: Settings): ScopeSettings {
  const { include, exclude, omit, allowAction, ignore, maxDepth, maxPages, listOrphans, linksOnly } = settings;
  return { include, exclude, omit, allowAction, ignore, maxDepth, maxPages, listOrphans, linksOnly };
}

export async function readRobotsFile(path: string | undefined): Promise<string | undefined> {
  if (path === undefined) return undefined;
  return robotsText(await readFile(path).catch((error) => Promise.reject(fileError('read', path, error))));
}

/** The folder that bounds a start URL, given the URLs by which it came to its page. */
function boundOf(urls: readonly URL[], publicUrl: string | undefined): string {
  const [typed, landed] = [urls[0], urls.at(-1)].map((url) => normaliseEscapes((url as URL).pathname)) as [
    string,
    string,
  ];
  const holdsStart = (folder: string): boolean => folder.endsWith('/') && `${landed}/`.startsWith(folder);
  // A typed folder that redirects out of itself bounds nothing.
  const folder = holdsStart(typed) ? typed : '/';
  // A site that is served under its public folder already must not get that folder twice.
  const published = publicUrl === undefined ? '/' : normaliseEscapes(new URL(publicUrl).pathname);
  return published.startsWith(folder) && holdsStart(published) ? published : folder;
}

/** The site's names, given the URLs by which each start URL came to it. */
export function namesOf(starts: readonly (readonly URL[])[], settings: Settings): SiteNames {
  const { alias: aliases, publicUrl } = settings;
  const [first = []] = starts;
  const { origin } = first.at(-1) as URL;
  const bounds = [...new Set(starts.map((urls) => boundOf(urls, publicUrl)))];
  const folders = bounds.length > 1 ? bounds : undefined;
  const formerOrigins = [...new Set(first.map((url) => url.origin))].filter((other) => other !== origin);
  const parameters = { drop: settings.dropParam, keep: settings.keepParam };
  return { origin, folder: commonFolder(bounds), folders, formerOrigins, aliases, publicUrl, parameters };
}

export function announceCrawlDelay({ robots }: Seed, { ignore, onNotice }: Settings): void {
  const seconds = robots.crawlDelaySeconds;
  if (!seconds || ignore.includes('robots') || ignore.includes('crawl-delay')) return;
  const minutes = Math.ceil((seconds * 1000) / 60);
  const cost = minutes < 120 ? counted(minutes, 'minute') : counted(Math.round(minutes / 60), 'hour');
  onNotice?.(
    `robots.txt has Crawl-delay: ${seconds}, so every 1,000 pages take ${cost}. If the site is yours, pass --ignore crawl-delay.`,
  );
}

export function policyOf({ scope, robots, userAgent, hasCredentials, names, seeds }: Run): Policy {
  return new Policy({ settings: scope, robots: new Robots(robots, userAgent), hasCredentials, ...names }, seeds.flat());
}

/** Fixes the facts on which a run rests. */
export function planRun(seed: Seed, { credentials }: CrawlContext, settings: Settings, folder?: BuildFolder): Plan {
  const { last, gateCookies } = seed;
  const starts = [seed.hops, ...seed.others];
  const siteUrls = new SiteUrls(
    namesOf(
      starts.map((hops) => hops.map(({ url }) => url)),
      settings,
    ),
  );
  const onSite = starts.map((hops) => hops.slice(hops.findLastIndex(({ url }) => url.origin !== last.url.origin) + 1));

  const { names } = siteUrls;
  const { linksIn, content, render, userAgent } = settings;
  const run: Run = {
    stage: 'open',
    names,
    reading: { linksIn, content, render },
    full: settings.state !== undefined || wantsExtras(settings),
    seeds: onSite.map((hops) => hops.map(({ url }) => siteUrls.of(url))),
    folder,
    lastmod: settings.lastmod,
    robots: seed.robotsText,
    userAgent,
    hasCredentials: Object.keys(credentials).length > 0,
    scope: scopeOf(settings),
    audit: wantsAudit(settings) ? { verify: [...new Set(settings.verify)], hasWholeSitemap: false } : undefined,
    counters: [],
    hasBaseline: false,
    requests: 0,
    bytes: 0,
    seconds: 0,
    crawledAt: 0,
  };
  const preloaded = new Map(
    onSite.flat().flatMap(({ url, response }) => (response ? [[url.pathname + url.search, response] as const] : [])),
  );
  return { run, gateCookies, preloaded, isPrivate: last.response?.isPrivate === true };
}

const wantsAudit = ({ audit, report, links, verify }: Settings): boolean =>
  audit || report.length + links.length + verify.length > 0;

export const wantsExtras = ({ images, videos, hreflang }: Settings): boolean => images || videos || hreflang;
