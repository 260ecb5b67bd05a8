import { SitewalkError } from '../../errors.js';
import { counted, grouped } from '../../words.js';
import { rootOf } from '../loc.js';
import { MIN_URL_LENGTH, quoted } from '../protocol.js';
import type { WritePlan } from './options.js';
import { EntryProblem, locationOf } from './serialise.js';

export type Entries<T> = Iterable<T> | AsyncIterable<T>;

export function stopIfAborted(signal: AbortSignal | undefined): void {
  if (!signal?.aborted) return;
  throw new SitewalkError('interrupted', 'Interrupted before the sitemap was written.', { cause: signal.reason });
}

/** Takes a caller's entries one by one, and holds them to the rules that concern a sitemap as a whole. */
export class Intake {
  count = 0;
  /** The URL of the folder that the files are served from. Known from the first entry on. */
  base = '';
  readonly #plan: WritePlan;
  #root: string | undefined;
  #outside = 0;
  #firstOutside = '';
  #tooShort: string | undefined;

  constructor(plan: WritePlan) {
    this.#plan = plan;
  }

  /** Calls `accept` with each entry and its URL as written, waiting only when it returns a promise. */
  async run<T extends { url: string }>(
    entries: Entries<T>,
    accept: (entry: T, url: string) => Promise<void> | undefined,
  ): Promise<void> {
    if (typeof entries === 'object' && entries !== null && Symbol.iterator in entries) {
      // `for await` would add a promise to every entry.
      for (const entry of entries) {
        const pause = this.#take(entry, accept);
        if (pause) await pause;
      }
    } else if (typeof entries?.[Symbol.asyncIterator] === 'function') {
      for await (const entry of entries) {
        const pause = this.#take(entry, accept);
        if (pause) await pause;
      }
    } else throw new SitewalkError('usage', 'The entries are not a list; give an array or another iterable.');
    if (this.count === 0) throw new SitewalkError('input', 'There are no entries, and a sitemap needs at least one.');
  }

  warnings(): string[] {
    if (this.#plan.names.isHtml) return [];
    const warnings = [];
    if (this.#outside > 0) {
      warnings.push(
        `A sitemap served from ${this.base} covers only that folder, so search engines may ignore ` +
          `${counted(this.#outside, 'URL')} outside it, such as ${this.#firstOutside}; serve it from a folder above them.`,
      );
    }
    if (this.#tooShort) {
      warnings.push(
        `${this.#tooShort} is shorter than the ${MIN_URL_LENGTH} characters that the sitemap schema asks for.`,
      );
    }
    return warnings;
  }

  #take<T extends { url: string }, R>(entry: T, accept: (entry: T, url: string) => R): R {
    stopIfAborted(this.#plan.signal);
    this.count++;
    try {
      const url = locationOf(entry, this.#root);
      this.#place(url);
      return accept(entry, url);
    } catch (error) {
      if (!(error instanceof EntryProblem)) throw error;
      const name = `Entry ${grouped(this.count)} (${quoted(typeof entry === 'object' ? entry?.url : entry)})`;
      throw new SitewalkError('input', `${name} is invalid: ${error.message}.`);
    }
  }

  #place(url: string): void {
    if (this.#root === undefined) {
      this.#root = rootOf(url);
      this.base = this.#plan.baseUrl ?? this.#root;
    }
    if (!url.startsWith(this.#root)) {
      throw new EntryProblem(`it is not on ${this.#root} as the first is; write one sitemap for each scheme and host`);
    }
    if (this.base !== this.#root && !url.startsWith(this.base) && this.#outside++ === 0) this.#firstOutside = url;
    if (url.length < MIN_URL_LENGTH) this.#tooShort = url;
  }
}
