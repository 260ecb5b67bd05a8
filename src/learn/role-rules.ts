import { FLAG } from '../parse/facts.js';
import { NONE, type UrlId } from '../store/fetch-record.js';
import type { LinkGraph } from '../store/link-graph.js';
import type { UrlKey } from '../url/key.js';
import { parametersOf } from '../url/parameters.js';
import type { Ownership } from './content-index.js';
import type { Role, Roles } from './roles.js';
import {
  areNeighbours,
  complexityOf,
  extendsUrl,
  isDated,
  isPlain,
  namesSamePage,
  stemOf,
  turnsPage,
} from './url-shape.js';

/** A login wall may explain itself in this many words. */
const MAX_WALL_WORDS = 40;

/** What the rules may ask about the site. */
export interface SiteEvidence {
  graph: LinkGraph;
  roles: Roles;
  /** The first page of the walk. What it has, such as a login box, every page may have. */
  home: UrlId;
  /** How many of a page's links change by themselves. */
  linkNoise: number;
  haveSameTemplate(a: UrlId, b: UrlId): boolean;
  /** What one page's title adds to another's: nothing, a label that other pages get too, or words of its own. */
  titleAddition(page: UrlId, original: UrlId): 'nothing' | 'label' | 'words';
  /** How many known URLs are this one with one term less. A filter can be taken off in several ways, and a folder in one. */
  parentCount(key: UrlKey): number;
  /** Whether the server has shown that it stores this template's pages, by refusing an invented one. */
  isStored(id: UrlId): boolean;
  /** Whether the walk first came to some real page through this one. */
  leadsOn(id: UrlId): boolean;
}

export interface Page extends Ownership {
  id: UrlId;
  key: UrlKey;
  /** The page that links here, through any redirects. */
  referrer: UrlId;
  isRedirectedTo: boolean;
  isVouchedFor: boolean;
}

type Result = Role | [Role, original: UrlId] | undefined;
type Rule = (page: Page, site: SiteEvidence) => Result;

/** How the pages that two lists link to differ, beyond what changes by itself. */
function compareItems(page: UrlId, other: UrlId, { roles, linkNoise }: SiteEvidence) {
  const [own, theirs] = [roles.itemsOf(page, other), roles.itemsOf(other, page)];
  const shared = [...own].filter((id) => theirs.has(id)).length;
  const beyondNoise = (count: number): number => Math.max(0, count - linkNoise);
  return {
    added: beyondNoise(own.size - shared),
    dropped: beyondNoise(theirs.size - shared),
    shared,
    count: beyondNoise(own.size),
  };
}

const itemCount = ({ id }: Page, { roles, linkNoise }: SiteEvidence): number =>
  Math.max(0, roles.itemsOf(id).size - linkNoise);

const hasOwn = (id: UrlId, flag: number, { graph, home }: SiteEvidence): boolean =>
  graph.hasFlag(id, flag) && !graph.hasFlag(home, flag);

const loginWall: Rule = ({ id, key, prose, isRedirectedTo }, site) =>
  hasOwn(id, FLAG.passwordField, site) && prose <= MAX_WALL_WORDS && (isRedirectedTo || !isPlain(key))
    ? 'form'
    : undefined;

/** The one view that is known by its name, since it often has other text: a notice, or the whole of a long thread. */
const printView: Rule = ({ id, key, referrer }, site) => {
  if (referrer === NONE || !/print/i.test(key)) return undefined;
  const from = site.graph.key(referrer);
  const isView = /(^|[^a-z])print(?!ers?\b|s\b|ing)/i.test(key) && !/print/i.test(from) && namesSamePage(key, from);
  return isView && site.titleAddition(id, referrer) !== 'words' ? ['view', referrer] : undefined;
};

/** Past two filters, even new sentences are only the filters' names. */
const prose: Rule = (page, site) =>
  page.prose > 0 && !(page.key.includes('?') && site.parentCount(page.key) > 2) ? 'content' : undefined;

const copy: Rule = (page, site) => {
  const { id, key, twin } = page;
  if (twin === NONE) return undefined;
  if (hasOwn(id, FLAG.postForm, site) && !isPlain(key) && site.haveSameTemplate(id, twin)) return ['form', twin];
  const { added, dropped, count } = compareItems(id, twin, site);
  if (added + dropped > 0 || (count === 0 && page.borrowed === 0 && site.leadsOn(id))) return undefined;
  const other = site.graph.key(twin);
  // Two offices may have the same page. Both were named by a person, so both stay.
  const isUnrelated =
    isPlain(key) &&
    isPlain(other) &&
    stemOf(key) !== stemOf(other) &&
    !namesSamePage(key, other) &&
    !extendsUrl(key, other);
  return [isUnrelated ? 'thin' : 'copy', twin];
};

