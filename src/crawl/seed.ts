import { SitewalkError } from '../errors.js';
import type { HttpClient } from '../http/client.js';
import { Cookies } from '../http/cookies.js';
import { requestFor, unreachable } from '../http/download.js';
import { type Failure, type HttpResponse, isRedirect, locationOf, MAX_REDIRECTS } from '../http/message.js';
import type { Scheduler } from '../http/scheduler.js';
import { parseLinkHeader, refreshesOf } from '../parse/directives.js';
import type { Markup } from '../parse/html/markup.js';
import { fetchRobots } from '../robots/fetch.js';
import { Robots } from '../robots/matcher.js';
import type { Ignorable } from '../rules/url-rule.js';
import { areTwins, isLoopback, isWeb } from '../url/key.js';
import { markupOf, signalsOf } from './parser-input.js';

export interface SeedSettings {
  userAgent: string;
  ignore: readonly Ignorable[];
  /** Rules that stand in for the site's own. */
  robotsText?: string;
  /** Whether a URL is one that no redirect or canonical may lead the requests to. */
  avoids(url: URL): boolean;
  credentials: Record<string, string>;
  onNotice?: (message: string) => void;
}

export interface Hop {
  url: URL;
  /** Absent when robots.txt forbids the URL. */
  response?: HttpResponse;
  markup?: Markup;
}

/** Where the start URL leads. The last hop's origin is the site. */
export interface Seed {
  hops: Hop[];
  last: Hop;
  /** The same for each further start URL. */
  others: Hop[][];
  robotsText: string;
  robots: Robots;
  /** The cookies of a gate that sent the start URL back to itself. Otherwise empty. */
  gateCookies: Cookies;
}

/** The start URL may move to its twin. TLS has a port of its own, so a change of scheme may change the port. */
function isMove(from: URL, to: URL): boolean {
  if (to.origin === from.origin || !isWeb(to)) return false;
  const samePort = new URL(to);
  samePort.port = from.port;
  return areTwins(from, to.protocol === from.protocol ? to : samePort);
}

const baseOf = (url: URL, markup: Markup | undefined): string => (URL.parse(markup?.base ?? '', url.href) ?? url).href;

/** Where a page sends the visitor at once, by its status or by a refresh. */
export function redirectOf({ url, response, markup }: Hop): URL | null {
  if (!response) return null;
  if (isRedirect(response.status)) return locationOf(response, url.href);
  const refreshes = response.status === 200 ? refreshesOf(signalsOf(response.headers)?.refresh ?? [], markup) : [];
  const refresh = refreshes.find((one) => one.isRedirect);
  const target = refresh ? URL.parse(refresh.href, refresh.inHeader ? url.href : baseOf(url, markup)) : null;
  return target?.href.split('#')[0] === url.href.split('#')[0] ? null : target;
}

export function canonicalOf({ url, response, markup }: Hop): URL | null {
  const inHeader = parseLinkHeader((response && signalsOf(response.headers)?.link) ?? []).find(({ rels }) =>
    rels.includes('canonical'),
  );
  const href = markup?.canonicals[0] ?? inHeader?.href;
  return href ? URL.parse(href, markup?.canonicals.length ? baseOf(url, markup) : url.href) : null;
}

/** Finds the site: follows the start URL to where it lands, under each origin's robots.txt. */
export class SeedResolver {
  readonly #scheduler: Scheduler;
  readonly #client: HttpClient;
  readonly #settings: SeedSettings;
  readonly #robots = new Map<string, Pick<Seed, 'robotsText' | 'robots'>>();
  readonly #cookies = new Cookies();
  #wasSecure = false;

  constructor(scheduler: Scheduler, client: HttpClient, settings: SeedSettings) {
    this.#scheduler = scheduler;
    this.#client = client;
    this.#settings = settings;
  }

