import { type FetchRecord, linkId, type UrlId } from '../store/fetch-record.js';
import type { LinkGraph } from '../store/link-graph.js';
import { isOnSite, type UrlKey } from '../url/key.js';
import { pathOf } from '../url/parameters.js';
import type { Experiments } from './experiments.js';
import type { Noise } from './noise.js';
import { titleOf } from './titles.js';
import { isOpaque, isSessionSlot, type Slot, slotsOf, type Tokens } from './tokens.js';

/** Every commit or order may have an id that looks like a token, so only so many slots are examined. */
const MAX_SLOTS_EXAMINED = 24;

export interface RevisitParts {
  graph: LinkGraph;
  experiments: Experiments;
  noise: Noise;
  tokens: Tokens;
  onNoise(): void;
}

/** Asks for a page twice. Text that differs is noise, and a value that differs in its links may be a token. */
export class Revisits {
  readonly #parts: RevisitParts;
  readonly #examined = new Set<string>();

  constructor(parts: RevisitParts) {
    this.#parts = parts;
  }

  /** Looks for tokens if a page's new links have an opaque value in a place that has not been examined. */
  examineLinks(id: UrlId, record: FetchRecord): Promise<unknown> | undefined {
    const { graph, tokens } = this.#parts;
    if (this.#examined.size >= MAX_SLOTS_EXAMINED) return undefined;
    const suspects: [UrlKey, Slot][] = [];
    for (let index = -1; index < record.links.length; index++) {
      const target = index < 0 ? record.target : linkId(record.links[index] as number);
      if (target === undefined || graph.has(target)) continue;
      const key = tokens.strip(graph.key(target));
      // A dated file is the same for every visitor, and so are its paths.
      if ((record.lastModified && !key.includes('?')) || !isOnSite(key) || !isOpaque(key)) continue;
      for (const slot of slotsOf(key)) {
        const place = tokens.names.length > 0 ? slot.name + pathOf(slot.without) : slot.name;
        if (!isOpaque(slot.value) || this.#examined.has(place)) continue;
        this.#examined.add(place);
        suspects.push([key, slot]);
      }
    }
    return suspects.length > 0 ? this.#examine(id, record, suspects) : undefined;
  }

  /** Returns whether it learnt anything. */
  async revisit(id: UrlId, record: FetchRecord): Promise<boolean> {
    const { graph, experiments, noise, tokens, onNoise } = this.#parts;
    const again = await experiments.ask(graph.key(id));
    if (again?.kind !== record.kind) return false;
    // A page that shows something else each time has no noise to tell from its content.
    if (record.blocks && again.blocks && titleOf(record.blocks).wording !== titleOf(again.blocks).wording) return false;
    let isNews = Boolean(record.blocks && again.blocks && noise.learn(record.blocks, again.blocks));
    if (isNews) onNoise();
    for (const [key, slot, isSiteWide] of this.#changedSlots(record, again))
      if (tokens.strip(key) === key && (await this.#selectsNothing(key, slot))) tokens.add(slot, isSiteWide);
    const after = this.#linksOf(again);
    const changed = [...this.#linksOf(record)].filter((key) => !after.has(key)).length;
    if (changed > noise.links) {
      noise.links = changed;
      isNews = true;
    }
    return isNews;
  }

  async #examine(id: UrlId, record: FetchRecord, suspects: [UrlKey, Slot][]): Promise<void> {
    const { tokens } = this.#parts;
    await this.revisit(id, record);
    for (const [key, slot] of suspects)
      if (isSessionSlot(slot) && tokens.strip(key) === key && (await this.#selectsNothing(key, slot)))
        tokens.add(slot, true);
  }

  #linksOf({ links, target }: FetchRecord): Set<UrlKey> {
    const { graph, tokens } = this.#parts;
    const ids = [...(target === undefined ? [] : [target]), ...Array.from(links, linkId)];
    return new Set(ids.map((id) => tokens.strip(graph.key(id))).filter(isOnSite));
  }

  /** Up to two links for each slot whose value is another the second time, and whether it is so on several paths. */
  #changedSlots(first: FetchRecord, second: FetchRecord): [UrlKey, Slot, boolean][] {
    const [before, after] = [this.#linksOf(first), this.#linksOf(second)];
    const placeOf = ({ name, without }: Slot): string => `${name} ${without}`;
    const refilled = new Set(
      [...after]
        .filter((key) => !before.has(key))
        .flatMap(slotsOf)
        .map(placeOf),
    );
    const byName = new Map<string, Map<string, [UrlKey, Slot]>>();
    for (const key of before) {
      for (const slot of after.has(key) ? [] : slotsOf(key).filter((one) => refilled.has(placeOf(one)))) {
        const paths = byName.get(slot.name) ?? new Map<string, [UrlKey, Slot]>();
        byName.set(slot.name, paths.set(pathOf(slot.without), paths.get(pathOf(slot.without)) ?? [key, slot]));
      }
    }
    return [...byName.values()].flatMap((paths) =>
      [...paths.values()].slice(0, 3).map(([key, slot]): [UrlKey, Slot, boolean] => [key, slot, paths.size > 1]),
    );
  }

  /** Whether the page is the same without the slot. An id that is picked at random for each visitor is not. */
  async #selectsNothing(key: UrlKey, slot: Slot): Promise<boolean> {
    const { experiments, noise, tokens, onNoise } = this.#parts;
    if (tokens.isKept(slot.name)) return false;
    const blocksAt = async (url: UrlKey) => (await experiments.follow(url))?.record.blocks;
    const [page, bare] = await Promise.all([blocksAt(key), blocksAt(slot.without)]);
    if (!page || !bare || titleOf(page).wording !== titleOf(bare).wording) return false;
    // Two requests may happen to get the same banner, so a difference gets two more chances to show itself as noise.
    for (let tries = 0; tries < 2 && !noise.areAlike(page, bare); tries++) {
      const again = await blocksAt(key);
      if (again && noise.learn(page, again)) onNoise();
    }
    return noise.areAlike(page, bare);
  }
}
