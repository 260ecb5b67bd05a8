import { NONE, type UrlId } from '../../store/fetch-record.js';
import type { LinkGraph } from '../../store/link-graph.js';
import type { UrlKey } from '../../url/key.js';
import type { Ownership } from '../content-index.js';
import type { Extensions } from '../extensions.js';
import type { Role, Roles } from '../roles.js';
import type { TemplateTable } from '../template-table.js';
import type { Titles } from '../titles.js';
import { extendsUrl } from '../url-shape.js';

/** What a rule may ask about the site. */
export interface SiteEvidence {
  graph: LinkGraph;
  roles: Roles;
  titles: Titles;
  templates: TemplateTable;
  extensions: Extensions;
  /** The first page of the walk. What it has, such as a login box, every page may have. */
  home: UrlId;
  /** How many of a page's links change by themselves. */
  linkNoise: number;
  /** Whether the walk first came to some real page through this one. */
  leadsOn(id: UrlId): boolean;
  /** How many words a page shows outside its links. */
  wordCount(id: UrlId): number;
}

export interface Page extends Ownership {
  id: UrlId;
  key: UrlKey;
  /** The page that links here, through any redirects. */
  referrer: UrlId;
  isRedirectedTo: boolean;
  /** Whether a real page links to it. */
  isVouchedFor: boolean;
}

/** Gives a page its role, with the page that it stands for if there is one, or leaves it to the next rule. */
export type RoleRule = (page: Page, site: SiteEvidence) => Role | [Role, original: UrlId] | undefined;

/** How many real pages a page lists, beyond the links that change by themselves. */
export const itemCount = (id: UrlId, { roles, linkNoise }: SiteEvidence): number =>
  Math.max(0, roles.itemsOf(id).size - linkNoise);

/** Whether a page is a step of its own on the way to real pages, and not a known page that happened to show them first. */
export const isWayOn = ({ id, sharesText, titleOwner }: Page, site: SiteEvidence): boolean =>
  site.leadsOn(id) && (!sharesText || (titleOwner === site.home && site.titles.isSiteWide(id)));

/** How the pages that one list links to differ from those of another. */
export function compareItems(
  page: UrlId,
  other: UrlId,
  site: SiteEvidence,
): Record<'added' | 'dropped' | 'shared' | 'count', number> {
  const { graph, roles, titles, linkNoise } = site;
  // A list's own further pages are not among its items.
  const isPager = (id: UrlId): boolean =>
    titles.areSame(id, other) && !titles.isSiteWide(id) && extendsUrl(graph.key(id), graph.key(other));
  const itemsOf = (list: UrlId, except = NONE): UrlId[] =>
    [...roles.itemsOf(list, except)].filter((id) => !isPager(id));
  const [own, theirs] = [itemsOf(page, other), new Set(itemsOf(other, page))];
  const shared = own.filter((id) => theirs.has(id)).length;
  const beyondNoise = (count: number): number => Math.max(0, count - linkNoise);
  return {
    added: beyondNoise(own.length - shared),
    dropped: beyondNoise(theirs.size - shared),
    shared,
    count: beyondNoise(own.length),
  };
}
