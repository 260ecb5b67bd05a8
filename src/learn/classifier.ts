import { FLAG } from '../parse/facts.js';
import type { Blocks } from '../parse/text/blocks.js';
import { hashOf } from '../parse/text/words.js';
import type { Policy } from '../rules/policy.js';
import { type FetchRecord, linkId, NONE, type UrlId } from '../store/fetch-record.js';
import { Integers } from '../store/integers.js';
import type { LinkGraph } from '../store/link-graph.js';
import type { UrlKey } from '../url/key.js';
import { parametersOf } from '../url/parameters.js';
import { ContentIndex, NOTHING, type Ownership } from './content-index.js';
import { Files } from './files.js';
import { isLike, type MissingPage } from './missing-pages.js';
import type { Noise } from './noise.js';
import { type Role, Roles } from './roles.js';
import { FILE_RULES, ROLE_RULES } from './rules/index.js';
import type { Page, RoleRule, SiteEvidence } from './rules/rule.js';
import type { TemplateTable } from './template-table.js';
import { Titles } from './titles.js';
import { complexityOf, extendsUrl, isPlain, isPlainerForm, namesSamePage, termsOf, turnsPage } from './url-shape.js';

export interface ClassifierParts extends Pick<SiteEvidence, 'graph' | 'templates' | 'leadsOn'> {
  policy: Policy;
  noise: Noise;
  /** Whether the user has overruled what is learnt about a URL. */
  isExempt(key: UrlKey): boolean;
}

const combinationOf = (terms: string[]): number => hashOf(terms.toSorted().join('/')) >> 1;

/** Gives each page its role, from all that is known when it is asked. It may be asked again when more is known. */
export class Classifier implements SiteEvidence {
  readonly graph: LinkGraph;
  readonly roles: Roles;
  readonly missingPages: MissingPage[] = [];
  /** Pages whose role may change: they had no prose, or a plainer page has taken some of it. */
  readonly unsettled = new Integers();
  readonly titles = new Titles();
  readonly files: Files;
  /** Files whose text is not in the index. No page needs it there until one comes that is no file. */
  unindexed: UrlId[] | undefined = [];
  readonly templates: TemplateTable;
  readonly leadsOn: SiteEvidence['leadsOn'];
  home = NONE;
  readonly #parts: ClassifierParts;
  readonly #index: ContentIndex;
  /** The terms of every URL that extends the URL of a page that links to it. */
  readonly #extensions = new Set<number>();
  /** Views with text that no real page has shown yet, as a print of a whole thread has. */
  readonly #hoarders = new Set<UrlId>();
  /** For a page with its referrer's title, the page where that title began. */
  readonly #firstPages = new Map<UrlId, UrlId>();
  #claims = new Map<number, boolean>();

