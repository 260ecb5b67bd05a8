import { FLAG } from '../parse/facts.js';
import type { Blocks } from '../parse/text/blocks.js';
import type { Policy } from '../rules/policy.js';
import { type FetchRecord, linkId, NONE, type UrlId } from '../store/fetch-record.js';
import { Bytes } from '../store/integers.js';
import type { LinkGraph } from '../store/link-graph.js';
import type { UrlKey } from '../url/key.js';
import { parametersOf } from '../url/parameters.js';
import { Claims } from './claims.js';
import { ContentIndex, NOTHING, type Ownership } from './content-index.js';
import { Extensions } from './extensions.js';
import { Files } from './files.js';
import { isLike, type MissingPage } from './missing-pages.js';
import type { Noise } from './noise.js';
import { type Role, Roles } from './roles.js';
import { FILE_RULES, ROLE_RULES } from './rules/index.js';
import type { Page, RoleRule, SiteEvidence } from './rules/rule.js';
import type { TemplateTable } from './template-table.js';
import { Titles } from './titles.js';
import { extendsUrl, isPlain } from './url-shape.js';

export interface ClassifierParts extends Pick<SiteEvidence, 'graph' | 'templates' | 'leadsOn'> {
  policy: Policy;
  noise: Noise;
  /** Whether the user has overruled what is learnt about a URL. */
  isExempt(key: UrlKey): boolean;
}

/** Gives each page its role, from all that is known when it is asked. It may be asked again when more is known. */
export class Classifier implements SiteEvidence {
  readonly graph: LinkGraph;
  readonly roles: Roles;
  readonly missingPages: MissingPage[] = [];
  /** Pages whose role may change: they had no prose, or a plainer page has taken some of it. */
  readonly unsettled = new Bytes();
  readonly titles = new Titles();
  readonly extensions = new Extensions();
  readonly files: Files;
  /** No page needs the text of files in the index until one comes that is no file. */
  indexesFiles = false;
  readonly templates: TemplateTable;
  readonly leadsOn: SiteEvidence['leadsOn'];
  home = NONE;
  readonly #parts: ClassifierParts;
  readonly #index: ContentIndex;
  readonly #claims: Claims;

