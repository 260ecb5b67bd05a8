import type { Extras } from '../parse/facts.js';
import type { PageVideo } from '../parse/metadata.js';
import type { UrlId } from '../store/fetch-record.js';
import type { Analysis } from './analyse.js';

/** Enough pages to tell what the site repeats, in little memory. */
const SAMPLE_PAGES = 2000;
/** What this many pages show belongs to the layout if they are most of the site, and what `many` show does anyhow. */
const REPEATED = { few: 3, many: 50 };

const addressOf = (video: PageVideo): string => video.contentUrl ?? video.playerUrl ?? '';

/** The images and videos of each page. One that belongs to the layout, such as a logo, is given only once. */
export class PageMedia {
  readonly #analysis: Analysis;
  /** Whether each one of the layout's has been given. */
  readonly #layout = new Map<string, boolean>();

  constructor(analysis: Analysis) {
    const { crawled, graph, listed } = analysis;
    this.#analysis = analysis;
    const step = Math.ceil(listed.length / SAMPLE_PAGES);
    const counts = new Map<string, number>();
    let pages = 0;
    for (let index = 0; index < listed.length; index += step) {
      if (graph.kind(listed[index]) !== 'page') continue;
      pages++;
      const { images = [], videos = [] } = crawled.store.extras(listed[index]);
      for (const key of new Set([...images, ...videos.map(addressOf)])) counts.set(key, (counts.get(key) ?? 0) + 1);
    }
    for (const [key, count] of counts)
      if (count >= REPEATED.many || (count >= REPEATED.few && count > pages / 2)) this.#layout.set(key, false);
  }

  /** Call it once for a page. */
  of(id: UrlId): Pick<Extras, 'images' | 'videos'> {
    const { images, videos } = this.#analysis.crawled.store.extras(id);
    return {
      images: images?.filter((key) => this.#isDue(key)),
      videos: videos?.filter((video) => this.#isDue(addressOf(video))),
    };
  }

  #isDue(key: string): boolean {
    const wasGiven = this.#layout.get(key);
    if (wasGiven === false) this.#layout.set(key, true);
    return !wasGiven;
  }
}
