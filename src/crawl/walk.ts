import { MAX_REDIRECTS } from '../http/message.js';
import { Learner } from '../learn/learner.js';
import type { Tokens } from '../learn/tokens.js';
import { LINK } from '../parse/extract/link.js';
import { FLAG } from '../parse/facts.js';
import { MAX_PAGES, type Policy } from '../rules/policy.js';
import type { Refusal } from '../rules/url-rule.js';
import { type FetchRecord, isReadable, linkId, linkKind, NONE, type UrlId } from '../store/fetch-record.js';
import { Bytes } from '../store/integers.js';
import { LinkGraph, ORPHAN_DEPTH } from '../store/link-graph.js';
import type { UrlTable } from '../store/url-table.js';
import type { SiteUrls } from '../url/key.js';
import { Frontier } from './frontier.js';
import { Guesses } from './guesses/guesses.js';
import type { RecordSource } from './record-source.js';

/** How far a URL has come. A later link can only move it on. */
export const STAGE = {
  unseen: 0,
  /** Only links that are not followed lead to it, or no link does and it is spelt like an action. */
  actionLink: 1,
  nofollowPage: 2,
  /** A nearer link may yet bring it within `--max-depth` or the redirect limit. */
  tooDeep: 3,
  tooManyHops: 4,
  refused: 5,
  /** It waits for its kind of URL to prove useful. */
  held: 6,
  queued: 7,
  /** Its turn came, but no record was to be had. */
  skipped: 8,
  fetched: 9,
} as const;

/** A delayed URL is taken as if it lay this many clicks deeper. */
const CLICKS_PER_DELAY = 200;

export interface WalkParts {
  urlTable: UrlTable;
  siteUrls: SiteUrls;
  policy: Policy;
  source: RecordSource;
  tokens: Tokens;
  /** Off for a fixed list of URLs. */
  followsLinks: boolean;
}

/**
 * Alone decides what is fetched, reached and cut. It takes one record at a time in the order of its frontier, so the
 * order in which answers arrive cannot change its result. A resumed or offline run is the same walk over stored records.
 */
export class Walk {
  readonly graph: LinkGraph;
  readonly learner: Learner;
  readonly guesses: Guesses;
  done = 0;
  queued = 0;
  errors = 0;
  hasNofollowLinks = false;
  /** Whether it ended at the limit that holds when the user sets none. */
  isAtOwnLimit = false;
  readonly #parts: WalkParts;
  readonly #frontier = new Frontier();
  readonly #stages = new Bytes();
  /** How many redirects in a row lead to a URL, where no link does. */
  readonly #hops = new Map<UrlId, number>();
  /** Fetched URLs that have come nearer, so that all behind them has too. */
  readonly #nearer: UrlId[] = [];
  /** The URLs that were first reached after plain links from the start had run out. */
  readonly #behindGuess = new Bytes();
  #isGuessing = false;
  #pages = 0;

