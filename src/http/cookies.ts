import { createRequire } from 'node:module';
import type { CookieJar } from 'tough-cookie';

/** Servers refuse headers over 8 KiB. */
const MAX_HEADER_LENGTH = 6000;
/** A shorter value is a choice, such as a language, and no session. */
const MIN_SESSION_LENGTH = 16;

const pairOf = (line: string): string => line.split(';', 1)[0]?.trim() ?? '';
const nameOf = (pair: string): string => pair.split('=', 1)[0]?.trim() ?? '';

/** The cookies that the site has given one visitor. They are held in memory only. */
export class Cookies {
  readonly #received: [line: string, url: string][];
  #jar?: CookieJar;

  /** A visitor who starts with the cookies of `earlier`, and adds none to them. */
  constructor(earlier?: Cookies) {
    this.#received = earlier ? [...earlier.#received] : [];
  }

  /** How many Set-Cookie lines were kept. */
  get size(): number {
    return this.#received.length;
  }

  get lines(): string[] {
    return this.#received.map(([line]) => line);
  }

  get names(): string[] {
    return [...new Set(this.lines.map(nameOf))];
  }

  keep(lines: string[], url: string): void {
    for (const line of lines) {
      const length = this.#received.reduce((sum, [kept]) => sum + pairOf(kept).length, pairOf(line).length);
      if (length <= MAX_HEADER_LENGTH) this.#received.push([line, url]);
    }
    this.#jar = undefined;
  }

  /** The Cookie header for a URL. A cookie of the site's replaces a given one of that name. */
  header(url: string, given: string): string {
    if (this.size === 0) return given;
    this.#jar ??= this.#fillJar();
    const kept = this.#jar.getCookieStringSync(url).split('; ');
    const names = kept.map(nameOf);
    return [...given.split(/;\s*/).filter((pair) => !names.includes(nameOf(pair))), ...kept].filter(Boolean).join('; ');
  }

  /** Most cookies are never sent back, so the library and its list of public suffixes load only now. */
  #fillJar(): CookieJar {
    const library: typeof import('tough-cookie') = createRequire(import.meta.url)('tough-cookie');
    const jar = new library.CookieJar(undefined, { looseMode: true });
    for (const [line, url] of this.#received) jar.setCookieSync(line, url, { ignoreError: true });
    return jar;
  }
}

/** The user's Cookie header, with the new value of any session that these Set-Cookie lines renew. */
export function withRenewals(header: string, lines: string[]): string {
  const sessions = lines.map(pairOf).filter((pair) => pair.length - nameOf(pair).length > MIN_SESSION_LENGTH);
  return header
    .split(/;\s*/)
    .map((pair) => sessions.find((renewed) => nameOf(renewed) === nameOf(pair)) ?? pair)
    .join('; ');
}
