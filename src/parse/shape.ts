import { folderOf, type UrlKey } from '../url/key.js';
import { pathOf } from '../url/parameters.js';
import { hashOf } from './hash.js';
import type { Markup } from './html/markup.js';
import { passageOf } from './passage.js';
import { hashWords, maskOf, mix } from './wording.js';

/** An address as a page might echo it, with escapes undone however often they were applied. */
export function unescaped(key: UrlKey): string {
  if (!key.includes('%')) return key;
  return key
    .replace(/%(?:25)+(?=[\dA-F]{2})/gi, '%')
    .replace(/(?:%[\dA-F]{2})+/gi, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString());
}

/** Whether a link leads below the page by a segment that its path already has, as sloppy relative links do. */
export function leadsIntoItself(key: UrlKey, links: readonly UrlKey[]): UrlKey | undefined {
  const folder = folderOf(key);
  if (folder.length === 1) return undefined;
  return links.find((link) => {
    if (!link.includes('/', folder.length) || !link.startsWith(folder)) return false;
    const added = pathOf(link).slice(folder.length).split('/');
    return added.some(
      (segment, index) => segment && (folder.includes(`/${segment}/`) || added.indexOf(segment) < index),
    );
  });
}

/** Whether an address could be one of endlessly many by its numbers or its query. */
export const couldBeOneOfMany = (key: UrlKey): boolean => /[\d?]/.test(key);

/** A hash for each block and image, once the page's own URL, numbers and month names are masked. */
export function shapesOf(markup: Markup, key: UrlKey): number[] {
  const echo = unescaped(key);
  const masked = maskOf(echo);
  const shapes = new Set(markup.text.blocks.map((block) => hashWords(block, masked)));
  const ownNumbers = markup.images.length ? echo.match(/\d+/g)?.map(Number) : undefined;
  for (const image of markup.images) {
    // Other numbers in an image's path make it another picture; in its query they are mostly counters.
    const path = pathOf(image).replace(/\d+/g, (digits) => (ownNumbers?.includes(Number(digits)) ? '' : digits));
    shapes.add(mix(hashOf(path), hashWords(passageOf(image.slice(pathOf(image).length)), masked)));
  }
  return [...shapes];
}