  constructor(parts: WalkParts) {
    this.#parts = parts;
    this.graph = new LinkGraph(parts.urlTable);
    this.learner = new Learner({ ...parts, graph: this.graph, release: (id, delay) => this.#enqueue(id, delay) });
    this.guesses = new Guesses({
      ...parts,
      graph: this.graph,
      learner: this.learner,
      isSettled: (id) => this.stage(id) === STAGE.actionLink || this.stage(id) > STAGE.tooDeep,
      isReached: (id) => this.stage(id) > STAGE.nofollowPage,
      reach: (id, page, isRedirect) => this.#reachUnlinked(id, page, this.graph.depth(page) + Number(!isRedirect), 0),
      refuse: (id, page) => this.#passOver(id, page, this.graph.depth(page) + 1, STAGE.actionLink),
    });
  }

  isBehindGuess(id: UrlId): boolean {
    return this.#behindGuess.at(id) === 1;
  }

  stage(id: UrlId): number {
    return this.#stages.at(id);
  }

  refusal(id: UrlId): Refusal | undefined {
    return this.#parts.policy.refusal(this.graph.key(id), { isLinked: true });
  }

  /** Walks from the start URLs, and then from the known URLs that no link reached. */
  async run(seeds: readonly UrlId[], known: () => readonly UrlId[]): Promise<void> {
    const { source, tokens } = this.#parts;
    source.runAhead({ next: () => this.#nextAhead(), room: () => this.#room() });
    for (const id of seeds) this.#reach(id, NONE, 0, 0);
    await this.#drain();
    this.#isGuessing = true;
    await this.#guess();
    this.#isGuessing = false;
    for (const id of known()) this.#reachUnlinked(tokens.without(id), NONE, ORPHAN_DEPTH, 0);
    await this.#drain();
    await this.#guess();
    this.guesses.finish();
    await this.learner.finish();
  }

  /** Guesses are made a few at a time, so that each source's answers decide whether it gets more. */
  async #guess(): Promise<void> {
    while (this.queued === 0 && (await this.guesses.advance())) await this.#drain();
  }

  /** How many more records the limits allow, if each turns out to be a page. */
  #room(): number {
    const { maxPages } = this.#parts.policy.settings;
    return maxPages === undefined ? MAX_PAGES - this.done : maxPages - this.#pages;
  }

  #nextAhead(): UrlId | undefined {
    const { ahead } = this.#frontier;
    for (let id = ahead.next(); id !== undefined; id = ahead.next()) if (this.stage(id) === STAGE.queued) return id;
    return undefined;
  }

  async #drain(): Promise<void> {
    const { source, policy } = this.#parts;
    while (this.#room() > 0) {
      if (this.queued === 0) await this.learner.reconsider();
      const id = this.#frontier.head.next();
      if (id === undefined) return;
      if (this.stage(id) !== STAGE.queued) continue;
      this.queued--;
      this.#stages.set(id, STAGE.skipped);
      const record = await source.get(id);
      if (record) await this.#take(id, record);
      else this.learner.skip(id);
    }
    this.isAtOwnLimit = this.queued > 0 && policy.settings.maxPages === undefined;
  }

  async #take(id: UrlId, fetched: FetchRecord): Promise<void> {
    const { graph, learner, guesses } = this;
    const { policy, followsLinks } = this.#parts;
    this.done++;
    if (isReadable(fetched.kind)) this.#pages++;
    if ((fetched.kind === 'error' || fetched.kind === 'unanswered') && !guesses.unlinked.has(id)) this.errors++;
    const isStart = fetched.leads !== undefined && policy.isSeed(graph.key(id));
    const record = await learner.clean(id, isStart ? fetched : guesses.asRedirect(fetched));
    this.#stages.set(id, STAGE.fetched);
    graph.addRecord(id, record);
    await learner.observe(id, record);
    if (followsLinks && !graph.hasFlag(id, policy.nofollow) && !guesses.isNoPage(id)) guesses.collect(id, record);
    const count = (target: UrlId): void => graph.inlinks.set(target, graph.inlinks.at(target) + Number(target !== id));
    for (const link of record.links) count(linkId(link));
    if (record.kind === 'redirect') count(graph.target(id));
    for (let next: UrlId | undefined = id; next !== undefined; next = this.#nearer.pop()) this.#expand(next);
  }

