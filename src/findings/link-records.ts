import { linksOn, type PageLink } from '../analyse/page-links.js';
import { isDead, type LinkRecord } from '../analyse/record.js';
import { isAsset } from '../parse/extract/assets.js';
import type { Audit } from './audit.js';

function verdictOf({ site, links }: Audit, link: PageLink): LinkRecord['verdict'] {
  const end = isAsset(link.kind) ? undefined : site.verdict(site.end(link.id));
  if (end && isDead(end)) return end;
  for (const rule of links.byRule.keys()) if (rule.needs && rule.blames(link, site) !== undefined) return rule.code;
  return isAsset(link.kind) ? 'not-a-page' : (site.verdict(link.id) ?? 'unchecked');
}

/** Every link of every page, and the files that they load if those were verified. */
export function* linkRecords(audit: Audit): Generator<LinkRecord> {
  const { site } = audit;
  const { crawled } = site.analysis;
  for (const id of [...audit.links.pages()].sort(crawled.bySpelling)) {
    const page = crawled.url(id);
    for (const link of linksOn(crawled, id)) {
      const { key, href, text, kind } = link;
      if (isAsset(kind) && !site.verifies('assets')) continue;
      const url = crawled.siteUrls.url(key);
      const finalUrl = site.checkOf(link)?.finalUrl ?? (isAsset(kind) ? url : crawled.url(site.end(link.id)));
      yield { page, url, href, text, kind, verdict: verdictOf(audit, link), finalUrl };
    }
  }
}
