import { linkId, NONE, type UrlId } from '../../store/fetch-record.js';
import { parametersOf } from '../../url/parameters.js';
import { MENU_SHARE } from '../roles.js';
import {
  addsHash,
  areNeighbours,
  complexityOf,
  extendsUrl,
  hashCount,
  isPlain,
  namesSamePage,
  stemOf,
} from '../url-shape.js';
import { compareItems, isWayOn, type Page, type RoleRule, type SiteEvidence } from './rule.js';

/** Fewer borrowed words than this are a coincidence. */
const BORROWED_WORDS = 3;
const MAX_STEPS_BACK = 4;
/** One filter may take a name and a value, or a switch that turns filtering on. */
const MAX_FILTER_PARAMETERS = 2;
/** A collection links to this many entries at least, so each has no more than such a share of its words. */
const MIN_ENTRIES = 3;
/** One name or number, which a blog may file under a date. */
const ENTRY_NAME = /^(\d+\/)*[^/?]+\/?$/;

/** The page that this one would be a view of: the plainest that it names and takes its title or text from. */
function originalOf(
  { id, key, titleOwner, lender, borrowed, referrer }: Page,
  { graph, roles, titles }: SiteEvidence,
): UrlId | undefined {
  const sources = [titleOwner, lender]
    .filter((one) => one !== NONE)
    .map((one) => (roles.originals.has(one) ? roles.originalOf(one) : one));
  const trail: UrlId[] = [];
  for (let step = referrer; step !== NONE && trail.length < MAX_STEPS_BACK; step = graph.referrer(step))
    trail.push(step);
  // A diff takes its text from other revisions, but its title from the page that the walk came from.
  const ancestors = trail.filter(
    (one) =>
      (roles.of(one) === 'content' || (roles.of(one) === 'list' && isPlain(graph.key(one)))) &&
      (borrowed >= BORROWED_WORDS || !isPlain(key)) &&
      titles.addition(id, one) !== 'words',
  );
  const complexity = (one: UrlId): number => complexityOf(graph.key(one));
  const named = [...sources, ...ancestors].filter(
    (one) => namesSamePage(key, graph.key(one)) && complexity(one) < complexityOf(key),
  );
  const plainest = named.includes(titleOwner) ? titleOwner : named.sort((a, b) => complexity(a) - complexity(b))[0];
  // A print view may take most from a thread's second page, and is still a view of the thread.
  const isLent = borrowed >= BORROWED_WORDS && (titleOwner === NONE || !titles.areSame(titleOwner, lender));
  const original = plainest ?? sources.at(isLent ? -1 : 0);
  return original === id ? undefined : original;
}

/** Whether the URLs and titles allow that one page is a view of the other. Two items of one template never are. */
function mayBeView({ id, key, borrowed, details }: Page, original: UrlId, site: SiteEvidence): boolean {
  const other = site.graph.key(original);
  const isSameTitle = site.titles.areSame(id, original);
  const extra = complexityOf(key) - complexityOf(other);
  const isNamed = namesSamePage(key, other);
  if (
    !key.includes('?') &&
    extra >= 0 &&
    (stemOf(key) === stemOf(other) || (isSameTitle && isNamed && borrowed >= BORROWED_WORDS))
  )
    return true;
  // A person put it in the menu, and it takes no text from the other page.
  if (isPlain(key) && borrowed === 0 && site.roles.isInMenu(id, MENU_SHARE)) return false;
  if (extra === 0 && site.templates.areSame(id, original)) return false;
  // A title that every page has cannot outweigh a few words of the page's own.
  const isTold = isSameTitle && (details === 0 || (original !== site.home && !site.titles.isSiteWide(id)));
  return (isNamed && extra >= 0) || (isTold && !isPlain(key) && (extra >= 0 || borrowed > 0));
}