  constructor(parts: ClassifierParts) {
    this.#parts = parts;
    this.graph = parts.graph;
    this.roles = new Roles(parts.graph);
    this.files = new Files(parts.graph);
    this.templates = parts.templates;
    this.leadsOn = parts.leadsOn;
    this.#index = new ContentIndex(
      (page, owner) => this.#outranks(page, owner),
      (owner) => this.unsettled.set(owner, 1),
    );
  }

  get linkNoise(): number {
    return this.#parts.noise.links;
  }

  /** New noise may have passed for any page's content. */
  unsettleAll(): void {
    for (const id of this.graph.seen) if (this.graph.kind(id) === 'page') this.unsettled.set(id, 1);
  }

  addExtension(key: UrlKey): void {
    this.#extensions.add(combinationOf(termsOf(key, true)));
  }

  parentCount(key: UrlKey): number {
    if (this.#extensions.size === 0) return 0;
    const terms = termsOf(key, true);
    const parents = new Set(terms.map((_, index) => combinationOf(terms.toSpliced(index, 1))));
    return [...parents].filter((parent) => this.#extensions.has(parent)).length;
  }

  /** Whether a page that no walk took has anything that the site's pages have not. */
  hasOwnContent({ blocks }: FetchRecord): boolean {
    const own = blocks && this.#index.ownership(NONE, this.#parts.noise.removeFrom(blocks), true);
    return own !== undefined && own.prose + own.details > 0;
  }

  /** Files take no text from each other, since their roles do not depend on it. */
  indexFile(id: UrlId, blocks: Blocks): void {
    this.#index.addBlocks(id, blocks, (page, owner) => !this.files.has(owner) && this.#outranks(page, owner));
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
    if (this.#claims.size > 0) this.#claims = new Map();
    const twin = this.#index.addWhole(id, blocks);
    if (!this.files.has(id)) return this.#weigh(id, blocks, record);
    this.#classifyFile(id, blocks, twin, record);
    return undefined;
  }

  #classifyFile(id: UrlId, blocks: Blocks, twin: UrlId, record: FetchRecord): void {
    const { roles } = this;
    if (twin !== NONE) this.#index.addBlocks(twin, blocks);
    else if (this.unindexed) this.unindexed.push(id);
    else if (roles.of(id) === undefined) this.indexFile(id, blocks);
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
    if (role === 'view' && page.prose > 0) this.#hoarders.add(id);
    const isRepeat = role === 'copy' || role === 'view' || role === 'combination';
    const counts = (owner: UrlId, isProse: boolean): boolean =>
      role === 'content' ||
      page.figures + page.prose > 0 ||
      (isRepeat ? !this.titles.areSame(id, owner) && owner !== original && role !== 'combination' : !isProse);
    const isRepeatedTitle = page.titleOwner !== NONE && !this.#continues(id);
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
    return !extendsUrl(key, this.graph.key(referrer)) || this.#continues(id);
  }

  /** A URL with a query that says noindex is one of the site's tools, unless the whole site says so. */
  isDisowned(id: UrlId): boolean {
    const { graph } = this;
    const { noindex } = this.#parts.policy;
    return graph.hasFlag(id, noindex) && !graph.hasFlag(this.home, noindex) && parametersOf(graph.key(id)).length > 0;
  }

  /** Whether a page is a further one of the page that first had its title, as the second page of a thread is. */
  #continues(id: UrlId): boolean {
    const { graph } = this;
    const referrer = graph.referrer(id);
    if (referrer === NONE || referrer === this.home || !this.titles.areSame(id, referrer)) return false;
    const first = this.#firstPages.get(referrer) ?? referrer;
    this.#firstPages.set(id, first);
    return turnsPage(graph.key(id), graph.key(first));
  }

  #outranks(page: UrlId, owner: UrlId): boolean {
    const pair = page * 2 ** 26 + owner;
    let outranks = this.#claims.get(pair);
    if (outranks === undefined) {
      const difference = this.#standing(page) - this.#standing(owner);
      outranks = difference > 0 || (difference === 0 && this.#isMoreOriginal(page, owner));
      this.#claims.set(pair, outranks);
    }
    return outranks;
  }

  #isMoreOriginal(page: UrlId, owner: UrlId): boolean {
    const [key, other] = [this.graph.key(page), this.graph.key(owner)];
    if (isPlainerForm(key, other)) return true;
    if (!this.titles.areSame(page, owner) || this.titles.isSiteWide(page) || extendsUrl(key, other)) return false;
    // A print view may show a thread's later pages before they are fetched, and a revision its page.
    const isLater = (id: UrlId): boolean => this.#continues(id) && !/=1$/.test(this.graph.key(id));
    if (isLater(owner)) return false;
    const isLaterPage = isLater(page) && owner !== this.#firstPages.get(page);
    return isLaterPage || (namesSamePage(other, key) && complexityOf(key) < complexityOf(other));
  }

  /** A page that will not be listed, or that no link leads to, must not take text from one that will. */
  #standing(id: UrlId): number {
    const { graph } = this;
    const { policy } = this.#parts;
    const namesAnother = graph.target(id) !== NONE && graph.target(id) !== id && policy.obeys('canonical');
    if (graph.isOrphan(id) || this.#hoarders.has(id)) return 0;
    return graph.hasFlag(id, policy.noindex) || namesAnother || policy.omitting(graph.key(id)) !== undefined ? 1 : 2;
  }
}
