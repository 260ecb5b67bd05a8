import type { Policy } from '../rules/policy.js';
import { type FetchRecord, NONE, type UrlId } from '../store/fetch-record.js';
import type { LinkGraph } from '../store/link-graph.js';
import type { UrlKey } from '../url/key.js';
import { nameAndValue, parametersOf } from '../url/parameters.js';
import { FREE, termsFor } from './admission.js';
import { type Account, Budget, COST } from './budget.js';
import { Classifier } from './classifier.js';
import { costOf, isVariant } from './cost.js';
import { Experiments, type Records } from './experiments.js';
import { Hashes } from './hashes.js';
import type { Knowledge } from './knowledge.js';
import { Noise } from './noise.js';
import { probeSite } from './not-found-probes.js';
import { review } from './review.js';
import { Revisits } from './revisits.js';
import { MENU_SHARE } from './roles.js';
import type { Page } from './rules/rule.js';
import { type Template, TemplateTable } from './template-table.js';
import { SUSPICIOUS_SIZE, TemplateTests } from './template-tests.js';
import type { Tokens } from './tokens.js';

export interface LearnerParts {
  graph: LinkGraph;
  policy: Policy;
  source: Records;
  tokens: Tokens;
  /** Puts a URL into the frontier. One with a delay waits for all that have less. */
  release(id: UrlId, delay: number): void;
}

/** Learns from each record of a walk what its kind of URL is worth, and so decides which URLs the walk goes on to. */
export class Learner implements Knowledge {
  readonly graph: LinkGraph;
  readonly policy: Policy;
  readonly source: Records;
  readonly tokens: Tokens;
  readonly classifier: Classifier;
  readonly budget: Budget;
  readonly templates: TemplateTable;
  readonly hashes: Hashes;
  readonly noise = new Noise();
  readonly experiments: Experiments;
  readonly revisits: Revisits;
  readonly #tests = new TemplateTests(this);
  /** The accounts of fetched URLs that have brought nothing, until something turns up behind them. */
  readonly #barren = new Map<UrlId, Account[]>();
  /** The barren URLs behind which something has turned up. */
  readonly #leads = new Set<UrlId>();
  readonly #delays = new Map<UrlId, number>();
  /** Whether a new page has come since the held URLs were last gone through. */
  #hasNews = false;