const pagination: Rule = ({ id, key, referrer }, site) => {
  const before = site.roles.of(referrer);
  if (before !== 'content' && before !== 'pagination' && before !== 'list') return undefined;
  if (!turnsPage(key, site.graph.key(referrer)) || isDated(key) !== isDated(site.graph.key(referrer))) return undefined;
  const { added, dropped, shared } = compareItems(id, referrer, site);
  const isSimple = parametersOf(key).length <= 2 && site.parentCount(key) < 2;
  return added > 0 && (dropped > 0 || shared === 0) && (isSimple || shared <= added / 2) ? 'pagination' : undefined;
};

const combination: Rule = (page, site) =>
  site.parentCount(page.key) >= 2 && (page.key.includes('?') || itemCount(page, site) > 0) ? 'combination' : undefined;

const view: Rule = (page, site) => {
  const { id, key, borrowed, details } = page;
  const original = borrowed > 0 ? page.lender : page.titleOwner;
  if (original === NONE) return undefined;
  const other = site.graph.key(original);
  const extra = complexityOf(key) - complexityOf(other);
  if (extra < 0 || (extra === 0 && site.haveSameTemplate(id, original) && stemOf(key) !== stemOf(other)))
    return undefined;
  if (extra === 0 && key.includes('?') && site.haveSameTemplate(id, original)) return undefined;
  const addition = page.titleOwner === original ? 'nothing' : site.titleAddition(id, original);
  const isRelated = namesSamePage(key, other) || stemOf(key) === stemOf(other);
  const isSameTitle = addition === 'nothing' && !page.hasCommonTitle;
  if (!isRelated && !(isSameTitle && !isPlain(key))) return undefined;
  if (details > 0 && !(isSameTitle && borrowed >= 3 * details)) return undefined;

  const { added, dropped, count } = compareItems(id, original, site);
  const isNarrower = count > 0 && dropped > added && dropped >= count / 4 && count * 10 >= borrowed;
  const isSelection = addition === 'words' || (addition === 'label' ? count > 0 && added + dropped > 0 : isNarrower);
  if (isSelection)
    return page.isVouchedFor ? 'list' : addition === 'words' && !key.includes('?') ? undefined : ['view', original];
  const isOtherList = borrowed === 0 && (count === 0 ? site.leadsOn(id) : added > 0 && !extendsUrl(key, other));
  return isOtherList ? undefined : ['view', original];
};

/** Any date can be asked for, and its name alone is no content. */
const dated: Rule = (page, site) => {
  const { id, key, details, isVouchedFor, hasOwnTitle, referrer } = page;
  if (!isDated(key) || (hasOwnTitle && /[a-z]{2}[^?]*$/i.test(key.replace(/.*\d/, '')))) return undefined;
  if (details >= 3 || (isVouchedFor && (details > 0 || hasOwnTitle) && !site.haveSameTemplate(id, referrer)))
    return 'content';
  const items = [...site.roles.itemsOf(id)];
  const isOnlyWay = items.some((item) => site.graph.referrer(item) === id && site.roles.vouchers(item) === 0);
  return isOnlyWay || (isVouchedFor && items.length > site.linkNoise) ? 'list' : 'empty';
};

const ownDetails: Rule = (page, site) => {
  const { id, key, referrer, isVouchedFor } = page;
  const isNewKind =
    referrer === NONE || (!site.haveSameTemplate(id, referrer) && !areNeighbours(key, site.graph.key(referrer)));
  if (page.details > 0 || (page.hasOwnTitle && (isVouchedFor || isNewKind))) return 'content';
  // A hub that a person named, and a page that the server stores, are real though they have only links or a number.
  if (isVouchedFor && isNewKind && isPlain(key)) return 'content';
  return site.isStored(id) && site.parentCount(key) < 2 ? 'content' : undefined;
};

const list: Rule = (page, site) => (page.isVouchedFor && itemCount(page, site) > 0 ? 'list' : undefined);

/** The first rule with an answer decides. */
const RULES: readonly Rule[] = [
  loginWall,
  printView,
  prose,
  copy,
  pagination,
  combination,
  view,
  dated,
  ownDetails,
  list,
];

export function classify(page: Page, site: SiteEvidence): [Role, original: UrlId] {
  for (const rule of RULES) {
    const found = rule(page, site);
    if (found) return typeof found === 'string' ? [found, NONE] : found;
  }
  return ['thin', NONE];
}
