import type { Tag } from './xml-reader.js';

const FEED_ROOTS = ['rss', 'RDF', 'feed'];
const ITEMS = ['item', 'entry'];

export const isFeed = ({ local }: Tag): boolean => FEED_ROOTS.includes(local);

/** Finds the page of each item of an RSS or Atom feed. */
export class FeedLinks {
  readonly #onUrl: (url: string) => void;
  /** The open elements, each with the base of the links inside it. */
  readonly #open: { tag: Tag; base: string | undefined }[] = [];
  #text: string | undefined;

  constructor(onUrl: (url: string) => void) {
    this.#onUrl = onUrl;
  }

  open(tag: Tag): void {
    const parent = this.#open.at(-1);
    const attribute = (name: string): string | undefined => tag.attributes[name]?.value;
    const base = URL.parse(attribute('xml:base') ?? '', parent?.base)?.href ?? parent?.base;
    this.#open.push({ tag, base });
    if (tag.local !== 'link' || !parent || !ITEMS.includes(parent.tag.local) || tag.uri !== parent.tag.uri) return;
    const href = attribute('href');
    if (href === undefined) this.#text = '';
    else if ((attribute('rel') ?? 'alternate') === 'alternate') this.#onUrl(URL.parse(href, base)?.href ?? href);
  }

  text(text: string): void {
    if (this.#text !== undefined) this.#text += text;
  }

  close(): void {
    this.#open.pop();
    if (this.#text?.trim()) this.#onUrl(this.#text.trim());
    this.#text = undefined;
  }
}
