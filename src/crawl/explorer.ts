import { MAX_REDIRECTS } from '../http/message.js';
import { hashOf } from '../parse/hash.js';
import { LINK } from '../parse/link-kind.js';
import type { Policy } from '../rules/policy.js';
import { type Cut, isUnlistable, type Step, type Trail, Trails } from '../rules/traps.js';
import { formOf } from '../rules/variants.js';
import { type FetchRecord, isReadable, linkId, linkKind, type UrlId } from '../store/fetch-record.js';
import type { UrlTable } from '../store/url-table.js';
import type { UrlKey } from '../url/key.js';
import { Frontier, STATE } from './frontier.js';
import { type Prober, TrapWatch } from './trap-watch.js';

/** A URL to fetch, and how it was reached. */
export interface Visit {
  id: UrlId;
  key: UrlKey;
  referrer: Trail | undefined;
  /** Only nofollow links lead to it. */
  isNofollow: boolean;
  /** So they do, it has a query, and no page of its form was reached normally. */
  doubtful: boolean;
  /** It was fetched as doubtful, and is explored again now that it is not. */
  isCleared: boolean;
}

const formKey = (key: UrlKey): number => hashOf(formOf(key));

/** Decides what to fetch next, from the links of what has been fetched. */
export class Explorer {
  readonly frontier: Frontier;
  /** Off for a crawl of a fixed list. */
  followsLinks = true;
  readonly #urlTable: UrlTable;
  readonly #policy: Policy;
  readonly #trails = new Trails();
  readonly #watch: TrapWatch;
  readonly #usualForms = new Set<number>();
  /** The URLs that were taken as doubtful. A later link, or a later page of the same form, may clear them. */
  readonly #doubted = new Set<UrlId>();
  readonly #cleared = new Set<UrlId>();
  /** How many redirects in a row led to a waiting URL. */
  readonly #hops = new Map<UrlId, number>();

