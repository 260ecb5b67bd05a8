import { createRequire } from 'node:module';
import type { CookieJar } from 'tough-cookie';

/** A forum may set a cookie for every page that is read, and servers refuse headers over 8 KiB. The earliest stay. */
const MAX_COOKIES = 150;
const MAX_HEADER_LENGTH = 6000;

const nameOf = (pair: string): string => pair.split('=', 1)[0]?.trim() ?? '';

/** The cookies that the site sets during one run. They are held in memory only. */
export class Cookies {
  /** Goes up whenever a cookie is new or has a new value. */
  version = 0;
  readonly #pairs = new Map<string, string>();
  #length = 0;
  #jar?: CookieJar;

  /** Returns whether any of the cookies had a new name. */
  keep(lines: string[], url: string): boolean {
    if (!this.#jar) {
      // Loaded on the first cookie, since its list of public suffixes takes a while.
      const library: typeof import('tough-cookie') = createRequire(import.meta.url)('tough-cookie');
      this.#jar = new library.CookieJar(undefined, { looseMode: true });
    }
    const { size } = this.#pairs;
    for (const line of lines) {
      const [pair = ''] = line.split(';', 1);
      const before = this.#pairs.get(nameOf(pair));
      const length = this.#length + pair.length - (before?.length ?? 0);
      if (length > MAX_HEADER_LENGTH || (before === undefined && this.#pairs.size >= MAX_COOKIES)) continue;
      this.#jar.setCookieSync(line, url, { ignoreError: true });
      this.#pairs.set(nameOf(pair), pair);
      this.#length = length;
      if (pair !== before) this.version++;
    }
    return this.#pairs.size > size;
  }

  /** The Cookie header for a URL. A cookie that the site has renewed replaces the user's of that name. */
  header(url: string, given: string | undefined): string | undefined {
    const kept = this.#jar?.getCookieStringSync(url);
    if (!kept || !given) return kept || given;
    const renewed = new Set(kept.split(';').map(nameOf));
    return [...given.split(/;\s*/).filter((pair) => !renewed.has(nameOf(pair))), kept].join('; ');
  }
}
