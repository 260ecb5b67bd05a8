import { type LinkExtractor, linkTo } from './link.js';

export const frame: LinkExtractor = {
  elements: ['frame', 'iframe'],
  attributes: ['src'],
  extract: (element) => linkTo(element.attribute('src')),
};