  constructor({ graph, policy, source, tokens, release }: LearnerParts) {
    const { noise } = this;
    [this.graph, this.policy, this.source, this.tokens] = [graph, policy, source, tokens];
    this.budget = new Budget((id) => {
      release(id, this.#delays.get(id) ?? 0);
      this.#delays.delete(id);
    });
    this.templates = new TemplateTable(graph, this.budget);
    this.hashes = new Hashes(graph);
    this.experiments = new Experiments(source, graph.urlTable, policy);
    this.classifier = new Classifier({
      graph,
      policy,
      noise,
      templates: this.templates,
      leadsOn: (id) => this.#leads.has(id),
      isExempt: (key) => this.#isExempt(key),
    });
    const onNoise = (): void => this.classifier.unsettleAll();
    this.revisits = new Revisits({ graph, experiments: this.experiments, noise, tokens, onNoise });
  }

  /** The template with the most URLs waiting, once that is more than a few. */
  get growing(): string | undefined {
    let largest: Account | undefined;
    for (const { account } of this.templates.all)
      if (account.credit > 0 && account.waiting > (largest?.waiting ?? SUSPICIOUS_SIZE)) largest = account;
    return largest?.pattern;
  }

  /** The spent account that a URL waits at, or that a page with nothing of its own belongs to. */
  cutOf(id: UrlId): Account | undefined {
    const holder = this.budget.holder(id);
    if (holder) return holder.credit > 0 ? undefined : holder;
    const template = this.templates.current(id)?.account;
    if (template?.isProven) return undefined;
    // A way on to real pages stays listed, unless it is a query.
    const accounts = this.#leads.has(id)
      ? [this.graph.key(id).includes('?') ? this.templates.of(id).account : undefined]
      : [...(this.#barren.get(id) ?? []), template];
    return accounts.find((account) => account?.credit === 0);
  }

  /** Takes a URL that the rules allow. It is released at once, later or never. */
  offer(id: UrlId, referrer = this.graph.referrer(id)): void {
    const isFree = referrer === NONE || this.#isExempt(this.graph.key(id));
    const { accounts, delay, isTrial } = isFree ? FREE : termsFor(id, referrer, this);
    if (delay > 0) this.#delays.set(id, delay);
    this.budget.offer(id, accounts, isTrial);
  }

  /** Another page links to a held URL. */
  relink(id: UrlId, referrer: UrlId): void {
    const { roles } = this.classifier;
    if (referrer === NONE || !roles.vouches(referrer)) return;
    if (roles.vouchers(id) === 1 || roles.isInMenu(id, MENU_SHARE)) this.offer(id, referrer);
  }

  /** A record without the tokens in its links, which this may be the page to show. */
  async clean(id: UrlId, record: FetchRecord): Promise<FetchRecord> {
    if (this.policy.obeys('traps') && !this.graph.isOrphan(id)) await this.revisits.examineLinks(id, record);
    return this.tokens.clean(id, record);
  }

  skip(id: UrlId): void {
    this.budget.charge(this.budget.close(id), COST.free);
  }

  async observe(id: UrlId, record: FetchRecord): Promise<void> {
    const { classifier, policy } = this;
    const { roles, files } = classifier;
    const template = this.templates.of(id);
    let page: Page | undefined;
    if (record.kind === 'page') {
      if (classifier.home === NONE && policy.obeys('soft-404')) await probeSite(this);
      if (files.has(id) && files.count() && policy.obeys('traps')) await this.#tests.testFiles(id);
      if (!classifier.indexesFiles && !files.has(id)) await this.#indexFiles();
      page = classifier.classify(id, record);
      if (template.first === NONE) template.first = id;
      template.last = id;
      template.pages++;
      if (roles.of(id) === 'thin') template.thin++;
      if (roles.of(id) === 'view') template.views++;
      if (page && policy.obeys('traps') && this.#tests.isDue(template, page))
        await this.#tests.run(template, page, record);
    } else if (record.kind === 'redirect') {
      roles.setVouches(id, roles.vouchers(id) > 0 || this.graph.referrer(id) === NONE);
    } else if (record.kind === 'document') {
      roles.set(id, roles.vouchers(id) > 0 ? 'content' : 'thin');
    }
    this.#settle(id, template, page);
  }

  /** The frontier is empty, so what is held gets another chance. */
  async reconsider(): Promise<void> {
    for (const template of this.templates.all)
      if (template.thin > 0 && (template.account.held.length > 0 || this.cutOf(template.last)))
        await this.#tests.reprieve(template);
    if (this.budget.sample() > 0 || !this.#hasNews) return;
    this.#hasNews = false;
    // A URL that was met early may have been held before its kind of URL proved itself.
    for (const id of this.budget.held) {
      const account = this.templates.current(id)?.account;
      if (account?.isProven) this.budget.offer(id, [account]);
    }
  }

  finish(): Promise<void> {
    return review(this);
  }

  async #indexFiles(): Promise<void> {
    const { graph, classifier, source, noise } = this;
    classifier.indexesFiles = true;
    for (const id of graph.pagesWhere((one) => classifier.roles.of(one) === 'content')) {
      const blocks = (await source.get(id))?.blocks;
      if (blocks) classifier.indexFile(id, noise.removeFrom(blocks));
    }
  }

  #isExempt(key: UrlKey): boolean {
    const isKept = (parameter: string): boolean => this.tokens.isKept(nameAndValue(parameter)[0]);
    return !this.policy.obeys('traps') || parametersOf(key).some(isKept);
  }

  /** Charges or rewards a URL's accounts. A new page also rewards the barren ones that led to it. */
  #settle(id: UrlId, template: Template, page: Page | undefined): void {
    const { graph, budget, classifier } = this;
    const accounts = budget.close(id);
    const isReal = classifier.roles.of(id) === 'content' && !classifier.isDisowned(id);
    if (!isReal || template.source === 'generated') {
      this.#barren.set(id, accounts);
      budget.charge(accounts, isReal ? COST.copy : costOf(id, this));
      return;
    }
    this.#hasNews = true;
    const earnsLittle = page !== undefined && isVariant(page, this);
    // A variant speaks only for its own template.
    const [own = template.account, ...shared] = accounts;
    budget.reward(earnsLittle ? [own] : [own, ...shared], earnsLittle);
    if (earnsLittle) budget.charge(shared, COST.free);
    for (let step = graph.referrer(id); this.#barren.has(step); step = graph.referrer(step)) {
      const earlier = this.#barren.get(step) as Account[];
      this.#barren.delete(step);
      this.#leads.add(step);
      budget.reward(earlier, earnsLittle);
    }
  }
}
