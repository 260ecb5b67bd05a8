import type { PageLink } from '../../analyse/page-links.js';
import { isDead } from '../../analyse/record.js';
import { NONE } from '../../store/fetch-record.js';
import type { FindingContext } from '../context.js';
import type { LinkRule } from '../rule.js';

/** How a link is redirected on its way to a URL that is not dead. */
function detour(link: PageLink, site: FindingContext): 'once' | 'chain' | undefined {
  const end = site.destination(link);
  if (end === NONE || end === link.id || isDead(site.verdict(end))) return undefined;
  return site.analysis.graph.target(link.id) === end ? 'once' : 'chain';
}

export const linkToRedirect: LinkRule = {
  code: 'link-to-redirect',
  severity: 'notice',
  blames: (link, site) => (detour(link, site) === 'once' ? link.id : undefined),
  message: ['linked URL redirects', 'linked URLs redirect'],
  remedy: 'Where the move is for good, link to the new address.',
};

export const redirectChain: LinkRule = {
  code: 'redirect-chain',
  severity: 'notice',
  blames: (link, site) => (detour(link, site) === 'chain' ? link.id : undefined),
  message: ['redirect takes more than one hop', 'redirects take more than one hop'],
  remedy: 'Each hop slows the visit. Link and redirect straight to the final address.',
};
