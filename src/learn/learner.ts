import { isTemporary } from '../http/message.js';
import type { Policy } from '../rules/policy.js';
import { type FetchRecord, linkId, NONE, type UrlId } from '../store/fetch-record.js';
import type { LinkGraph } from '../store/link-graph.js';
import { asKey, type UrlKey } from '../url/key.js';
import { nameAndValue, parametersOf, pathOf } from '../url/parameters.js';
import { type Account, Budget, COST } from './budget.js';
import { Classifier } from './classifier.js';
import { Experiments, type Records } from './experiments.js';
import { probeMissingPage } from './missing-pages.js';
import { Noise } from './noise.js';
import { review } from './review.js';
import { Revisits } from './revisits.js';
import type { Page } from './rules/rule.js';
import { nonsense, Templates } from './templates.js';
import type { Tokens } from './tokens.js';
import {
  areNeighbours,
  extendsUrl,
  hashCount,
  isDated,
  isPlain,
  maskNumbers,
  namesSamePage,
  turnsPage,
} from './url-shape.js';

/** A URL that this many real pages link to is part of the site's navigation, and is always fetched. */
const MENU_LINKS = 3;
/** A template with this many pages is tested for being made up as it is asked for. */
const SUSPICIOUS_SIZE = 256;
/** After this many revisits that taught nothing, only large templates get one. */
const MAX_IDLE_REVISITS = 4;

export interface LearnerParts {
  graph: LinkGraph;
  policy: Policy;
  source: Records;
  tokens: Tokens;
  /** Puts a URL into the frontier. One with a delay waits for all that have less. */
  release(id: UrlId, delay: number): void;
}

/** What has been learnt about one URL template. */
export interface Template {
  account: Account;
  first: UrlId;
  last: UrlId;
  pages: number;
  /** How many of its pages had only their name to tell them apart. */
  thin: number;
  /** What an invented URL showed: that the server stores its pages, takes any URL, or makes up content for any. */
  source?: 'stored' | 'any' | 'generated';
  /** Whether a page that seemed to differ from its original only by noise has been looked into. */
  hasChecked: boolean;
}

/** Learns from each record of a walk what its kind of URL is worth, and so decides which URLs the walk goes on to. */
export class Learner {
  readonly classifier: Classifier;
  readonly budget: Budget;
  readonly noise = new Noise();
  readonly templates = new Templates();
  readonly experiments: Experiments;
  readonly revisits: Revisits;
  readonly tokens: Tokens;
  readonly #parts: LearnerParts;
  readonly #byPattern = new Map<string, Template>();
  readonly #templateOf: (Template | undefined)[] = [];
  /** The accounts of fetched URLs that have brought nothing, until something turns up behind them. */
  readonly #barren = new Map<UrlId, Account[]>();
  readonly #leads = new Set<UrlId>();
  /** URLs that add to a real page's, or go on from a barren one. They wait until the pages that they may only repeat are known. */
  readonly #delays = new Map<UrlId, number>();
  #idleRevisits = 0;

