import { linkId, NONE } from '../../store/fetch-record.js';
import { parametersOf } from '../../url/parameters.js';
import { isDated } from '../url-shape.js';
import type { Page, RoleRule, SiteEvidence } from './rule.js';

/** With this many words of its own, a day has something on it. */
const EVENT_WORDS = 3;

/** The one way into a calendar stands for it, though the month that it shows may be empty. */
function isOnlyEntrance({ id, referrer }: Page, { graph, templates }: SiteEvidence): boolean {
  if (referrer === NONE || ![NONE, id].includes(templates.of(id).first)) return false;
  return graph.links(referrer).filter((link) => isDated(graph.key(linkId(link)))).length === 1;
}

/** Any date can be asked for, and the name of a date is no content. */
export const dated: RoleRule = (page, site) => {
  const { id, key, details, isVouchedFor, title, referrer } = page;
  const endsInName = /\d\D*[a-z]{2}[^?\d]*$/i.test(key.replace(/\.\w+$/, '')) && !key.includes('?');
  if (!isDated(key) || (title === 'own' && endsInName)) return undefined;
  const isEntrance = isVouchedFor && !site.templates.areSame(id, referrer);
  if (details >= EVENT_WORDS || page.hasTable || (isEntrance && details > 0)) return 'content';
  const items = [...site.roles.itemsOf(id)];
  const isOnlyWay = items.some((item) => site.graph.referrer(item) === id && site.roles.vouchers(item) === 0);
  const isTool = page.titleOwner !== NONE && parametersOf(key).length > 2;
  const isFront = isEntrance && (title !== 'other' || isOnlyEntrance(page, site));
  const isShown = isVouchedFor && !isTool && (items.length > site.linkNoise || isFront);
  return isOnlyWay || isShown ? 'list' : 'empty';
};
