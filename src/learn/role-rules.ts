import { FLAG } from '../parse/facts.js';
import { NONE, type UrlId } from '../store/fetch-record.js';
import type { LinkGraph } from '../store/link-graph.js';
import type { UrlKey } from '../url/key.js';
import { parametersOf } from '../url/parameters.js';
import type { Ownership } from './content-index.js';
import type { Role, Roles } from './roles.js';
import {
  addsHash,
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
/** A page with its own title and this many new runs of words is more than the excerpt that another page has of it. */
const NEW_PHRASES = 4;

/** What the rules may ask about the site. */
export interface SiteEvidence {
  graph: LinkGraph;
  roles: Roles;
  /** The first page of the walk. What it has, such as a login box, every page may have. */
  home: UrlId;
  /** The hash of each page's title. */
  titles: { at(id: UrlId): number };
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
function compareItems(page: UrlId, other: UrlId, site: SiteEvidence) {
  const { graph, roles, titles, linkNoise } = site;
  // A list's own further pages are not among its items.
  const isPager = (id: UrlId): boolean =>
    titles.at(id) === titles.at(other) &&
    titles.at(id) !== titles.at(site.home) &&
    extendsUrl(graph.key(id), graph.key(other));
  const itemsOf = (list: UrlId, except: UrlId): Set<UrlId> =>
    new Set([...roles.itemsOf(list, except)].filter((id) => !isPager(id)));
  const [own, theirs] = [itemsOf(page, other), itemsOf(other, page)];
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
  page.prose * 2 > page.edits && !(page.key.includes('?') && site.parentCount(page.key) > 2) ? 'content' : undefined;

const copy: Rule = (page, site) => {
  const { id, key, twin } = page;
  if (twin === NONE) return undefined;
  if (hasOwn(id, FLAG.postForm, site) && !isPlain(key) && site.haveSameTemplate(id, twin)) return ['form', twin];
  if (twin === site.home && page.borrowed > 0 && !key.includes('?')) return ['copy', twin];
  const { added, dropped, count } = compareItems(id, twin, site);
  const other = site.graph.key(twin);
  if (addsHash(key, other) && !site.haveSameTemplate(id, twin)) return ['copy', twin];
  // A less plain form may add a link that says which form it is.
  const allowance = complexityOf(key) > complexityOf(other) && !extendsUrl(key, other) ? 1 : 0;
  if (added > allowance || dropped > 0 || (count + allowance === 0 && page.borrowed === 0 && site.leadsOn(id)))
    return undefined;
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
  if (
    before !== 'content' &&
    before !== 'pagination' &&
    before !== 'list' &&
    !(before === 'thin' && site.roles.vouchers(referrer) > 0)
  )
    return undefined;
  if (!turnsPage(key, site.graph.key(referrer)) || isDated(key) !== isDated(site.graph.key(referrer))) return undefined;
  const { added, dropped, shared } = compareItems(id, referrer, site);
  const isSimple = parametersOf(key).length <= 2 && site.parentCount(key) < 2;
  return added > 0 && (dropped > 0 || shared === 0) && (isSimple || shared <= added / 2) ? 'pagination' : undefined;
};

const combination: Rule = (page, site) =>
  site.parentCount(page.key) >= 2 && (page.key.includes('?') || itemCount(page, site) > 0) ? 'combination' : undefined;

/** The plainest page that this one takes its title or text from and names in its URL, or else the one that it takes most from. */
function originalOf({ id, key, titleOwner, lender, borrowed, referrer }: Page, site: SiteEvidence): UrlId | undefined {
  const { graph, roles } = site;
  const sources = [titleOwner, lender]
    .filter((one) => one !== NONE)
    .map((one) => (roles.originals.has(one) ? roles.originalOf(one) : one));
  const before = borrowed > 2 && referrer !== NONE ? [referrer, graph.referrer(referrer)] : [];
  const complexity = (one: UrlId): number => complexityOf(graph.key(one));
  const named = [...sources, ...before].filter(
    (one) =>
      one !== NONE &&
      one !== id &&
      (sources.includes(one) || (roles.of(one) === 'content' && site.titleAddition(id, one) !== 'words')) &&
      namesSamePage(key, graph.key(one)) &&
      complexity(one) < complexityOf(key),
  );
  const original =
    named.find((one) => one === sources[0]) ??
    named.sort((a, b) => complexity(a) - complexity(b))[0] ??
    sources.at(borrowed > 2 ? -1 : 0);
  return original === id ? undefined : original;
}

const view: Rule = (page, site) => {
  const { id, key, borrowed, details } = page;
  const original = originalOf(page, site);
  if (original === undefined) return undefined;
  const other = site.graph.key(original);
  const addition = site.titleAddition(id, original);
  const isSameTitle = addition === 'nothing';
  const isRespelt = stemOf(key) === stemOf(other) && !key.includes('?');
  const extra = complexityOf(key) - complexityOf(other);
  const isSibling =
    extra === 0 &&
    !isRespelt &&
    !(isSameTitle && !key.includes('?') && namesSamePage(key, other)) &&
    site.haveSameTemplate(id, original);
  const isRelated = extra >= 0 && (namesSamePage(key, other) || isRespelt);
  const isRetold = isSameTitle && !isPlain(key) && (extra >= 0 || borrowed > 0);
  if (isSibling || !(isRelated || isRetold) || details * (isSameTitle ? 3 : 10) > borrowed) return undefined;

  const { added, dropped, count, shared } = compareItems(id, original, site);
  const isNarrower =
    count > 0 && extendsUrl(key, other) && dropped > added && dropped >= count / 4 && count * 10 >= borrowed;
  const isSelection =
    addition === 'words' ||
    (addition === 'label' ? count + shared > 0 && added + dropped > 0 && page.edits === 0 : isNarrower);
  if (isSelection)
    return page.isVouchedFor
      ? 'list'
      : addition === 'words' && (count === 0 || !key.includes('?'))
        ? undefined
        : ['view', original];
  if (page.teasers > borrowed) return undefined;
  const isOtherList =
    borrowed === 0 && !addsHash(key, other) && (count === 0 ? site.leadsOn(id) : added > 0 && !extendsUrl(key, other));
  return isOtherList ? undefined : ['view', original];
};

/** Any date can be asked for, and its name alone is no content. */
const dated: Rule = (page, site) => {
  const { id, key, details, isVouchedFor, title, referrer } = page;
  if (!isDated(key) || (title === 'own' && /[a-z]{2}[^?]*$/i.test(key.replace(/.*\d/, '')))) return undefined;
  const isEntrance = isVouchedFor && !site.haveSameTemplate(id, referrer);
  if (details >= 3 || (isEntrance && details > 0)) return 'content';
  if (isEntrance && title !== 'other') return 'list';
  const items = [...site.roles.itemsOf(id)];
  const isOnlyWay = items.some((item) => site.graph.referrer(item) === id && site.roles.vouchers(item) === 0);
  return isOnlyWay || (isVouchedFor && items.length > site.linkNoise) ? 'list' : 'empty';
};

const ownDetails: Rule = (page, site) => {
  const { id, key, referrer, isVouchedFor } = page;
  const isNewKind =
    referrer === NONE || (!site.haveSameTemplate(id, referrer) && !areNeighbours(key, site.graph.key(referrer)));
  if (page.details > 0 || (page.title === 'own' && (isVouchedFor || isNewKind || page.teasers > 0))) return 'content';
  if (page.titleOwner === NONE && page.changes >= NEW_PHRASES) return 'content';
  // A hub that a person named, and a page that the server stores, are real though they have only links or a number.
  if (isVouchedFor && (isNewKind || page.teasers > 0) && isPlain(key)) return 'content';
  return site.isStored(id) && page.borrowed <= 2 && page.twin === NONE && site.parentCount(key) < 2
    ? 'content'
    : undefined;
};

const list: Rule = (page, site) =>
  page.isVouchedFor && (page.title === 'first' || itemCount(page, site) > 0) ? 'list' : undefined;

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
