import { type LinkExtractor, linkTo, matches } from './link.js';

/** The next and previous pages that the head names. */
export const pager: LinkExtractor = {
  elements: ['link'],
  attributes: ['rel', 'href'],
  extract: (link) =>
    matches(link.attribute('rel'), /(^|\s)(next|prev|previous)(\s|$)/i) ? linkTo(link.attribute('href')) : undefined,
};
