import { areTwins, detached, isOnSite, type SiteUrls } from '../../url/key.js';

const HOST_AND_PATH = /^((?:(?:[\w-]+\.)+[a-z]{2,}|localhost|\d+(?:\.\d+){3})(?::\d+)?)(\/.*)$/i;
const MAX_HOSTS = 1000;

/** A host's origin as written and, if it is a name of the site, as the site has it. Empty for what is no host. */
interface Origin {
  written?: string;
  home?: string;
}

/** Tells which values of a list are about the site that is being crawled. Without a site, none is another's. */
export class OwnSite {
  readonly #siteUrls: SiteUrls | undefined;
  readonly #homes: URL[];
  readonly #origins = new Map<string, Origin>();

  constructor(siteUrls?: SiteUrls) {
    this.#siteUrls = siteUrls;
    const { origin, aliases = [], publicUrl } = siteUrls?.names ?? {};
    this.#homes = [origin, ...aliases, publicUrl].flatMap((url) => (url ? new URL(url) : []));
  }

  /** The typed folder, or `/`. */
  get folder(): string {
    return this.#siteUrls?.names.folder ?? '/';
  }

  has(value: string): boolean {
    return !this.#siteUrls || isOnSite(this.#siteUrls.ofText(this.withScheme(value)));
  }

  /** A path that a log or an export gives beside its host. These leave out the port, or give one that a proxy hides. */
  join(host: string | undefined, path: string): string {
    const origin = host && path.startsWith('/') && this.#siteUrls ? this.#originOf(host) : undefined;
    return (origin?.home ?? origin?.written ?? '') + path;
  }

  /** Analytics tools write URLs without a scheme. Anything else, such as `report.pdf/x`, might be a relative path. */
  withScheme(value: string): string {
    const [, host, path] = HOST_AND_PATH.exec(value) ?? [];
    const home = host && this.#originOf(host).home;
    return home ? home + path : value;
  }

  /** Millions of lines name the same few hosts. */
  #originOf(host: string): Origin {
    const known = this.#origins.get(host);
    if (known) return known;
    const url = URL.parse(`http://${host}`);
    const isHost = url !== null && /^[\w.-]+\.\w+$|^localhost$/.test(url.hostname);
    const origin = isHost ? { written: url.origin, home: this.#homeOf(url)?.origin } : {};
    if (this.#origins.size < MAX_HOSTS) this.#origins.set(detached(host), origin);
    return origin;
  }

  #homeOf(url: URL): URL | undefined {
    return this.#homes.find((home) => areTwins(home, Object.assign(new URL(url), { port: home.port })));
  }
}

export const lacksScheme = (value: string): boolean => HOST_AND_PATH.test(value);
