import { NONE } from '../../store/fetch-record.js';
import { namesSamePage, turnsPage } from '../url-shape.js';
import type { RoleRule } from './rule.js';

/** A page that repeats this much of the page whose title and name it has is that page with something added. */
const REPEATED_WORDS = 20;

/** A page with sentences or a picture of its own is a real page. */
export const prose: RoleRule = (page, site) => {
  const { graph, titles } = site;
  const { id, key, lender, borrowed } = page;
  if (page.prose * 2 <= page.edits) return undefined;
  // Past two filters, even new sentences are only the filters' names.
  if (key.includes('?') && site.parentCount(key) > 2) return undefined;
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
