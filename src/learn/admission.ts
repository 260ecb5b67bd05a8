import { NONE, type UrlId } from '../store/fetch-record.js';
import type { UrlKey } from '../url/key.js';
import { parameterNames, parametersOf, pathOf } from '../url/parameters.js';
import { type Account, COST } from './budget.js';
import type { Knowledge } from './knowledge.js';
import { MENU_SHARE } from './roles.js';
import {
  areNeighbours,
  extendsUrl,
  hashCount,
  isDated,
  isPlain,
  maskNumbers,
  namesSamePage,
  sectionPattern,
  turnsPage,
} from './url-shape.js';

/** A template that a real page links to gets this many tries, whatever its script and parameters have brought. */
const FIRST_TRIES = 2;
/** After this many new pages in a row, a template with a hash is where the site keeps its items. */
const PROVEN_STREAK = 4;
/** A dated URL with more parameters is a tool's state and no calendar page. */
const MAX_CALENDAR_PARAMETERS = 5;

/** URLs that may only repeat other pages wait until those are known. */
const DELAY = { none: 0, extension: 1, hashed: 2, adrift: 3 } as const;

/** On what terms a URL enters the frontier. */
export interface Terms {
  /** They pay for the request, and each must have credit. With none it is free. */
  accounts: Account[];
  delay: number;
  /** Whether its template alone answers for it. */
  isTrial: boolean;
}

export const FREE: Terms = { accounts: [], delay: DELAY.none, isTrial: false };

const partCount = (key: string): number => key.match(/[/,+_]/g)?.length ?? 0;

export function termsFor(id: UrlId, referrer: UrlId, site: Knowledge): Terms {
  const { graph, classifier } = site;
  const { roles } = classifier;
  const [key, from] = [graph.key(id), graph.key(referrer)];
  const isVouchedFor = roles.vouches(referrer);
  // What a file links to by path is a file too.
  const isFile = isVouchedFor && !key.includes('?') && classifier.files.has(referrer);
  if ((!isFile || partCount(key) > partCount(from)) && extendsUrl(key, from)) classifier.extensions.add(key);
  if (isFile) return FREE;
  const { account, source } = site.templates.of(id);
  // A person named a plain URL, or put a URL in the menu.
  const isChosen = (isVouchedFor && isPlain(key) && !namesSamePage(key, from)) || roles.isInMenu(id, MENU_SHARE);
  if (isChosen && source !== 'generated') return FREE;

  let lastReal = referrer;
  while (!roles.vouches(lastReal)) lastReal = graph.referrer(lastReal);
  const delay = delayOf(id, referrer, lastReal, site);
  site.hashes.add(id);
  const isCalendar =
    isDated(key) && classifier.extensions.parentCount(key) < 2 && parametersOf(key).length <= MAX_CALENDAR_PARAMETERS;
  const shared = isCalendar ? calendarAccounts(id, referrer, site) : sharedAccounts(id, referrer, lastReal, site);
  // A switch that every page offers need not be tried twice on each kind of page.
  const tries = shared.some((one) => one.isHopeless) && extendsUrl(key, from) ? 1 : FIRST_TRIES;
  return { accounts: [account, ...shared], delay, isTrial: isVouchedFor && account.fetched + account.pending < tries };
}

const keyOf = (id: UrlId, { graph }: Knowledge): UrlKey | '' => (id === NONE ? '' : graph.key(id));

function delayOf(id: UrlId, referrer: UrlId, lastReal: UrlId, site: Knowledge): number {
  const { graph, templates } = site;
  const [key, from] = [graph.key(id), graph.key(referrer)];
  if (lastReal !== referrer && (isDated(key) || (templates.areSame(id, referrer) && !turnsPage(key, from))))
    return DELAY.adrift;
  if (hashCount(key) > 0 && templates.of(id).account.streak < PROVEN_STREAK) return DELAY.hashed;
  return extendsUrl(key, keyOf(lastReal, site)) && !turnsPage(key, from) ? DELAY.extension : DELAY.none;
}

function parameterAccounts(key: string, base: string, { budget }: Knowledge): Account[] {
  // A parameter that is carried to another script is a setting, and no part of the page's name.
  const inherited = areNeighbours(key, base) ? parameterNames(base) : [];
  const added = new Set(parameterNames(key).filter((name) => !inherited.includes(name)));
  return [...added].map((name) => budget.account(`?${name}`, `*?${name}=*`));
}

/**
 * A calendar's empty days must not spend the credit that its months need. So the dated URLs of a script share only what
 * they add to a date, and an account for repeats, which a step to the next date does not need.
 */
function calendarAccounts(id: UrlId, referrer: UrlId, site: Knowledge): Account[] {
  const [key, from] = [site.graph.key(id), site.graph.key(referrer)];
  const accounts = isDated(from) ? parameterAccounts(key, from, site) : [];
  if (isDated(from) && maskNumbers(key) === maskNumbers(from)) return accounts;
  return [...accounts, site.budget.account(`dates in ${sectionPattern(key)}`, sectionPattern(key), COST.copy)];
}

/**
 * Templates can multiply without end, so they share accounts: one for each parameter that the last real page lacked,
 * one for their script, one for all that lies behind the barren pages of that page's template, and one for all URLs
 * that reuse a hash.
 */
function sharedAccounts(id: UrlId, referrer: UrlId, lastReal: UrlId, site: Knowledge): Account[] {
  const { graph, budget, templates } = site;
  const key = graph.key(id);
  const hasQuery = key.includes('?');
  const accounts = parameterAccounts(key, keyOf(lastReal, site), site);
  const section = sectionPattern(hasQuery ? templates.of(id).account.pattern : key);
  if (hasQuery || hashCount(key) > 0) accounts.push(budget.account(`in ${section}`, sectionPattern(key)));
  if (lastReal !== referrer && (hasQuery || areNeighbours(key, graph.key(referrer)))) {
    const origin = lastReal === NONE ? '/' : templates.of(lastReal).account.pattern;
    accounts.push(budget.account(`behind ${origin} in ${sectionPattern(pathOf(section))}`, sectionPattern(key)));
  }
  if (site.hashes.isReused(id, referrer)) accounts.push(budget.account('hashes', 'URLs with the hash of another'));
  return accounts;
}
