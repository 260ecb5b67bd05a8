import { createRequire } from 'node:module';
import type { CookieJar } from 'tough-cookie';

const nameOf = (pair: string): string => pair.split('=')[0]?.trim() ?? '';

/** The cookies that the site sets during one run. They are held in memory only. */
export class Cookies {
  /** Goes up whenever a cookie is new or has a new value. */
  version = 0;
  #jar?: CookieJar;

  keep(lines: string[], url: string): void {
    if (!this.#jar) {
      // Loaded on the first cookie, since its list of public suffixes takes a while.
      const library: typeof import('tough-cookie') = createRequire(import.meta.url)('tough-cookie');
      this.#jar = new library.CookieJar(undefined, { looseMode: true });
    }
    for (const line of lines) {
      const before = this.#jar.getCookieStringSync(url, { allPaths: true });
      this.#jar.setCookieSync(line, url, { ignoreError: true });
      if (this.#jar.getCookieStringSync(url, { allPaths: true }) !== before) this.version++;
    }
  }

  /** The Cookie header for a URL. A cookie that the site has renewed replaces the user's of that name. */
  header(url: string, given: string | undefined): string | undefined {
    const kept = this.#jar?.getCookieStringSync(url);
    if (!kept || !given) return kept || given;
    const renewed = new Set(kept.split(';').map(nameOf));
    return [...given.split(/;\s*/).filter((pair) => !renewed.has(nameOf(pair))), kept].join('; ');
  }
}