  constructor(parts: LearnerParts) {
    const { graph, policy, tokens } = parts;
    const { noise } = this;
    this.#parts = parts;
    this.tokens = tokens;
    this.budget = new Budget((id) => {
      parts.release(id, this.#delays.get(id) ?? 0);
      this.#delays.delete(id);
    });
    this.experiments = new Experiments(parts.source, graph.urlTable, policy);
    this.classifier = new Classifier({
      graph,
      policy,
      noise,
      haveSameTemplate: (a, b) => b !== NONE && this.#haveSameTemplate(a, b),
      isStored: (id) => this.templateOf(id).source === 'stored',
      leadsOn: (id) => this.#leads.has(id),
      isExempt: (key) => this.#isExempt(key),
    });
    const onNoise = (): void => {
      for (const id of graph.seen) if (graph.kind(id) === 'page') this.classifier.unsettled.set(id, 1);
    };
    this.revisits = new Revisits({ graph, experiments: this.experiments, noise, tokens, onNoise });
  }

  /** The template with the most URLs waiting, once that is more than a few. */
  get growing(): string | undefined {
    let largest: Account | undefined;
    const waiting = (account?: Account): number =>
      account ? account.pending + account.held.length - account.firstHeld : SUSPICIOUS_SIZE;
    for (const { account } of this.#byPattern.values())
      if (account.credit > 0 && waiting(account) > waiting(largest)) largest = account;
    return largest?.pattern;
  }

  templateOf(id: UrlId): Template {
    const known = this.#templateOf[id];
    if (known) return known;
    const pattern = this.templates.add(this.#parts.graph.key(id));
    let template = this.#byPattern.get(pattern);
    if (!template) {
      const account = this.budget.account(pattern, pattern.replaceAll('#', '*'));
      template = { account, first: NONE, last: NONE, pages: 0, thin: 0, hasChecked: false };
      this.#byPattern.set(pattern, template);
    }
    while (this.#templateOf.length < id) this.#templateOf.push(undefined);
    this.#templateOf[id] = template;
    return template;
  }

  /** The spent account that a URL waits at, or that a page with nothing of its own belongs to. */
  cutOf(id: UrlId): Account | undefined {
    const holder = this.budget.holder(id);
    if (holder) return holder.credit > 0 ? undefined : holder;
    const accounts =
      this.#barren.get(id) ??
      (this.#leads.has(id) && this.#parts.graph.key(id).includes('?') ? [this.templateOf(id).account] : []);
    const template = this.#currentTemplate(id)?.account;
    if (template && template.successes > 0 && template.credit > 0) return undefined;
    return [...accounts, ...(template && this.#barren.has(id) ? [template] : [])].find(
      (account) => account.credit === 0,
    );
  }

  /** Takes a URL that the rules allow. It is released at once, later or never. */
  offer(id: UrlId): void {
    this.#offer(id, this.#parts.graph.referrer(id));
  }

  /** Another page links to a held URL. */
  relink(id: UrlId, referrer: UrlId): void {
    const { roles } = this.classifier;
    const vouchers = roles.vouchers(id);
    if (referrer !== NONE && roles.vouches(referrer) && (vouchers === 1 || vouchers === MENU_LINKS))
      this.#offer(id, referrer);
  }

  /** A record without the tokens in its links, which this may be the page to show. */
  async clean(id: UrlId, record: FetchRecord): Promise<FetchRecord> {
    const { policy, tokens } = this.#parts;
    if (policy.obeys('traps') && !this.#parts.graph.isOrphan(id)) await this.revisits.examineLinks(id, record);
    return tokens.clean(id, record);
  }

  skip(id: UrlId): void {
    this.budget.charge(this.budget.close(id), COST.free);
  }

  async observe(id: UrlId, record: FetchRecord): Promise<void> {
    const { classifier } = this;
    const { roles } = classifier;
    const template = this.templateOf(id);
    if (record.kind === 'page') {
      if (classifier.home === NONE) await this.#probeRoot();
      const page = classifier.classify(id, record);
      if (template.first === NONE) template.first = id;
      template.last = id;
      template.pages++;
      if (roles.of(id) === 'thin') template.thin++;
      if (page && this.#wantsExperiment(template, page)) await this.#experiment(template, page, record);
    } else if (record.kind === 'redirect') {
      roles.setVouches(id, roles.vouchers(id) > 0 || this.#parts.graph.referrer(id) === NONE);
    } else if (record.kind === 'document') {
      roles.set(id, roles.vouchers(id) > 0 ? 'content' : 'thin');
    }
    this.#settle(id, template);
  }

  /** The frontier is empty. Before a template is given up, an invented URL shows whether its pages are real after all. */
  async reconsider(): Promise<void> {
    for (const template of this.#byPattern.values()) {
      const { source, thin, pages, last, account } = template;
      if (source || thin < 8 || thin < pages / 2 || account.held.length + Number(this.cutOf(last) !== undefined) === 0)
        continue;
      const key = this.#parts.graph.key(last);
      // A signed URL cannot be invented, and filters in fixed places are finite but far too many.
      if (
        isDated(key) ||
        maskNumbers(key).split('#').length > 3 ||
        parametersOf(key).length > 3 ||
        /[\da-f]{16}/.test(key.slice(pathOf(key).length))
      )
        continue;
      if (this.classifier.parentCount(key) < 2 && (await this.#invent(template)) === 'stored')
        this.budget.reward([account]);
    }
    for (const id of this.budget.newlyHeld()) {
      const account = this.#currentTemplate(id)?.account;
      if (account?.successes && account.credit > 0) this.budget.offer(id, [account]);
    }
    this.budget.sample();
  }

  finish(): Promise<void> {
    return review(this, this.#parts);
  }

  /** A URL that was seen early got a coarser template than its like have now. */
  #currentTemplate(id: UrlId): Template | undefined {
    return this.#byPattern.get(this.templates.of(this.#parts.graph.key(id)));
  }

  #haveSameTemplate(a: UrlId, b: UrlId): boolean {
    const { graph } = this.#parts;
    const [key, other] = [graph.key(a), graph.key(b)];
    return this.templates.of(key) === this.templates.of(other) && (areNeighbours(key, other) || !/.[/?]./.test(key));
  }

  #isExempt(key: UrlKey): boolean {
    const { policy, tokens } = this.#parts;
    return !policy.obeys('traps') || parametersOf(key).some((parameter) => tokens.isKept(nameAndValue(parameter)[0]));
  }

  #offer(id: UrlId, referrer: UrlId): void {
    const { graph } = this.#parts;
    const { roles } = this.classifier;
    const key = graph.key(id);
    if (referrer === NONE || this.#isExempt(key)) return this.budget.offer(id, []);
    const from = graph.key(referrer);
    const { account, source } = this.templateOf(id);
    const hasQuery = key.includes('?');
    const isVouchedFor = roles.vouches(referrer);
    if ((hasQuery || !isVouchedFor || graph.modified(referrer) === 0) && extendsUrl(key, from))
      this.classifier.addExtension(key);
    // What a dated file links to by path is a file too, and a person named a plain URL.
    const isHandMade =
      isVouchedFor && !hasQuery && (graph.modified(referrer) > 0 || (isPlain(key) && !namesSamePage(key, from)));
    if (source !== 'generated' && (isHandMade || roles.vouchers(id) >= MENU_LINKS)) return this.budget.offer(id, []);

    let anchor = referrer;
    while (!roles.vouches(anchor)) anchor = graph.referrer(anchor);
    const base = anchor === NONE ? '' : graph.key(anchor);
    const isAdrift = !isVouchedFor && (isDated(key) || (this.#haveSameTemplate(id, referrer) && !turnsPage(key, from)));
    if (isAdrift) this.#delays.set(id, 3);
    else if (hashCount(key) > 0 && account.streak < 4) this.#delays.set(id, 2);
    else if (extendsUrl(key, base) && !turnsPage(key, from)) this.#delays.set(id, 1);
    // A calendar's days must not spend the credit that its months need.
    if (isDated(key) && this.classifier.parentCount(key) < 2 && parametersOf(key).length <= 5)
      return this.budget.offer(id, [account]);
    const inherited = new Set(parametersOf(base).map((one) => nameAndValue(one)[0]));
    const added = new Set(
      parametersOf(key)
        .map((one) => nameAndValue(one)[0])
        .filter((name) => !inherited.has(name)),
    );
    const accounts = [account, ...[...added].map((name) => this.budget.account(`?${name}`, `*?${name}=*`))];
    if (!isVouchedFor && (hasQuery || areNeighbours(key, from))) {
      const section = anchor === NONE ? '/' : this.templateOf(anchor).account.pattern;
      accounts.push(
        this.budget.account(
          `behind ${section}`,
          hasQuery ? `${account.pattern.replace(/\?.*/, '')}?*` : key.replace(/(?<=^\/[^/]*\/).*/, '*'),
        ),
      );
    }
    this.budget.offer(id, accounts);
  }

  #settle(id: UrlId, template: Template): void {
    const { graph } = this.#parts;
    const accounts = this.budget.close(id);
    const isReal = this.classifier.roles.of(id) === 'content' && !this.classifier.isDisowned(id);
    if (!isReal || template.source === 'generated') {
      this.#barren.set(id, accounts);
      return this.budget.charge(accounts, isReal ? COST.copy : this.#costOf(id));
    }
    this.budget.reward(accounts.length > 0 ? accounts : [template.account]);
    for (let step = graph.referrer(id); this.#barren.has(step); step = graph.referrer(step)) {
      const earlier = this.#barren.get(step) as Account[];
      this.#barren.delete(step);
      this.#leads.add(step);
      this.budget.reward(earlier);
    }
  }

  /** An empty page may stand before real ones, so it costs little. A page that repeats known ones leads nowhere new. */
  #costOf(id: UrlId): number {
    const { graph, policy } = this.#parts;
    const { roles } = this.classifier;
    const kind = graph.kind(id);
    // Every dead link on a real page is a fault to report.
    if (kind === 'error' || kind === 'unanswered') return roles.vouchers(id) > 0 ? COST.free : COST.doubtful;
    if (kind === 'redirect')
      return isTemporary(graph.status(id)) && graph.has(graph.target(id)) ? COST.copy : COST.doubtful;
    if (kind !== 'page') return graph.key(id).includes('?') ? COST.copy : COST.doubtful;
    const role = roles.of(id);
    if (role === 'empty') return graph.hasFlag(id, policy.noindex) ? COST.doubtful : COST.empty;
    if (graph.hasFlag(id, policy.noindex) && graph.key(id).includes('?')) return COST.copy;
    if (role === 'list' || role === 'pagination') return roles.vouchers(id) > 0 ? COST.free : COST.empty;
    if (role === 'missing') return COST.empty;
    // Pages of one template that are all the same are its way of showing nothing.
    const isBlank =
      role === 'thin' || (role === 'copy' && this.#haveSameTemplate(id, roles.originals.get(id) as UrlId));
    return isBlank && roles.itemsOf(id).size <= this.noise.links ? COST.empty : COST.copy;
  }

  async #probeRoot(): Promise<void> {
    const { policy } = this.#parts;
    if (!policy.obeys('soft-404')) return;
    const missing = await probeMissingPage(
      (variant) => asKey(policy.folder + nonsense(variant)),
      this.experiments,
      this.noise,
    );
    if (missing) this.classifier.missingPages.push(missing);
  }

  /** A page with its original's title that differs in details may differ only by a counter or a banner. */
  #mayDifferByNoise({ hasChecked }: Template, { titleOwner, key, prose, details }: Page): boolean {
    return (
      !hasChecked && titleOwner !== NONE && prose + details > 0 && namesSamePage(key, this.#parts.graph.key(titleOwner))
    );
  }

  #isDueRevisit({ pages, first }: Template, { key }: Page): boolean {
    const isRound = pages >= 4 && Math.log2(pages) % 2 === 0 && (pages >= 64 || this.#idleRevisits < MAX_IDLE_REVISITS);
    return isRound && this.#parts.graph.modified(first) === 0 && !isPlain(key);
  }

  #wantsExperiment(template: Template, page: Page): boolean {
    const isLarge = template.pages === SUSPICIOUS_SIZE && !template.source;
    return (
      this.#parts.policy.obeys('traps') &&
      (isLarge || this.#isDueRevisit(template, page) || this.#mayDifferByNoise(template, page))
    );
  }

  /** The older page is the one asked for again, since a slow clock has had more time to move on it. */
  async #experiment(template: Template, page: Page, record: FetchRecord): Promise<void> {
    const isSuspect = this.#mayDifferByNoise(template, page);
    if (isSuspect || this.#isDueRevisit(template, page)) {
      template.hasChecked ||= isSuspect;
      const older = isSuspect ? page.titleOwner : template.first;
      const earlier = await this.#parts.source.get(older);
      const isNews = earlier !== undefined && (await this.revisits.revisit(older, earlier));
      this.#idleRevisits = isNews ? 0 : this.#idleRevisits + 1;
      if (isNews) this.classifier.classify(page.id, record);
    }
    if (template.pages === SUSPICIOUS_SIZE && !template.source && (await this.#invent(template)) === 'generated')
      template.account.credit = 0;
  }

  /** Asks for a far-off URL. If that has new content too, and links further on, the template has no end. */
  async #invent(template: Template): Promise<Template['source']> {
    const { graph } = this.#parts;
    const key = graph.key(template.last);
    const far = this.templates.invent(key, 0);
    const answer = far === key ? undefined : await this.experiments.follow(far);
    template.source = answer?.record.kind === 'error' && !isDated(key) ? 'stored' : 'any';
    if (answer?.record.kind !== 'page' || !answer.record.blocks) return template.source;
    const { record } = answer;
    const numberIn = (text: string): number => Math.max(0, ...(text.match(/\d+/g) ?? []).map(Number));
    const isOnward = (link: UrlKey): boolean =>
      areNeighbours(link, far) && link !== far && (numberIn(far) === 0 || numberIn(link) > numberIn(far));
    const leadsOn = record.links.some((link) => !graph.has(linkId(link)) && isOnward(graph.key(linkId(link))));
    if (!leadsOn || !this.classifier.hasOwnContent(NONE, record)) return template.source;
    const other = (await this.experiments.follow(this.templates.invent(key, 1)))?.record.blocks;
    const again = (await this.experiments.follow(far))?.record.blocks;
    if (again) this.noise.learn(answer.record.blocks, again);
    if (other && !this.noise.areAlike(answer.record.blocks, other)) template.source = 'generated';
    return template.source;
  }
}
