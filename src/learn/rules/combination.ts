import { NONE } from '../../store/fetch-record.js';
import { parametersOf, pathOf } from '../../url/parameters.js';
import { isDated, turnsPage } from '../url-shape.js';
import { itemCount, type RoleRule } from './rule.js';

/** A selection within a selection: two filters, a sorted filter, or a search that another search suggests. */
export const combination: RoleRule = (page, site) => {
  const { id, key, referrer } = page;
  if (page.changes > 0 && page.titleOwner === NONE) return undefined;
  const hasQuery = key.includes('?');
  if (site.extensions.parentCount(key) >= 2 && !isDated(key) && (hasQuery || itemCount(id, site) > 0))
    return 'combination';
  if (!hasQuery || referrer === NONE || page.isVouchedFor || page.details > 0 || page.title === 'own' || isDated(key))
    return undefined;
  const from = site.graph.key(referrer);
  const role = site.roles.of(referrer);
  const followsSelection =
    from.includes('?') && pathOf(from) === pathOf(key) && role !== 'content' && role !== 'pagination';
  const isNextPage = parametersOf(key).length === 1 && turnsPage(key, from);
  // A wiki's page of links has one name in its URL, and calls that its canonical.
  const isNamed = parametersOf(key).length === 1 && site.graph.target(id) === id;
  if (!followsSelection || isNextPage || isNamed || site.templates.of(id).source === 'stored') return undefined;
  // Fixed places for filters, or a search, keep the template. A hierarchy goes on to another.
  const isSideways = site.templates.areSame(id, referrer) || parametersOf(key).length === parametersOf(from).length;
  return isSideways && role !== 'thin' && (itemCount(id, site) > 0 || !site.leadsOn(id)) ? 'combination' : undefined;
};
