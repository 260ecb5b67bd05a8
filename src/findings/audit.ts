import type { Analysis } from '../analyse/analyse.js';
import { type Finding, isDead, type Summary, type UrlRecord, type Verdict } from '../analyse/record.js';
import { unwalkedRow } from '../analyse/records.js';
import { summarise } from '../analyse/summary.js';
import type { UrlId } from '../store/fetch-record.js';
import type { VerdictRow } from '../store/verdicts.js';
import { isMalformed, isOnSite } from '../url/key.js';
import { counted } from '../words.js';
import { causesByPage, causesByVerdict } from './causes.js';
import { FindingContext } from './context.js';
import { LinkFaults } from './link-faults.js';
import { RULES } from './list.js';
import type { LinkRule, SiteRule, UrlRule } from './rule.js';
import { suggest } from './suggestions.js';

/** A finding, and the URLs whose records get its code. */
type Found = [finding: Finding, ids: Iterable<UrlId>];

function described(rule: UrlRule | LinkRule, count: number): Omit<Finding, 'example' | 'link' | 'causes'> {
  const { code, severity, message, remedy } = rule;
  return { code, severity, count, message: counted(count, ...message), remedy, advice: null, isSiteWide: false };
}

/** Works out a crawl's findings, once, for the terminal, the reports and `--fail-on`. It makes no request. */
export class Audit {
  readonly summary: Summary;
  readonly site: FindingContext;
  readonly links: LinkFaults;
  /** Rows for the files that pages load in vain. The walk never saw them. */
  readonly fileRows: VerdictRow[];
  readonly #found: Found[];

  constructor(analysis: Analysis) {
    this.summary = summarise(analysis);
    this.site = new FindingContext(analysis, this.summary);
    this.links = new LinkFaults(
      this.site,
      RULES.filter((rule) => 'blames' in rule),
    );
    this.#found = RULES.flatMap((rule) =>
      'blames' in rule ? this.#ofLinks(rule) : 'urls' in rule ? this.#ofUrls(rule) : this.#ofSite(rule),
    );
    this.fileRows = this.#findFiles();
    for (const [, verdict] of this.fileRows) this.summary.verdicts[verdict as Verdict]++;
    this.summary.urls += this.fileRows.length;
    this.summary.findings = this.#found.map(([finding]) => finding);
  }

  /** Each dead URL, and each redirect to one, with every page that sends visitors there. */
  *deadLinks(): Generator<[id: UrlId, page: UrlId]> {
    const merged = new Map<UrlId, UrlId[]>();
    for (const [rule, blamed] of this.links.byRule)
      if (rule.severity === 'error')
        for (const [id, pages] of blamed) merged.set(id, merged.get(id)?.concat(pages) ?? pages);
    for (const [id, pages] of merged) for (const page of new Set(pages)) yield [id, page];
  }

  /** What the audit adds to the records that it has anything to say about. */
  additions(): Map<UrlId, Partial<UrlRecord>> {
    const { analysis, inList, inSitemap } = this.site;
    const additions = new Map<UrlId, Partial<UrlRecord>>();
    const to = (id: UrlId): Partial<UrlRecord> => additions.get(id) ?? (additions.set(id, {}).get(id) as object);
    const add = <Field extends 'findings' | 'faultyLinks' | 'knownFrom'>(
      id: UrlId,
      field: Field,
      item: UrlRecord[Field][number],
    ): void => {
      to(id)[field] ??= [];
      (to(id)[field] as unknown[]).push(item);
    };
    for (const [{ code }, ids] of this.#found) for (const id of ids) add(id, 'findings', code);
    for (const id of inList) add(id, 'knownFrom', 'list');
    for (const id of inSitemap) add(id, 'knownFrom', 'sitemap');
    for (const [id, link] of this.links.all()) add(id, 'faultyLinks', link);
    const dead = analysis.graph.where((id) => isDead(this.site.verdict(id)));
    for (const [id, live] of suggest(analysis, dead)) to(id).suggestion = analysis.crawled.url(live);
    for (const id of this.site.verifies('external') ? analysis.graph.seen : []) {
      const check = this.site.verdict(id) === 'external' ? this.site.check(analysis.graph.key(id)) : undefined;
      if (check) Object.assign(to(id), { status: check.status, detail: `it is on another site, and ${check.detail}` });
    }
    return additions;
  }

  #ofLinks(rule: LinkRule): Found[] {
    const blamed = this.links.byRule.get(rule);
    if (!blamed?.size) return [];
    const [id, [page]] = [...blamed].reduce((most, next) => (next[1].length > most[1].length ? next : most));
    const link = this.links.on(page as UrlId).find(([other, { code }]) => other === id && code === rule.code);
    // The pages of a notice are not all kept, and parts are counted otherwise than URLs.
    const causes = rule.severity === 'notice' || rule.part ? [] : causesByPage(blamed, this.site);
    const example = this.site.analysis.crawled.url(id);
    const finding = { ...described(rule, this.links.count(rule)), example, link: link?.[1] ?? null, causes };
    return [[finding, [...blamed.keys()]]];
  }

  #ofUrls(rule: UrlRule): Found[] {
    const ids = [...rule.urls(this.site)];
    if (ids[0] === undefined) return [];
    const causes = rule.hasVerdictAsCause ? causesByVerdict(ids, this.site) : [];
    const example = this.site.analysis.crawled.url(ids[0]);
    return [[{ ...described(rule, ids.length), example, link: null, causes }, ids]];
  }

  /** The code goes on the example's record, or else on the start page's, so that a baseline has it. */
  #ofSite(rule: SiteRule): Found[] {
    const { crawled, graph } = this.site.analysis;
    return rule.findings(this.site).map((finding): Found => {
      const id = crawled.store.urlTable.find(crawled.siteUrls.ofText(finding.example ?? '')) ?? graph.seen[0];
      return [{ ...finding, isSiteWide: true, link: null, causes: [] }, id === undefined ? [] : [id]];
    });
  }

  #findFiles(): VerdictRow[] {
    const { graph, timeline } = this.site.analysis;
    const vanished = new Set(timeline.vanished);
    const rows: VerdictRow[] = [];
    for (const blamed of this.links.byRule.values()) {
      for (const [id, pages] of blamed) {
        const key = graph.key(id);
        const check = graph.has(id) || vanished.has(id) ? undefined : this.site.check(key);
        if (!check) continue;
        const own = check.result === 'broken' ? 'broken' : 'unchecked';
        const verdict = isOnSite(key) || isMalformed(key) ? own : 'external';
        const page = pages[0] as UrlId;
        const depth = graph.isOrphan(page) ? null : graph.depth(page) + 1;
        rows.push(unwalkedRow(id, verdict, check.detail, { status: check.status, page, depth, inlinks: pages.length }));
      }
    }
    return rows;
  }
}