/** Whether a page adds more to what it borrows than a notice would. Under the original's own title it may add more. */
function hasOwnText({ id, details, teasers, borrowed }: Page, original: UrlId, { titles }: SiteEvidence): boolean {
  const isSameTitle = titles.addition(id, original) === 'nothing';
  if (details * (isSameTitle ? 3 : 10) > borrowed) return true;
  return teasers > borrowed && (!isSameTitle || titles.isSiteWide(id));
}

/** Whether a page shows some of the original's items under a name or a filter of its own, as a tag's page does. */
function isSelection({ id, key, borrowed, edits }: Page, original: UrlId, site: SiteEvidence): boolean {
  const other = site.graph.key(original);
  const { added, dropped, count, shared } = compareItems(id, original, site);
  const addition = site.titles.addition(id, original);
  if (addition === 'words') return true;
  if (addition === 'label') return count + shared > 0 && added + dropped > 0 && edits === 0;
  const isFiltered =
    extendsUrl(key, other) && parametersOf(key).length <= parametersOf(other).length + MAX_FILTER_PARAMETERS;
  return isFiltered && count > 0 && added === 0 && dropped >= count / 4 && count * 10 >= borrowed;
}

/** Under a title that says nothing, other links make another page. */
function isOtherList(page: Page, original: UrlId, site: SiteEvidence): boolean {
  const { id, key, borrowed } = page;
  const other = site.graph.key(original);
  if (borrowed > 0 || addsHash(key, other)) return false;
  const { added, count, shared } = compareItems(id, original, site);
  const hasOtherLinks = count === 0 ? isWayOn(page, site) : added > 0 && (!extendsUrl(key, other) || shared === 0);
  const isTitleTelling = !site.titles.isSiteWide(id) && site.titles.addition(id, original) === 'nothing';
  return hasOtherLinks && (!isTitleTelling || isWayOn(page, site));
}

/**
 * A collection such as `/plants` may show its entries whole, and `/plants/7` is still the entry's own page. A permalink
 * into a thread differs: the thread is itself an entry, with a number, or a word such as `comment` stands between.
 */
function isEntryOf({ id, key, borrowed, edits }: Page, collection: UrlId, site: SiteEvidence): boolean {
  const { graph, roles } = site;
  const folder = graph.key(collection).replace(/\/?$/, '/');
  const isBeneath = (url: string): boolean => url.startsWith(folder) && ENTRY_NAME.test(url.slice(folder.length));
  // Once many filters have shown an entry, its text passes for the site's design.
  const showsText = borrowed >= BORROWED_WORDS || roles.of(id) === 'content' || roles.of(id) === 'list';
  if (!isPlain(folder) || !isBeneath(key) || !showsText || edits > 0) return false;
  // Every page's `print` or `history` is a word of the template.
  if (!/[#*][^/]*\/?$/.test(site.templates.patterns.of(key))) return false;
  if (borrowed * MIN_ENTRIES > site.wordCount(collection)) return false;
  // Every entry asks, so the count stops as soon as it is enough.
  let entries = 0;
  return graph.links(collection).some((link) => isBeneath(graph.key(linkId(link))) && ++entries >= MIN_ENTRIES);
}

/** A page that shows another page sorted, printed, in part or as it once was. A selection of its items is a list. */
export const view: RoleRule = (page, site) => {
  const { id, key } = page;
  const original = originalOf(page, site);
  if (original === undefined || !mayBeView(page, original, site) || hasOwnText(page, original, site)) return undefined;
  const other = site.graph.key(original);
  // A hash is no filter, when it is new or another script is given it.
  if (hashCount(key) > (areNeighbours(key, other) ? hashCount(other) : 0)) {
    if (site.titles.addition(id, original) === 'words') return undefined;
  } else if (isSelection(page, original, site)) {
    if (page.isVouchedFor) return 'list';
    if (!key.includes('?') || compareItems(id, original, site).count === 0) return undefined;
  }
  if (isEntryOf(page, original, site)) return 'content';
  return isOtherList(page, original, site) ? undefined : ['view', original];
};
