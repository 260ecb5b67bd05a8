import type { UrlRule } from '../rule.js';

export const missingFromSitemap: UrlRule = {
  code: 'missing-from-sitemap',
  severity: 'warning',
  urls(site) {
    const { crawled, graph, verdictTable, listed } = site.analysis;
    if (!crawled.run.audit?.hasWholeSitemap) return [];
    const duplicates = [...site.inSitemap].filter((id) => site.verdict(id) === 'duplicate');
    const underOtherAddress = new Set(duplicates.map((id) => verdictTable.originals.get(id)));
    return [...listed].filter(
      (id) => graph.kind(id) === 'page' && !site.inSitemap.has(id) && !underOtherAddress.has(id),
    );
  },
  message: ['page is missing from the site’s own sitemap', 'pages are missing from the site’s own sitemap'],
  remedy: 'Search engines may be slow to find them. Write the sitemap anew.',
};
