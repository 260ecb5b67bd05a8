import type { Tag } from './html/tag.js';
import { ATTR } from './html/vocabulary.js';
import { type Anchor, LINK, type LinkKind } from './link-kind.js';

export const hasWord = (list: string | undefined, word: RegExp): boolean => list !== undefined && word.test(list);

/** Rails, Laravel and their kin turn such links into POST or DELETE, and old pages ask before a GET that destroys. */
function changesThings(link: Tag): boolean {
  const method = link.attribute(ATTR['data-method']) ?? link.attribute(ATTR['data-turbo-method']);
  const asks = link.attribute(ATTR['data-confirm']) ?? link.attribute(ATTR['data-turbo-confirm']);
  return (
    hasWord(method, /^(post|put|patch|delete)$/i) ||
    asks !== undefined ||
    hasWord(link.attribute(ATTR.onclick), /confirm\w{0,30} ?\(/i)
  );
}

export function anchorTo(written: string | undefined, kind: LinkKind): Anchor | undefined {
  if (written === undefined) return undefined;
  const mark = written.indexOf('#');
  if (mark < 0) return { href: written, kind, isHashRoute: false };
  return { href: written.slice(0, mark), kind, isHashRoute: /^#(?:!\/?|\/)\w/.test(written.slice(mark)) };
}

/** The link of an `a` or `area` tag. */
export function anchorOf(tag: Tag): Anchor | undefined {
  const href = tag.attribute(ATTR.href) ?? tag.attribute(ATTR['xlink:href']);
  if (tag.hasOnly(ATTR.href)) return anchorTo(href, LINK.plain);
  const isNofollow = hasWord(tag.attribute(ATTR.rel), /\bnofollow\b/i);
  const kind = changesThings(tag) ? LINK.action : isNofollow ? LINK.nofollow : LINK.plain;
  return anchorTo(href, kind);
}
