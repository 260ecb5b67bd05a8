import { linkId, type UrlId } from '../../store/fetch-record.js';
import type { UrlRule } from '../rule.js';

export const deadEnd: UrlRule = {
  code: 'dead-end',
  severity: 'notice',
  urls(site) {
    const { crawled, graph } = site.analysis;
    // A selector hides most of a page's links.
    if (!crawled.run.audit || crawled.run.reading.linksIn !== undefined) return [];
    const leadsOn = (page: UrlId): boolean =>
      graph.links(page).some((link) => linkId(link) !== page && site.verdict(linkId(link)) !== 'external');
    return graph.where(
      (id) => site.verdict(id) === 'listed' && graph.kind(id) === 'page' && graph.depth(id) > 0 && !leadsOn(id),
    );
  },
  message: ['page has no link to the rest of the site', 'pages have no link to the rest of the site'],
  remedy: 'A visitor who arrives from a search cannot go on. Add a link to the start page or a menu.',
};