  /** `schemeTyped` is false when https is only assumed. */
  async resolve(start: URL, schemeTyped: boolean, otherStarts: readonly URL[] = []): Promise<Seed> {
    const mayBePlain = !schemeTyped && Object.keys(this.#settings.credentials).length === 0;
    const hops = await this.#follow(mayBePlain ? await this.#chooseScheme(start) : start);
    const moved = await this.#followCanonical(hops.at(-1) as Hop);
    hops.push(...moved);
    const last = hops.at(-1) as Hop;
    const isGated = new Set(hops.map(({ url }) => url.href)).size < hops.length;
    const others: Hop[][] = [];
    for (const { pathname, search } of otherStarts)
      others.push(await this.#follow(new URL(last.url.origin + pathname + search), { mayMove: false }));
    return {
      hops,
      last,
      others,
      gateCookies: isGated ? this.#cookies : new Cookies(),
      ...(await this.rulesOf(last.url.origin)),
    };
  }

  /** Takes a URL's origin as the site, wherever the URL leads. */
  async stay(url: URL): Promise<Seed> {
    const last = await this.visit(url);
    return { hops: [last], last, others: [], gateCookies: new Cookies(), ...(await this.rulesOf(url.origin)) };
  }

  /** Admits an origin as the site, and reads its robots.txt. */
  async rulesOf(origin: string, retries?: number): Promise<Pick<Seed, 'robotsText' | 'robots'>> {
    const known = this.#robots.get(origin);
    if (known) return known;
    const { ignore, userAgent, robotsText: given } = this.#settings;
    if (origin.startsWith('https:') || !this.#wasSecure) this.#client.trust(origin);
    const needed = given === undefined && !ignore.includes('robots');
    const avoids = (url: URL): boolean => url.origin !== origin && this.#settings.avoids(url);
    const fetched = await fetchRobots(this.#scheduler, origin, { needed, avoids, retries });
    const rules = { robotsText: given ?? fetched, robots: new Robots(given ?? fetched, userAgent) };
    this.#robots.set(origin, rules);
    if (!ignore.includes('robots') && !ignore.includes('crawl-delay'))
      this.#scheduler.throttle.keepApart(rules.robots.crawlDelaySeconds * 1000);
    return rules;
  }

  async #chooseScheme(secure: URL): Promise<URL> {
    try {
      await this.rulesOf(secure.origin, 0);
    } catch (error) {
      if (!(error instanceof SitewalkError) || error.code !== 'unreachable') throw error;
      const { kind, code } = (error.cause ?? {}) as Partial<Failure>;
      if (code === 'ENOTFOUND' || (kind === 'setup' && code !== 'NO_TLS')) throw error;
      if (kind) return new URL(secure.href.replace(/^https:/, 'http:'));
    }
    return secure;
  }

  async #follow(start: URL, { mayMove = true } = {}): Promise<Hop[]> {
    const hops: Hop[] = [];
    for (let url: URL | null = start; url && hops.length <= MAX_REDIRECTS; ) {
      const hop = await this.visit(url);
      hops.push(hop);
      const next = redirectOf(hop);
      url =
        next && (next.origin === url.origin || (mayMove && isMove(url, next) && !this.#settings.avoids(next)))
          ? next
          : null;
    }
    return hops;
  }

  /** Moves to the twin that the page calls canonical, if that serves a page of its own. */
  async #followCanonical(hop: Hop): Promise<Hop[]> {
    const canonical = canonicalOf(hop);
    if (!canonical || !isMove(hop.url, canonical) || this.#settings.avoids(canonical)) return [];
    // A development server's name for itself is no better than the one that was typed.
    if (isLoopback(canonical.hostname) && canonical.hostname !== hop.url.hostname) return [];
    if (hop.url.protocol === 'https:' && canonical.protocol === 'http:') return [];
    try {
      const hops = await this.#follow(new URL(canonical.origin + hop.url.pathname + hop.url.search));
      const last = hops.at(-1);
      return last?.markup && last.url.origin === canonical.origin ? hops : [];
    } catch (error) {
      if (!(error instanceof SitewalkError) || error.code !== 'unreachable') throw error;
      this.#settings.onNotice?.(
        `The start page calls ${canonical.origin} canonical, but the crawl stays on ${hop.url.origin}. ${error.message}`,
      );
      return [];
    }
  }

  /** Requests one URL, unless robots.txt forbids it. */
  async visit(url: URL): Promise<Hop> {
    const { robots } = await this.rulesOf(url.origin);
    this.#wasSecure ||= url.protocol === 'https:';
    const request = requestFor(url, 'pages');
    if (!this.#settings.ignore.includes('robots') && robots.forbids(request.path)) return { url };
    // Once a URL has been secure, even an origin that was trusted before gets no credentials in the clear.
    if (this.#wasSecure && url.protocol === 'http:') this.#client.distrust(url.origin);
    const response = await this.#scheduler.get({ ...request, cookies: this.#cookies, isStart: true });
    if (response.status === 0) throw unreachable(url, response);
    return { url, response, markup: markupOf(response) };
  }
}
