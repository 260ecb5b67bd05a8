import type { PageFacts } from '../parse/facts.js';
import { leadsIntoItself } from '../parse/shape.js';
import { familyOf, farMembers, leadsOn, seriesOf } from '../rules/families.js';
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
import { folderOf, keysOf, type UrlKey } from '../url/key.js';

/** How many levels below a self-repeating page the probe goes. */
const NESTING_PROBE_LEVELS = 12;
const WIDE_CHAIN = { hops: 8, pages: 2000 };
/** Every child of every folder is a "view" of its own, so their number has to be bounded. */
const MAX_VIEW_PATTERNS = 10_000;

export interface Prober {
  /** The facts of a page that answers 200, unless the rules forbid asking for it. */
  peek(key: UrlKey): Promise<PageFacts | undefined>;
  /** Whether an address would be requested, and no page has linked to it yet. */
  isUnseen(key: UrlKey): boolean;
}

/** Counts the signs of endless URL spaces, and cuts one when the evidence is in. */
export class TrapWatch {
  readonly cuts: Cut[] = [];
  readonly #prober: Prober;
  readonly #deepFacets = new Map<string, number>();
  readonly #viewsInARow = new Map<string, number>();
  /** For each view, the pages of which it was a dead end, or false once it was anything else. */
  readonly #deadEnds = new Map<string, Set<UrlKey> | false>();
  #stalePages = 0;
  readonly #probes = new Map<string, Promise<void>>();

  constructor(prober: Prober) {
    this.#prober = prober;
  }

  /** Whether a link, from the page with this trail, leads only further into a cut. */
  stops(key: UrlKey, referrer: Trail | undefined, doubtful: boolean): boolean {
    return this.cuts.some((cut) => {
      if (!covers(cut, key)) return false;
      if (cut.sign === 'views') return doubtful;
      if (cut.sign === 'dead-ends') return referrer && cut.territory[0] === viewPattern(referrer.key, key);
      return referrer && shows(cut, referrer);
    });
  }

  /** A wiki gives every page a history, a permalink and more. A view that is anything but a dead end once is never cut. */
  observeView(key: UrlKey, referrer: Trail, isDeadEnd: boolean): void {
    const pattern = viewPattern(referrer.key, key);
    if (pattern === undefined) return;
    if (this.#deadEnds.size >= MAX_VIEW_PATTERNS && !this.#deadEnds.has(pattern)) return;
    const pages = isDeadEnd && (this.#deadEnds.get(pattern) ?? new Set<UrlKey>());
    this.#deadEnds.set(pattern, pages);
    if (pages && pages.size < DEAD_ENDS && pages.add(referrer.key).size === DEAD_ENDS)
      this.#add({ sign: 'dead-ends', territory: [pattern], example: key });
  }

  /** Weighs one page. Returns a promise while a probe is out, and the page's links should wait for it. */
  observe(trail: Trail, step: Step): Promise<void> | undefined {
    if (trail.doubtful) this.#count('views', this.#viewsInARow, VIEWS_IN_A_ROW, trail);
    if (!trail.staleHops || this.cuts.some((cut) => shows(cut, trail))) return undefined;
    if (trail.extensions >= 3 && (trail.hadChoice || trail.offersExtension))
      this.#count('facets', this.#deepFacets, DEEP_FACETS, trail);
    if (trail.nestings >= 2) return this.#once(trail.nestedIn, () => this.#probeNesting(trail, step));
    // A calendar with links to days and years grows wide long before it is deep.
    const wide = trail.staleHops >= WIDE_CHAIN.hops ? ++this.#stalePages / WIDE_CHAIN.pages : 0;
    // A real series gets a probe each time that it doubles.
    const round = Math.floor(Math.log2(Math.max(trail.staleHops / CHAIN_HOPS, wide)));
    if (round < 0) return undefined;
    const series = seriesOf(trail.key);
    const first = trail.run.find((key) => seriesOf(key) === series) as UrlKey;
    return first === trail.key ? undefined : this.#once(`${round} ${series}`, () => this.#probeChain(trail, first));
  }

  #count(sign: 'facets' | 'views', counts: Map<string, number>, enough: number, trail: Trail): void {
    const family = familyOf(trail.key);
    const cut: Cut = { sign, territory: [family], example: trail.key };
    if (!shows(cut, trail)) {
      if (sign === 'views') counts.delete(family);
      return;
    }
    const count = (counts.get(family) ?? 0) + 1;
    counts.set(family, count);
    if (count === enough) this.#add(cut);
  }

  #add(cut: Cut): void {
    const isKnown = this.cuts.some(
      ({ sign, territory }) => sign === cut.sign && cut.territory.every((part) => territory.includes(part)),
    );
    if (!isKnown) this.cuts.push(cut);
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
  async #probeChain(trail: Trail, first: UrlKey): Promise<void> {
    // Month names in another language make twelve series, which the path has been going round.
    const run = trail.run.map(seriesOf);
    const recurring = run.filter((series, index) => run.indexOf(series) < index);
    for (const far of farMembers(first, trail.key)) {
      const links = (await this.#prober.peek(far))?.links.flatMap(keysOf) ?? [];
      const madeUp = links.filter((link) => link !== far && this.#prober.isUnseen(link));
      const territory = [...new Set([seriesOf(trail.key), ...recurring, ...madeUp.map(seriesOf)])];
      const cut: Cut = { sign: 'chain', territory, example: far };
      if (madeUp.some((link) => leadsOn(first, trail.key, far, link)) && shows(cut, trail)) {
        this.#add(cut);
        return;
      }
    }
  }

  async #probeNesting(trail: Trail, step: Step): Promise<void> {
    const folder = folderOf(trail.key);
    const deeper = leadsIntoItself(trail.key, step.links()) as UrlKey;
    const far =
      folder + folderOf(deeper).slice(folder.length).repeat(NESTING_PROBE_LEVELS) + deeper.slice(folder.length);
    const facts = await this.#prober.peek(far);
    if (facts && leadsIntoItself(far, facts.links.flatMap(keysOf)))
      this.#add({ sign: 'nesting', territory: [trail.nestedIn], example: far });
  }
}
