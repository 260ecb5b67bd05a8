import { FLAG } from '../parse/facts.js';
import { isReadable, type UrlId } from '../store/fetch-record.js';
import type { Crawled } from './crawled.js';

/** A build or deploy gives at least this many pages new dates, each within this many seconds of another. */
export const DEPLOY = { pages: 3, seconds: 600 };

/** In seconds since the epoch, or 0 for none. */
export type StatedDate = [seconds: number, source: 'header' | 'page'];

/** Chooses between the date in a page's markup and that of its Last-Modified header or its file. */
export class StatedDates {
  readonly #crawled: Crawled;
  /** The span of the header times that most pages share, if they do. */
  readonly #build?: { from: number; to: number };

  constructor(crawled: Crawled) {
    this.#crawled = crawled;
    this.#build = this.#findBuild();
  }

  of(id: UrlId): StatedDate {
    const { graph, run } = this.#crawled;
    const header: StatedDate = [this.#headerTime(id), 'header'];
    const page: StatedDate = [graph.pageDate(id), 'page'];
    if (run.lastmod) return run.lastmod === 'header' ? header : run.lastmod === 'page' ? page : [0, 'page'];
    // A server's time is at least when the page went online. A file's time says only when the build ran.
    const isVoid = header[0] === 0 || (run.folder !== undefined && this.#isBuildTime(header[0]));
    return isVoid || (this.#build && page[0] > 0) ? page : header;
  }

  #headerTime(id: UrlId): number {
    const { graph } = this.#crawled;
    return graph.hasFlag(id, FLAG.datedByPage) ? 0 : graph.modified(id);
  }

  #isBuildTime(seconds: number): boolean {
    return this.#build !== undefined && seconds >= this.#build.from && seconds <= this.#build.to;
  }

  /** A run of times that holds most pages must hold the middle one, so it is grown from there. */
  #findBuild(): { from: number; to: number } | undefined {
    const { graph, run } = this.#crawled;
    // A typed array's `from` and `filter` would first list a million times on the heap.
    const timesOf = (test: (id: UrlId) => boolean): Uint32Array => {
      const ids = graph.where((id) => test(id) && this.#headerTime(id) > 0);
      return new Uint32Array(ids.length).map((_, index) => this.#headerTime(ids[index])).sort();
    };
    const pages = timesOf((id) => graph.kind(id) === 'page');
    if (pages.length === 0) return undefined;
    const all = timesOf((id) => isReadable(graph.kind(id)));
    let first = all.indexOf(pages[pages.length >> 1]);
    let last = first;
    while (first > 0 && all[first] - all[first - 1] <= DEPLOY.seconds) first--;
    while (last < all.length - 1 && all[last + 1] - all[last] <= DEPLOY.seconds) last++;
    const [from, to] = [all[first], all[last]];
    const shared = pages.reduce((count, seconds) => count + Number(seconds >= from && seconds <= to), 0);
    return shared > pages.length / 2 && (run.folder || shared >= DEPLOY.pages) ? { from, to } : undefined;
  }
}
