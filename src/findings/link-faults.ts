import { linksOn, type PageLink } from '../analyse/page-links.js';
import { type FaultyLink, isDead, MAX_PAGES_OF_NOTICE } from '../analyse/record.js';
import { isReadable, linkId, type UrlId } from '../store/fetch-record.js';
import type { FindingContext } from './context.js';
import type { LinkRule } from './rule.js';

/** For each URL that a rule blames, the pages with such a link. */
export type Blamed = Map<UrlId, UrlId[]>;

/** Finds the faulty links in the graph, and reads their markup only when that is asked for. */
export class LinkFaults {
  readonly byRule: Map<LinkRule, Blamed>;
  readonly #site: FindingContext;
  readonly #parts = new Map<LinkRule, Set<string>>();

  constructor(site: FindingContext, rules: readonly LinkRule[]) {
    this.#site = site;
    const inForce = rules.filter(({ needs }) => !needs || needs.some((what) => site.verifies(what)));
    this.byRule = new Map(inForce.map((rule) => [rule, new Map()]));
    this.#searchGraph(inForce.filter(({ needs }) => !needs));
    this.#searchMarkup(inForce.filter(({ needs }) => needs));
  }

  count(rule: LinkRule): number {
    return (this.#parts.get(rule) ?? this.byRule.get(rule))?.size ?? 0;
  }

  /** Every faulty link, with the URL that it is reported under. */
  *all(): Generator<[UrlId, FaultyLink]> {
    const { crawled, graph } = this.#site.analysis;
    const withMarkup = new Set<UrlId>();
    for (const [{ code }, blamed] of this.byRule) {
      for (const [id, pages] of blamed) {
        for (const page of pages) {
          const kind = graph.target(page) === id ? 'canonical' : 'link';
          if (crawled.run.audit) withMarkup.add(page);
          else yield [id, { code, page: crawled.url(page), kind, href: null, text: null }];
        }
      }
    }
    for (const page of [...withMarkup].sort(crawled.bySpelling)) yield* this.on(page);
  }

  /** The faulty links of one page, each with the URL that it is reported under. Repeats are left out. */
  on(page: UrlId): [UrlId, FaultyLink][] {
    const { crawled } = this.#site.analysis;
    const found = new Map<string, [UrlId, FaultyLink]>();
    for (const link of linksOn(crawled, page)) {
      const { kind, href, text } = link;
      for (const [rule, blamed] of this.byRule) {
        const id = rule.blames(link, this.#site);
        if (id === undefined || (rule.severity === 'notice' && !blamed.get(id)?.includes(page))) continue;
        const faulty = { code: rule.code, page: crawled.url(page), kind, href, text };
        found.set(JSON.stringify([id, rule.code, kind, href, text]), [id, faulty]);
      }
    }
    return [...found.values()];
  }

  /** The pages whose links count. */
  pages(): Iterable<UrlId> {
    const { graph } = this.#site.analysis;
    return graph.where((id) => isReadable(graph.kind(id)) && this.#site.verdict(id) !== 'wrong-guess');
  }

  #add(rule: LinkRule, id: UrlId, page: UrlId): void {
    const blamed = this.byRule.get(rule) as Blamed;
    const pages = blamed.get(id);
    // Every page of a site may link to the same redirects, and a run that is no audit must stay cheap.
    const most = this.#site.analysis.crawled.run.audit ? MAX_PAGES_OF_NOTICE : 1;
    if (!pages) blamed.set(id, [page]);
    else if (pages.at(-1) !== page && (rule.severity !== 'notice' || pages.length < most)) pages.push(page);
  }

  #searchGraph(rules: LinkRule[]): void {
    const site = this.#site;
    const { graph } = site.analysis;
    const faults = new Map<UrlId, [LinkRule, UrlId][]>();
    // Looking each of a site's links up in the map would take far longer.
    const isFaulty = new Uint8Array(graph.urlTable.size);
    for (const id of graph.where((id) => isDead(site.verdict(id)) || site.verdict(id) === 'redirect')) {
      const link: PageLink = { key: graph.key(id), id, kind: 'link', href: null, text: null };
      const blamed = rules.map((rule) => [rule, rule.blames(link, site)]);
      faults.set(id, blamed.filter(([, other]) => other !== undefined) as [LinkRule, UrlId][]);
      isFaulty[id] = 1;
    }
    const note = (target: UrlId, page: UrlId): void => {
      if (target !== page) for (const [rule, id] of faults.get(target) ?? []) this.#add(rule, id, page);
    };
    for (const page of faults.size > 0 ? this.pages() : []) {
      const links = graph.links(page);
      for (let index = 0; index < links.length; index++) {
        const target = linkId(links[index] as number);
        if (isFaulty[target]) note(target, page);
      }
      note(graph.target(page), page);
    }
  }

  #searchMarkup(rules: LinkRule[]): void {
    for (const page of rules.length > 0 ? this.pages() : []) {
      for (const link of linksOn(this.#site.analysis.crawled, page)) {
        for (const rule of rules) {
          const id = rule.blames(link, this.#site);
          if (id === undefined) continue;
          this.#add(rule, id, page);
          if (rule.part) this.#parts.set(rule, (this.#parts.get(rule) ?? new Set()).add(`${id} ${rule.part(link)}`));
        }
      }
    }
  }
}