  constructor(parts: ClassifierParts) {
    this.#parts = parts;
    this.graph = parts.graph;
    this.roles = new Roles(parts.graph);
    this.files = new Files(parts.graph);
    this.templates = parts.templates;
    this.leadsOn = parts.leadsOn;
    this.#claims = new Claims({ ...parts, roles: this.roles, titles: this.titles, home: () => this.home });
    this.#index = new ContentIndex(
      (page, owner) => this.#claims.outranks(page, owner),
      (owner) => this.unsettled.set(owner, 1),
    );
  }

  get linkNoise(): number {
    return this.#parts.noise.links;
  }

  wordCount(id: UrlId): number {
    return this.#index.wordCounts.at(id);
  }

  /** New noise may have passed for any page's content. */
  unsettleAll(): void {
    for (const id of this.graph.seen) if (this.graph.kind(id) === 'page') this.unsettled.set(id, 1);
  }

  /** Whether a page that no walk took has anything that the site's pages have not. */
  hasOwnContent({ blocks }: FetchRecord): boolean {
    const own = blocks && this.#index.ownership(NONE, this.#parts.noise.removeFrom(blocks), true);
    return own !== undefined && own.prose + own.details > 0;
  }

  /** Files take no text from each other, since their roles do not depend on it. */
  indexFile(id: UrlId, blocks: Blocks): void {
    this.#index.addBlocks(id, blocks, (page, owner) => !this.files.has(owner) && this.#claims.outranks(page, owner));
    this.#index.countUses(id, blocks, (owner) => !this.titles.areSame(id, owner) || this.titles.isSiteWide(id));
  }

  /** Returns what the role was decided on, unless the page is a file. */
  classify(id: UrlId, record: FetchRecord): Page | undefined {
    const { roles } = this;
    if (this.home === NONE) this.home = id;
    if (!record.blocks) {
      roles.set(id, 'content');
      roles.setVouches(id, !this.isDisowned(id));
      return undefined;
    }
    const blocks = this.#parts.noise.removeFrom(record.blocks);
    this.titles.set(id, blocks);
    this.#claims.add(id);
    const twin = this.#index.addWhole(id, blocks);
    if (!this.files.has(id)) return this.#weigh(id, blocks, record);
    this.#classifyFile(id, blocks, twin, record);
    return undefined;
  }

  #classifyFile(id: UrlId, blocks: Blocks, twin: UrlId, record: FetchRecord): void {
    const { roles } = this;
    if (twin !== NONE) this.#index.addBlocks(twin, blocks);
    else if (this.indexesFiles && roles.of(id) === undefined) this.indexFile(id, blocks);
    const page = this.#pageOf(id, twin === NONE ? NOTHING : { ...this.#index.ownership(id, blocks, false), twin });
    const [role, original] = this.#roleOf(page, record, FILE_RULES, 'content');
    roles.set(id, role, original);
    roles.setVouches(id, role === 'content');
    this.unsettled.set(id, Number(role !== 'content'));
  }

  #pageOf(id: UrlId, ownership: Ownership): Page {
    const { graph } = this;
    let referrer = graph.referrer(id);
    const isRedirectedTo = graph.kind(referrer) === 'redirect';
    while (graph.kind(referrer) === 'redirect') referrer = graph.referrer(referrer);
    const isVouchedFor = referrer === NONE || this.roles.vouchers(id) > 0;
    return { id, key: graph.key(id), referrer, isRedirectedTo, isVouchedFor, ...ownership };
  }

  #weigh(id: UrlId, blocks: Blocks, record: FetchRecord): Page {
    const { graph, roles } = this;
    const isFirstTime = roles.of(id) === undefined;
    this.#index.addBlocks(id, blocks);
    // A page that a person named is no revision of another, so its first prose settles it.
    const isQuick = isPlain(graph.key(id)) && !graph.hasFlag(id, FLAG.passwordField);
    const page = this.#pageOf(id, this.#index.ownership(id, blocks, isQuick));
    const { referrer } = page;
    const [role, original] = this.#roleOf(page, record, ROLE_RULES, 'thin');
    roles.set(id, role, original);
    roles.setVouches(
      id,
      role === 'pagination' ? roles.vouches(referrer) : role === 'content' && this.#standsAlone(page),
    );
    // Prose beside another page's title and text may turn out to be a translated footer.
    const isSure = page.prose > 0 && page.edits === 0 && (page.titleOwner === NONE || !page.sharesText);
    this.unsettled.set(id, Number(!isSure || role !== 'content'));
    if (role === 'view' && page.prose > 0) this.#claims.hoarders.add(id);
    const isRepeat = role === 'copy' || role === 'view' || role === 'combination';
    const counts = (owner: UrlId, isProse: boolean): boolean => {
      const isSameTitle = this.titles.areSame(id, owner);
      // A page's own variants, such as those in other languages, do not make its picture part of the site's design.
      if (isSameTitle && owner !== this.home && owner === referrer && extendsUrl(page.key, graph.key(owner)))
        return this.#claims.continues(id) && role === 'content';
      if (role === 'content' || page.figures + page.prose > 0) return true;
      return isRepeat ? !isSameTitle && owner !== original && role !== 'combination' : !isProse;
    };
    const isRepeatedTitle = page.titleOwner !== NONE && !this.#claims.continues(id);
    if (isFirstTime && isRepeatedTitle && role === 'content' && page.prose > 0) this.titles.countRepeat(id);
    if (isFirstTime) this.#index.countUses(id, blocks, counts);
    return page;
  }

  #roleOf(page: Page, record: FetchRecord, rules: readonly RoleRule[], otherwise: Role): [Role, UrlId] {
    let found: ReturnType<RoleRule>;
    for (const rule of rules) found ??= rule(page, this);
    const [role, original] = typeof found === 'object' ? found : [found ?? otherwise, NONE];
    if (page.id === this.home) return role === 'copy' ? [role, original] : ['content', NONE];
    if (this.#isMissing(page, record) && original !== this.home) return ['missing', NONE];
    const isOverruled = role !== 'copy' && role !== 'content' && this.#parts.isExempt(page.key);
    return isOverruled ? ['list', NONE] : [role, original];
  }

  /** Missing URLs may be sent to a real page, such as a search form. It is real if the site links to it. */
  #isMissing({ id, key }: Page, record: FetchRecord): boolean {
    if (key === '/' || key === this.#parts.policy.folder) return false;
    const missing = this.missingPages.find((one) => isLike(one, record, this.#parts.noise));
    return missing !== undefined && !(missing.landing === key && this.#isLinkedByName(id));
  }

  #isLinkedByName(id: UrlId): boolean {
    const { graph } = this;
    const nameOf = (url: UrlId): string => graph.key(url).replace(/\/$/, '');
    const namesIt = (link: number): boolean =>
      graph.landing(linkId(link)).id === id && nameOf(linkId(link)) === nameOf(id);
    return [...graph.seen].some((page) => page !== id && graph.links(page).some(namesIt));
  }

  /** A list in another language has words of its own, but its links are no better than the list's. */
  #standsAlone({ id, key, referrer, titleOwner }: Page): boolean {
    if (this.isDisowned(id)) return false;
    if (titleOwner === NONE || titleOwner !== referrer || this.roles.vouches(referrer)) return true;
    return !extendsUrl(key, this.graph.key(referrer)) || this.#claims.continues(id);
  }

  /** A URL with a query that says noindex is one of the site's tools, unless the whole site says so. */
  isDisowned(id: UrlId): boolean {
    const { graph } = this;
    const { noindex } = this.#parts.policy;
    return graph.hasFlag(id, noindex) && !graph.hasFlag(this.home, noindex) && parametersOf(graph.key(id)).length > 0;
  }
}
