import type { PageFacts } from '../page/facts.js';
import { leadsIntoItself } from '../page/shape.js';
import { familyOf, farMembers, seriesOf } from '../rules/families.js';
import {
  CHAIN_HOPS,
  type Cut,
  covers,
  DEAD_ENDS,
  DEEP_FACETS,
  type Step,
  shows,
  type Trail,
  VIEWS_IN_A_ROW,
} from '../rules/traps.js';
import { viewPattern } from '../rules/views.js';
import { type Address, folderOf } from '../url/address.js';

/** How many levels below a self-repeating page the probe goes. */
const NESTING_PROBE_LEVELS = 12;
/** Every child of every folder is a "view" of its own, so their number has to be bounded. */
const MAX_VIEW_PATTERNS = 10_000;

export interface Prober {
  /** The facts of a page that answers 200, unless the rules forbid asking for it. */
  peek(address: Address): Promise<PageFacts | undefined>;
  /** Whether an address would be requested, and no page has linked to it yet. */
  isUnseen(address: Address): boolean;
}

/** Counts the signs of endless URL spaces, and cuts one when the evidence is in. */
export class TrapWatch {
  readonly cuts: Cut[] = [];
  readonly #prober: Prober;
  readonly #deepFacets = new Map<string, number>();
  readonly #viewsInARow = new Map<string, number>();
  readonly #deadEnds = new Map<string, number>();
  readonly #probes = new Map<string, Promise<void>>();

  constructor(prober: Prober) {
    this.#prober = prober;
  }

  /** Whether a link, from the page with this trail, leads only further into a cut. */
  stops(address: Address, referrer: Trail | undefined, doubtful: boolean): boolean {
    return this.cuts.some((cut) => {
      if (!covers(cut, address)) return false;
      if (cut.sign === 'views') return doubtful;
      if (cut.sign === 'dead-ends') return referrer && cut.territory[0] === viewPattern(referrer.address, address);
      return referrer && shows(cut, referrer);
    });
  }

  /** A wiki gives every page a history, a permalink and more. A view that is anything but a dead end once is never cut. */
  observeView(address: Address, referrer: Trail, isDeadEnd: boolean): void {
    const pattern = viewPattern(referrer.address, address);
    if (pattern === undefined) return;
    const count = isDeadEnd ? (this.#deadEnds.get(pattern) ?? 0) + 1 : Number.NEGATIVE_INFINITY;
    if (this.#deadEnds.size < MAX_VIEW_PATTERNS || this.#deadEnds.has(pattern)) this.#deadEnds.set(pattern, count);
    if (count === DEAD_ENDS) this.#add({ sign: 'dead-ends', territory: [pattern], example: address });
  }

  /** Weighs one page. Returns a promise while a probe is out, and the page's links should wait for it. */
  observe(trail: Trail, step: Step): Promise<void> | undefined {
    if (trail.doubtful) this.#count('views', this.#viewsInARow, VIEWS_IN_A_ROW, trail);
    if (!trail.staleHops || this.cuts.some((cut) => shows(cut, trail))) return undefined;
    if (trail.extensions >= 3 && (trail.hadChoice || trail.offersExtension))
      this.#count('facets', this.#deepFacets, DEEP_FACETS, trail);
    if (trail.nestings >= 2) return this.#once(trail.nestedIn, () => this.#probeNesting(trail, step));
    if (trail.staleHops < CHAIN_HOPS) return undefined;
    // A real series gets a probe each time that its length doubles.
    const round = Math.floor(Math.log2(trail.staleHops / CHAIN_HOPS));
    if (trail.seriesStart === trail.address) return undefined;
    return this.#once(`${round} ${seriesOf(trail.address)}`, () => this.#probeChain(trail));
  }

  #count(sign: 'facets' | 'views', counts: Map<string, number>, enough: number, trail: Trail): void {
    const family = familyOf(trail.address);
    const cut: Cut = { sign, territory: [family], example: trail.address };
    if (!shows(cut, trail)) {
      if (sign === 'views') counts.delete(family);
      return;
    }
    const count = (counts.get(family) ?? 0) + 1;
    counts.set(family, count);
    if (count === enough) this.#add(cut);
  }

  #add(cut: Cut): void {
    if (!this.cuts.some(({ sign, territory }) => sign === cut.sign && territory[0] === cut.territory[0]))
      this.cuts.push(cut);
  }

  #once(key: string, probe: () => Promise<void>): Promise<void> {
    const running = this.#probes.get(key) ?? probe();
    this.#probes.set(key, running);
    return running;
  }

  /**
   * Nothing real lives far off, so whatever such a page links to is made on demand: the days of a month,
   * say. Those series join the cut. A pager that shows its last page for any number links to nothing unseen.
   */
  async #probeChain(trail: Trail): Promise<void> {
    const series = seriesOf(trail.address);
    for (const far of farMembers(trail.seriesStart, trail.address)) {
      const links = (await this.#prober.peek(far))?.links.flat() ?? [];
      const distant = (link: Address): boolean =>
        link !== far && this.#prober.isUnseen(link) && isNear(link, far, trail.address);
      const madeUp = links.filter((link) => link !== far && this.#prober.isUnseen(link)).map(seriesOf);
      const cut: Cut = { sign: 'chain', territory: [...new Set([series, ...madeUp])], example: far };
      if (links.some((link) => seriesOf(link) === series && distant(link)) && shows(cut, trail)) {
        this.#add(cut);
        return;
      }
    }
  }

  async #probeNesting(trail: Trail, step: Step): Promise<void> {
    const folder = folderOf(trail.address);
    const deeper = leadsIntoItself(trail.address, step.links()) as Address;
    const far =
      folder + folderOf(deeper).slice(folder.length).repeat(NESTING_PROBE_LEVELS) + deeper.slice(folder.length);
    const facts = await this.#prober.peek(far);
    if (facts && leadsIntoItself(far, facts.links.flat()))
      this.#add({ sign: 'nesting', territory: [trail.nestedIn], example: far });
  }
}

const largestNumber = (address: Address): number => Math.max(0, ...(address.match(/\d+/g) ?? []).map(Number));

/** Whether a link lies closer to the far-off page than to the page on which the crawl stands. */
function isNear(link: Address, far: Address, here: Address): boolean {
  const own = new Set(here.match(/\d+/g));
  const moved = (address: Address): number =>
    largestNumber(address.replace(/\d+/g, (digits) => (own.has(digits) ? '' : digits)));
  return moved(link) > moved(far) / 2;
}
