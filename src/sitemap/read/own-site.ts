import { areTwins, isOnSite, type SiteUrls } from '../../url/key.js';

const HOST_AND_PATH = /^((?:[\w-]+\.)+[a-z]{2,}|localhost|\d+(?:\.\d+){3})(:\d+)?(\/.*)$/i;

/** Tells which values of a list are about the site that is being crawled. Without a site, none is another's. */
export class OwnSite {
  readonly #siteUrls: SiteUrls | undefined;
  readonly #homes: URL[];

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
    const url = host && path.startsWith('/') && this.#siteUrls ? URL.parse(`http://${host}`) : null;
    if (!url || !/^[\w.-]+\.\w+$|^localhost$/.test(url.hostname)) return path;
    return (this.#homeOf(url) ?? url).origin + path;
  }

  /** Analytics tools write URLs without a scheme. Anything else, such as `report.pdf/x`, might be a relative path. */
  withScheme(value: string): string {
    const [, host, port = '', path = ''] = HOST_AND_PATH.exec(value) ?? [];
    const url = host ? URL.parse(`http://${host}${port}`) : null;
    const home = url && this.#homeOf(url);
    return home ? home.origin + path : value;
  }

  #homeOf(url: URL): URL | undefined {
    return this.#homes.find((home) => areTwins(home, Object.assign(new URL(url), { port: home.port })));
  }
}

export const lacksScheme = (value: string): boolean => HOST_AND_PATH.test(value);
