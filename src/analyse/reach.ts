import { MAX_REDIRECTS } from '../http/message.js';
import { LINK } from '../parse/link-kind.js';
import type { Refusal } from '../rules/policy.js';
import { isReadable, type Kind, linkId, linkKind, type UrlId } from '../store/fetch-record.js';
import { Integers } from '../store/integers.js';
import { type Facts, NONE } from './facts.js';

/** The best way by which a URL was seen. */
export const WAY = { unseen: 0, followed: 1, nofollowPage: 2, actionLink: 3 } as const;

export interface ChainEnd {
  id: UrlId;
  /** Why the chain has no end. */
  fault?: 'loop' | 'too-long';
}

/** The shortest click path to every URL. It walks links in page order, so the order of answers does not matter. */
export class Reach {
  /** Every URL that was seen, nearest first. */
  readonly order: Int32Array;
  readonly way: Uint8Array;
  readonly depth: Int32Array;
  readonly referrer: Int32Array;
  readonly inlinks: Uint32Array;
  /** 1 where only known URLs lead. */
  readonly orphan: Uint8Array;
  readonly refusals: (Refusal | undefined)[];
  hasNofollowLinks = false;
  readonly #facts: Facts;
  readonly #seen = new Integers();

  constructor(facts: Facts, known: readonly UrlId[]) {
    const { size, run, store } = facts;
    this.#facts = facts;
    this.way = new Uint8Array(size);
    this.depth = new Int32Array(size);
    this.referrer = new Int32Array(size).fill(NONE);
    this.inlinks = new Uint32Array(size);
    this.orphan = new Uint8Array(size);
    this.refusals = new Array(size).fill(undefined);
    this.#walk(run.entrance.slice(0, 1).flatMap((key) => store.urlTable.find(key) ?? []));
    const linked = this.#seen.length;
    this.#walk(known);
    this.order = this.#seen.view();
    for (const id of this.order.subarray(linked)) this.orphan[id] = 1;
  }

  /** The URLs that pass a test, nearest first. Unlike `filter`, it leaves no garbage on the heap. */
  where(test: (id: UrlId) => boolean): Int32Array {
    const ids = new Integers();
    for (let index = 0; index < this.order.length; index++)
      if (test(this.order[index] as UrlId)) ids.push(this.order[index] as UrlId);
    return ids.view();
  }

  /** The kind of a URL's answer, if the rules let it be requested. */
  kind(id: UrlId): Kind | undefined {
    return this.way[id] === WAY.followed && !this.refusals[id] ? this.#facts.kind(id) : undefined;
  }

  /** Whether a URL's links lead on. */
  follows(id: UrlId): boolean {
    return isReadable(this.kind(id)) && !this.#facts.has(id, this.#facts.policy.nofollow);
  }

  /** Where a URL's redirects end. */
  landing(start: UrlId): ChainEnd {
    const passed: UrlId[] = [];
    for (let id = start; ; id = this.#facts.target[id] as UrlId) {
      if (passed.includes(id)) return { id, fault: 'loop' };
      if (passed.length > MAX_REDIRECTS) return { id, fault: 'too-long' };
      if (this.kind(id) !== 'redirect') return { id };
      passed.push(id);
    }
  }

  #walk(roots: readonly UrlId[]): void {
    const order = this.#seen;
    const first = order.length;
    for (const id of roots) this.#arrive(id, NONE, 0);
    for (let start = first, depth = 0; start < order.length; depth++) {
      // Redirects and canonicals add nothing, so all of a level's are taken before any of its links.
      for (let index = start; index < order.length; index++) this.#takeTarget(order.at(index), depth);
      const end = order.length;
      for (; start < end; start++) this.#takeLinks(order.at(start), depth + 1);
    }
    for (const id of order.view().subarray(first)) this.#noteUnfollowed(id);
  }

  #takeTarget(id: UrlId, depth: number): void {
    const target = this.#facts.target[id] as UrlId;
    if (target === NONE || !this.kind(id)) return;
    if (this.kind(id) === 'redirect' && target !== id) (this.inlinks[target] as number)++;
    this.#arrive(target, id, depth);
  }

  #takeLinks(id: UrlId, depth: number): void {
    if (!isReadable(this.kind(id))) return;
    const { policy } = this.#facts;
    const follows = this.follows(id);
    const links = this.#facts.links(id);
    for (let index = 0; index < links.length; index++) {
      const target = linkId(links[index] as number);
      const kind = policy.kindOf(linkKind(links[index] as number));
      if (kind === LINK.nofollow) this.hasNofollowLinks = true;
      if (target !== id) (this.inlinks[target] as number)++;
      if (follows && kind !== LINK.action) this.#arrive(target, id, depth);
    }
  }

  #arrive(id: UrlId, referrer: UrlId, depth: number, way: number = WAY.followed): void {
    if (this.way[id] !== WAY.unseen) return;
    const { policy } = this.#facts;
    const { maxDepth = Number.POSITIVE_INFINITY } = policy.settings;
    this.way[id] = way;
    this.depth[id] = depth;
    this.referrer[id] = referrer;
    this.refusals[id] = policy.refusal(this.#facts.key(id));
    if (depth > maxDepth) this.refusals[id] ??= { verdict: 'limit', detail: `it lies beyond --max-depth ${maxDepth}` };
    this.#seen.push(id);
  }

  #noteUnfollowed(id: UrlId): void {
    if (!isReadable(this.kind(id))) return;
    const links = this.#facts.links(id);
    for (let index = 0; index < links.length; index++) {
      const link = links[index] as number;
      if (this.way[linkId(link)] !== WAY.unseen) continue;
      const way = this.#facts.policy.kindOf(linkKind(link)) === LINK.action ? WAY.actionLink : WAY.nofollowPage;
      this.#arrive(linkId(link), id, (this.depth[id] as number) + 1, way);
    }
  }
}
