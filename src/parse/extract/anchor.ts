import { type Element, LINK, type LinkExtractor, linkTo, matches } from './link.js';

/** Rails, Laravel and their kin turn such links into POST or DELETE, and old pages ask before a GET that destroys. */
function changesThings(link: Element): boolean {
  return (
    matches(link.attribute('data-method') ?? link.attribute('data-turbo-method'), /^(post|put|patch|delete)$/i) ||
    (link.attribute('data-confirm') ?? link.attribute('data-turbo-confirm')) !== undefined ||
    matches(link.attribute('onclick'), /confirm\w{0,30} ?\(/i)
  );
}

export const anchor: LinkExtractor = {
  elements: ['a', 'area'],
  attributes: 'href xlink:href rel onclick data-method data-turbo-method data-confirm data-turbo-confirm'.split(' '),
  extract(link) {
    const isNofollow = matches(link.attribute('rel'), /\bnofollow\b/i);
    const kind = changesThings(link) ? LINK.action : isNofollow ? LINK.nofollow : LINK.plain;
    return linkTo(link.attribute('href') ?? link.attribute('xlink:href'), kind);
  },
};
