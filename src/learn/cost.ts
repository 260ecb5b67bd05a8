import { isTemporary } from '../http/message.js';
import { linkId, NONE, type UrlId } from '../store/fetch-record.js';
import { COST } from './budget.js';
import type { Knowledge } from './knowledge.js';
import type { Page } from './rules/rule.js';
import { extendsUrl, hashCount, isDated, turnsPage } from './url-shape.js';

/**
 * Whether a new page has no prose, and only varies a known page's URL. It may be real, so it is listed. But its few words
 * are often a count or a caption, which says little for its kind of URL.
 */
export function isVariant({ id, key, referrer, prose, titleOwner, sharesText }: Page, site: Knowledge): boolean {
  if (prose > 0) return false;
  if (site.hashes.isReused(id, referrer)) return true;
  if (titleOwner === NONE || titleOwner === site.classifier.home) return false;
  const other = site.graph.key(titleOwner);
  return extendsUrl(key, other) && (sharesText || !turnsPage(key, other));
}

/** What a request that brought no new page takes from its accounts. */
export function costOf(id: UrlId, site: Knowledge): number {
  const { graph } = site;
  const key = graph.key(id);
  switch (graph.kind(id)) {
    case 'page':
      return costOfPage(id, site);
    case 'error':
    case 'unanswered':
      // Every dead link on a real page is a fault to report.
      return site.classifier.roles.vouchers(id) > 0 ? COST.free : COST.doubtful;
    case 'redirect':
      return isTemporary(graph.status(id)) && graph.has(graph.target(id)) ? COST.copy : COST.doubtful;
    default:
      return key.includes('?') || hashCount(key) > 0 ? COST.copy : COST.doubtful;
  }
}

/** An empty page may stand before real ones, so it costs little. A page that repeats known ones leads nowhere new. */
function costOfPage(id: UrlId, site: Knowledge): number {
  const { graph, policy, templates, noise } = site;
  const { roles } = site.classifier;
  const role = roles.of(id);
  const isNoindex = graph.hasFlag(id, policy.noindex);
  if (role === 'empty' && isPartOfListing(id, site)) return COST.copy;
  if (role === 'empty') return isNoindex ? COST.doubtful : COST.empty;
  if (isNoindex && graph.key(id).includes('?')) return COST.copy;
  if (role === 'list' || role === 'pagination') return roles.vouchers(id) > 0 ? COST.free : COST.empty;
  if (role === 'missing') return COST.empty;
  // Pages of one template that are all the same are its way of showing nothing.
  const isBlank = role === 'thin' || (role === 'copy' && templates.areSame(id, roles.originals.get(id) ?? NONE));
  if (isBlank && isNearDeadEnd(id, site)) return COST.free;
  return isBlank && roles.itemsOf(id).size <= noise.links ? COST.empty : COST.copy;
}

/** Where months link to their events themselves, and days never have, a day can only repeat a part of its month. */
function isPartOfListing(id: UrlId, { graph, templates, classifier: { roles } }: Knowledge): boolean {
  const referrer = graph.referrer(id);
  if (referrer === NONE || roles.of(referrer) === 'content' || !isDated(graph.key(referrer))) return false;
  if (templates.areSame(id, referrer)) return false;
  return templates.current(id)?.account.hasOriginals === false && templates.of(referrer).account.hasOriginals;
}

/** Dead ends two clicks from a real page cannot prolong the crawl, and one in fifty may be the only way to a post. */
function isNearDeadEnd(id: UrlId, { graph, classifier: { roles } }: Knowledge): boolean {
  const referrer = graph.referrer(id);
  if (referrer === NONE || roles.vouchers(referrer) === 0 || roles.vouchers(id) > 0) return false;
  const leadsBack = (target: UrlId): boolean =>
    target === referrer || graph.depth(target) === 0 || roles.isInMenu(target, 1 / 2);
  return graph.links(id).every((link) => leadsBack(linkId(link)));
}
