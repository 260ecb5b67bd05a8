import { linkId, type UrlId } from '../../store/fetch-record.js';
import type { LinkGraph } from '../../store/link-graph.js';
import { parametersOf } from '../../url/parameters.js';
import { isDated, numbersOf, turnsPage } from '../url-shape.js';
import { compareItems, type RoleRule } from './rule.js';

/** Pages count up from 1 or from the page in hand, and offsets in equal steps. Other numbers side by side are ids. */
function isOneOfChoices(key: string, referrer: UrlId, graph: LinkGraph): boolean {
  const [own, form] = [numbersOf(key), key.replace(/\d+/g, '#')];
  const choices = new Set<number>();
  for (const link of graph.links(referrer)) {
    const other = graph.key(linkId(link));
    if (linkId(link) === referrer || other.replace(/\d+/g, '#') !== form) continue;
    const numbers = numbersOf(other);
    const [place, ...more] = numbers.flatMap((number, index) => (number === own[index] ? [] : [index]));
    if (place !== undefined && more.length === 0) choices.add(own[place] as number).add(numbers[place] as number);
  }
  const least = Math.min(...choices);
  const isBeside = numbersOf(graph.key(referrer)).some((number) => choices.has(number + 1) && choices.has(number - 1));
  return choices.size > 2 && least > 2 && !isBeside && [...choices].some((number) => number % least !== 0);
}

/** A page that differs from a listed one by a number, and lists other items. A larger page size lists the same ones too. */
export const pagination: RoleRule = ({ id, key, referrer }, site) => {
  const role = site.roles.of(referrer);
  const isListed =
    role === 'content' ||
    role === 'pagination' ||
    role === 'list' ||
    (role === 'thin' && site.roles.vouchers(referrer) > 0);
  if (!isListed) return undefined;
  const before = site.graph.key(referrer);
  if (!turnsPage(key, before) || isDated(key) !== isDated(before)) return undefined;
  if (role !== 'pagination' && isOneOfChoices(key, referrer, site.graph)) return undefined;
  const { added, dropped, shared } = compareItems(id, referrer, site);
  // Among many parameters a number is more likely a filter, so fewer items may be shared.
  const isSimple = parametersOf(key).length <= 2 && site.extensions.parentCount(key) < 2;
  const isOtherItems = added > 0 && (dropped > added / 2 || shared === 0);
  return isOtherItems && shared <= (isSimple ? added + dropped : added / 2) ? 'pagination' : undefined;
};
