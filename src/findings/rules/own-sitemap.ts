import type { Verdict } from '../../analyse/record.js';
import { NONE } from '../../store/fetch-record.js';
import type { UrlRule } from '../rule.js';

const UNFIT: readonly (Verdict | undefined)[] = [
  'redirect',
  'broken',
  'soft-404',
  'blocked',
  'noindex',
  'canonicalised',
];

export const staleSitemapEntry: UrlRule = {
  code: 'stale-sitemap-entry',
  severity: 'warning',
  urls(site) {
    const { originals } = site.analysis.verdictTable;
    // Of two addresses of one page, the site may list either.
    return [...site.inSitemap].filter((id) =>
      site.verdict(id) === 'duplicate'
        ? site.inSitemap.has(originals.get(id) ?? NONE)
        : UNFIT.includes(site.verdict(id)),
    );
  },
  hasVerdictAsCause: true,
  message: [
    'entry in the site’s own sitemap should not be there',
    'entries in the site’s own sitemap should not be there',
  ],
  remedy: 'A sitemap should name only pages that work and may be indexed, each by its main address. Write it anew.',
};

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