  /** Redirects and canonicals cost no click. */
  #expand(id: UrlId): void {
    const { graph, guesses } = this;
    if (guesses.isNoPage(id)) return;
    const { policy, followsLinks } = this.#parts;
    const depth = graph.depth(id);
    const hops = graph.kind(id) === 'redirect' ? (this.#hops.get(id) ?? 0) + 1 : 0;
    // A script's redirect is a guess, and waits for its turn.
    if (graph.target(id) !== NONE && !graph.hasFlag(id, FLAG.scriptRedirect)) {
      this.#confirm(graph.target(id), id, depth);
      this.#reachUnlinked(graph.target(id), id, depth, hops);
    }
    const follows = followsLinks && !graph.hasFlag(id, policy.nofollow);
    const links = graph.links(id);
    for (let index = 0; index < links.length; index++) {
      const target = linkId(links[index] as number);
      const kind = policy.kindOf(linkKind(links[index] as number));
      const isAction = kind === LINK.action && !policy.allowsAction(graph.key(target));
      if (kind === LINK.nofollow) this.hasNofollowLinks = true;
      if (follows && !isAction) {
        this.#confirm(target, id, depth + 1);
        this.#reach(target, id, depth + 1, 0);
      } else this.#passOver(target, id, depth + 1, isAction ? STAGE.actionLink : STAGE.nofollowPage);
    }
  }

  /** A guess that turns out to be linked is expanded again, since its links may have been left alone. */
  #confirm(id: UrlId, referrer: UrlId, depth: number): void {
    if (this.guesses.noteLink(id, referrer, depth) && this.stage(id) === STAGE.fetched) this.#nearer.push(id);
  }

  #passOver(id: UrlId, referrer: UrlId, depth: number, stage: number): void {
    if (this.stage(id) !== STAGE.unseen) return;
    this.#stages.set(id, stage);
    this.graph.place(id, referrer, depth);
  }

  /** A redirect that only respells a URL, as by adding a slash, brings no new doubt. */
  #reachUnlinked(id: UrlId, referrer: UrlId, depth: number, hops: number): void {
    const signOf = (url: UrlId): string | undefined => this.#parts.policy.actionSign(this.graph.key(url));
    const sign = this.stage(id) <= STAGE.nofollowPage ? signOf(id) : undefined;
    const isCleared = !sign || (referrer !== NONE && sign === signOf(referrer));
    if (isCleared) this.#reach(id, referrer, depth, hops);
    else this.#passOver(id, referrer, depth, STAGE.actionLink);
  }

  #reach(id: UrlId, referrer: UrlId, depth: number, hops: number): void {
    const { graph } = this;
    const stage = this.stage(id);
    const isNew = stage <= STAGE.nofollowPage;
    const isNearer = isNew || depth < graph.depth(id);
    const hasFewerHops = this.#hops.size > 0 && hops < (this.#hops.get(id) ?? 0);
    if (isNearer) graph.place(id, referrer, depth);
    if (isNew && this.#isGuessing) this.#behindGuess.set(id, 1);
    if (hasFewerHops || (isNew && hops > 0)) this.#hops.set(id, hops);
    if (stage === STAGE.held) this.learner.relink(id, referrer);
    else if (!isNearer && !hasFewerHops) return;
    else if (stage === STAGE.fetched) this.#nearer.push(id);
    else if (stage === STAGE.queued) this.#frontier.add(id, depth % ORPHAN_DEPTH);
    else if (stage < STAGE.refused) this.#consider(id);
  }

  #consider(id: UrlId): void {
    const { maxDepth = Number.POSITIVE_INFINITY } = this.#parts.policy.settings;
    if (this.refusal(id)) this.#stages.set(id, STAGE.refused);
    else if (this.graph.depth(id) % ORPHAN_DEPTH > maxDepth) this.#stages.set(id, STAGE.tooDeep);
    else if ((this.#hops.get(id) ?? 0) > MAX_REDIRECTS) this.#stages.set(id, STAGE.tooManyHops);
    else {
      this.#stages.set(id, STAGE.held);
      this.learner.offer(id);
    }
  }

  #enqueue(id: UrlId, delay: number): void {
    // Under `--max-pages` the nearest pages come first, whatever they are.
    const clicks = this.#parts.policy.settings.maxPages === undefined ? delay * CLICKS_PER_DELAY : 0;
    this.#stages.set(id, STAGE.queued);
    this.#frontier.add(id, (this.graph.depth(id) % ORPHAN_DEPTH) + clicks);
    this.queued++;
  }
}
