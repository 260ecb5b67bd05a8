import { linkId, NONE } from '../../store/fetch-record.js';
import { hashCount, hashesOf, namesSamePage, shareHash, turnsPage } from '../url-shape.js';
import type { Page, RoleRule, SiteEvidence } from './rule.js';

/** A page that repeats this much of the page whose title and name it has is that page with something added. */
const REPEATED_WORDS = 20;

/** A template shows views when this share of its pages do, of at least so many. */
const VIEWS = { share: 0.75, pages: 8 };

/** A commit or a search may have shown a page's text first, but the page has the name. */
function isQuoted({ id, key, lender, borrowed, titleOwner, isVouchedFor }: Page, { graph }: SiteEvidence): boolean {
  if (borrowed < REPEATED_WORDS || titleOwner !== NONE) return false;
  const other = graph.key(lender);
  if (namesSamePage(key, other) || shareHash(key, other)) return false;
  if (isVouchedFor && !key.includes('?') && hashCount(key) === 0) return other.includes('?') || hashCount(other) > 0;
  // Any other may be a search itself, which would link to what it quotes.
  return hashesOf(other).length > 0 && !graph.links(id).some((link) => shareHash(graph.key(linkId(link)), other));
}

/** A page with sentences or a picture of its own is a real page. */
export const prose: RoleRule = (page, site) => {
  const { graph, titles } = site;
  const { id, key, lender, borrowed } = page;
  if (isQuoted(page, site)) return 'content';
  if (page.prose * 2 <= page.edits) return undefined;
  // A diff shows old words that no other page has shown yet. Unlike a reply that quotes, no real page links to it.
  const { views, pages } = site.templates.current(id) ?? site.templates.of(id);
  const isAmongViews = pages >= VIEWS.pages && views >= pages * VIEWS.share;
  const mayBeDiff = isAmongViews || (!page.isVouchedFor && page.prose <= page.edits);
  if (mayBeDiff && page.edits > 0 && lender !== NONE && namesSamePage(key, graph.key(lender))) return undefined;
  // Past two filters, even new sentences are only the filters' names.
  if (key.includes('?') && site.extensions.parentCount(key) > 2) return undefined;
  if (
    lender === NONE ||
    borrowed < Math.max(REPEATED_WORDS, page.prose / 2) ||
    !titles.areSame(id, lender) ||
    titles.isSiteWide(id)
  )
    return 'content';
  return namesSamePage(key, graph.key(lender)) && !turnsPage(key, graph.key(lender)) && page.pictures === 0
    ? undefined
    : 'content';
};
