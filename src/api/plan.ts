import { readFile } from 'node:fs/promises';
import { probeMissingPage } from '../crawl/missing-probe.js';
import type { Seed } from '../crawl/seed.js';
import { fileError } from '../errors.js';
import { requestFor } from '../http/download.js';
import type { HttpResponse } from '../http/message.js';
import type { Settings } from '../options/settings.js';
import type { MissingPage } from '../parse/missing.js';
import { robotsText } from '../robots/fetch.js';
import { Policy, type ScopeSettings } from '../rules/policy.js';
import type { Run } from '../store/run.js';
import { normaliseEscapes } from '../url/escapes.js';
import { type SiteNames, SiteUrls } from '../url/key.js';
import { counted } from '../words.js';
import type { CrawlContext } from './context.js';

/** A run that is ready to start. */
export interface Plan {
  run: Run;
  missingPage?: MissingPage;
  /** The replies that came while finding the site. */
  preloaded: Map<string, HttpResponse>;
}

export function scopeOf({ include, exclude, omit, ignore, maxDepth, maxPages, listOrphans }: Settings): ScopeSettings {
  return { include, exclude, omit, ignore, maxDepth, maxPages, listOrphans };
}

export async function readRobotsFile(path: string | undefined): Promise<string | undefined> {
  if (path === undefined) return undefined;
  return robotsText(await readFile(path).catch((error) => Promise.reject(fileError('read', path, error))));
}

/** The site's names, given the URLs by which the start URL came to it. */
export function namesOf(urls: readonly URL[], settings: Settings): SiteNames {
  const { origin, pathname } = urls.at(-1) as URL;
  const typed = (urls[0] as URL).pathname;
  // A typed folder that redirects out of itself bounds nothing.
  const folder =
    typed.endsWith('/') && `${normaliseEscapes(pathname)}/`.startsWith(normaliseEscapes(typed))
      ? normaliseEscapes(typed)
      : '/';
  const formerOrigins = [...new Set(urls.map((url) => url.origin))].filter((other) => other !== origin);
  const parameters = { drop: settings.dropParam, keep: settings.keepParam };
  return { origin, folder, formerOrigins, aliases: settings.alias, publicUrl: settings.publicUrl, parameters };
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

/** Fixes the facts on which a run rests. `tokens` are the parameters that were found to select nothing. */
export async function planRun(
  landing: Seed,
  { scheduler }: CrawlContext,
  settings: Settings,
  tokens: string[],
): Promise<Plan> {
  const { hops, last } = landing;
  const urls = hops.map(({ url }) => url);
  const dropped = settings.ignore.includes('traps') ? [] : tokens;
  const siteUrls = new SiteUrls(namesOf(urls, { ...settings, dropParam: [...settings.dropParam, ...dropped] }));
  const onSite = hops.slice(hops.findLastIndex(({ url }) => url.origin !== last.url.origin) + 1);
  const scope = scopeOf(settings);
  const policy = new Policy(scope, landing.robots, siteUrls.names, []);
  const isUp = last.response?.status === 200;

  const missing = isUp && policy.obeys('soft-404') ? await probeMissingPage(scheduler, siteUrls, policy) : undefined;
  if (isUp) scheduler.canary = requestFor(last.url, 'none');

  const { names } = siteUrls;
  const { linksIn, content, render, userAgent } = settings;
  const run: Run = {
    stage: 'open',
    names,
    reading: { linksIn, content, render, hasMissingPage: missing !== undefined },
    full: settings.state !== undefined || wantsExtras(settings),
    entrance: onSite.map(({ url }) => siteUrls.of(url)),
    robots: landing.robotsText,
    userAgent,
    scope,
    missingLanding: missing?.landing,
    cuts: [],
    counters: [],
    tokens,
    hasBaseline: false,
    requests: 0,
    bytes: 0,
    seconds: 0,
    crawledAt: 0,
  };
  const preloaded = new Map(
    onSite.flatMap(({ url, response }) => (response ? [[url.pathname + url.search, response] as const] : [])),
  );
  return { run, missingPage: missing?.page, preloaded };
}

export const wantsExtras = ({ images, videos, hreflang }: Settings): boolean => images || videos || hreflang;