  constructor(urlTable: UrlTable, policy: Policy, peek: Prober['peek']) {
    const { maxDepth, maxPages } = policy.settings;
    this.#urlTable = urlTable;
    this.#policy = policy;
    this.frontier = new Frontier(urlTable, maxDepth !== undefined || maxPages !== undefined);
    this.#watch = new TrapWatch({
      peek: async (key) => (policy.refusal(key) ? undefined : peek(key)),
      isUnseen: (key) =>
        this.frontier.state(urlTable.find(key) ?? urlTable.size) === STATE.unseen && !policy.refusal(key),
    });
  }

  get cuts(): Cut[] {
    return this.#watch.cuts;
  }

  /** Adds URLs that no link has to lead to. */
  addRoots(ids: Iterable<UrlId>): void {
    this.frontier.depth = 0;
    for (const id of ids) if (this.frontier.state(id) === STATE.unseen) this.#offer(id, undefined, false, 0);
  }

  next(): Visit | undefined {
    for (let id = this.frontier.take(); id !== undefined; id = this.frontier.take()) {
      const key = this.#urlTable.key(id);
      const referrer = this.frontier.referrer(id);
      const form = key.includes('?') ? formKey(key) : undefined;
      const usual = this.frontier.state(id) === STATE.queued;
      if (usual && form !== undefined) this.#usualForms.add(form);
      const doubtful = !usual && form !== undefined && !this.#usualForms.has(form);
      const stopped = this.#watch.stops(key, referrer, doubtful);
      this.frontier.set(id, stopped ? STATE.parked : STATE.done);
      if (!doubtful) this.frontier.setReferrer(id, undefined);
      if (doubtful) this.#doubted.add(id);
      if (!stopped) return { id, key, referrer, isNofollow: !usual, doubtful, isCleared: this.#cleared.delete(id) };
    }
    return undefined;
  }

  /** Starts the next batch, once nothing is in flight. Returns false when there is none. */
  advance(): boolean {
    if (this.frontier.advance()) return true;
    for (const id of this.#doubted) if (this.#usualForms.has(formKey(this.#urlTable.key(id)))) this.#clear(id);
    return this.frontier.advance();
  }

  /** Queues what an answer leads to. Returns a promise while a possible trap is being probed. */
  explore(visit: Visit, answer: FetchRecord): Promise<void> | undefined {
    const hops = this.#hops.get(visit.id) ?? 0;
    this.#hops.delete(visit.id);
    if (answer.kind === 'redirect' && hops < MAX_REDIRECTS) {
      const target = answer.target as UrlId;
      if (this.frontier.state(target) === STATE.unseen) this.#hops.set(target, hops + 1);
      this.#offer(target, visit.referrer, visit.doubtful, 0);
    }
    // A missing page behind a plain link is a fault to report, and says nothing about its like.
    const isTelling = answer.status !== 404 || visit.isNofollow;
    if (visit.referrer && isTelling && this.#policy.obeys('traps')) {
      this.#watch.observeView(visit.key, visit.referrer, this.#isDeadEnd(answer));
    }
    if (!isReadable(answer.kind)) return undefined;

    const step = this.#step(visit, answer, this.#follows(answer.flags) ? answer.links : []);
    const trail = this.#trails.follow(visit.referrer, step);
    const probe = this.#policy.obeys('traps') ? this.#watch.observe(trail, step) : undefined;
    if (probe) return probe.then(() => this.#offerAll(answer, trail));
    this.#offerAll(answer, trail);
    return undefined;
  }

  /** Whether the site itself says that nothing is to be had here. */
  #isDeadEnd({ kind, status, flags }: FetchRecord): boolean {
    const { noindex, nofollow } = this.#policy;
    return kind === 'page' ? (flags & noindex) !== 0 && (flags & nofollow) !== 0 : status === 404;
  }

  #follows(flags: number): boolean {
    return this.followsLinks && !(flags & this.#policy.nofollow);
  }

  #step({ id, key, doubtful: reachedDoubtfully }: Visit, answer: FetchRecord, links: number[]): Step {
    const { flags, target, fingerprint, shapes } = answer;
    const unseen: UrlKey[] = [];
    for (let index = 0; shapes && index < links.length; index++) {
      const link = links[index] as number;
      if (this.frontier.state(linkId(link)) !== STATE.unseen || this.#policy.kindOf(linkKind(link)) !== LINK.plain)
        continue;
      const linked = this.#urlTable.key(linkId(link));
      if (!this.#policy.refusal(linked)) unseen.push(linked);
    }
    const doubtful = reachedDoubtfully && target !== id;
    return {
      key,
      fingerprint,
      shapes,
      unlistable: doubtful || isUnlistable(this.#policy, flags, target !== undefined && target !== id),
      doubtful,
      links: () => Array.from(links, (link) => this.#urlTable.key(linkId(link))),
      unseen,
    };
  }

  #offerAll({ links, target: canonical, flags }: FetchRecord, trail: Trail): void {
    const { frontier } = this;
    if (canonical !== undefined) this.#offer(canonical, trail, false, 0);
    const follows = frontier.depth !== this.#policy.settings.maxDepth && this.#follows(flags);
    for (const link of links) {
      const state = frontier.state(linkId(link));
      if (state >= STATE.refused && !this.#isDoubted(linkId(link))) continue;
      const kind = this.#policy.kindOf(linkKind(link));
      if (follows && kind !== LINK.action)
        this.#offer(linkId(link), trail, trail.doubtful || kind === LINK.nofollow, 1);
      else if (state === STATE.unseen) frontier.set(linkId(link), STATE.parked);
    }
  }

  #isDoubted(id: UrlId): boolean {
    return this.#doubted.size > 0 && this.#doubted.has(id);
  }

  #clear(id: UrlId): void {
    this.#doubted.delete(id);
    if (this.frontier.state(id) === STATE.done) this.#cleared.add(id);
    this.frontier.add(id, STATE.queued, 0);
  }

  #offer(id: UrlId, referrer: Trail | undefined, nofollow: boolean, clicks: 0 | 1): void {
    const { frontier } = this;
    const vouches = !nofollow && this.#isDoubted(id) && this.#urlTable.key(id) !== referrer?.key;
    if (vouches) this.#usualForms.add(formKey(this.#urlTable.key(id)));
    const state = frontier.state(id);
    if (state >= STATE.refused) return;
    const isNew = state === STATE.unseen || state === STATE.parked;
    if (isNew && this.#policy.refusal(this.#urlTable.key(id))) {
      frontier.set(id, STATE.refused);
      return;
    }
    // Of several referrers, the least like a trap counts.
    const hops = referrer?.staleHops ?? 0;
    if (isNew || (frontier.referrer(id)?.staleHops ?? 0) > hops) frontier.setReferrer(id, referrer);
    if (state === STATE.released && !nofollow) frontier.set(id, STATE.queued);
    else if (isNew || clicks === 0 || (state === STATE.deferred && !nofollow)) {
      frontier.add(id, nofollow && state !== STATE.queued ? STATE.deferred : STATE.queued, clicks);
    }
  }
}
