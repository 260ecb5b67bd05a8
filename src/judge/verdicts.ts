import { MAX_REDIRECTS } from '../fetch/reply.js';
import { TRAIT } from '../page/facts.js';
import { MAX_LINKS } from '../page/markup.js';
import { type Cut, EVIDENCE, patternOf } from '../rules/traps.js';
import { type Id, isReadable } from '../store/answer.js';
import { grouped } from '../words.js';
import { weighCanonical } from './canonical.js';
import { findDoubtful } from './doubtful.js';
import { judgeDuplicates } from './duplicates.js';
import { type Facts, NONE } from './facts.js';
import { Home } from './home.js';
import { type Reach, WAY } from './reach.js';
import type { Verdict } from './record.js';
import { isDead, Rulings } from './rulings.js';
import { judgeSoft404s } from './soft-404.js';
import { findTrapped } from './trapped.js';

const TOO_MANY_REDIRECTS = `it is part of a chain of more than ${MAX_REDIRECTS} redirects`;
const VERDICT_OF_KIND = {
  other: 'not-a-page',
  error: 'broken',
  unanswered: 'unanswered',
  'too-large': 'too-large',
} as const;
const TRAIT_WARNINGS: [trait: number, warning: string][] = [
  [TRAIT.badCanonical, 'its canonical is ignored: it is not one http or https URL'],
  [TRAIT.tooManyLinks, `only its first ${grouped(MAX_LINKS)} links were read`],
  [TRAIT.contentNotFound, '--content matches nothing on it, so all its text counts'],
];

/** Gives every URL that was seen its one verdict. The order of the steps is the order of precedence. */
export class Verdicts {
  readonly rulings: Rulings;
  readonly trapped: Map<Id, Cut>;
  readonly #facts: Facts;
  readonly #reach: Reach;
  readonly #home: Home;
  readonly #doubtful: Set<Id>;

  constructor(facts: Facts, reach: Reach) {
    this.#facts = facts;
    this.#reach = reach;
    this.#home = new Home(facts, reach);
    this.#doubtful = findDoubtful(facts, reach);
    this.trapped = findTrapped(facts, reach, this.#doubtful);
    this.rulings = new Rulings(facts.size);
    for (const id of reach.order) if (!isReadable(reach.kind(id))) this.rulings.rule(id, ...this.#ofUnread(id));
    judgeSoft404s(facts, reach, this.#home, this.rulings);
    for (const id of reach.order) if (!this.rulings.verdict(id)) this.rulings.rule(id, ...this.#ofPage(id));
    judgeDuplicates(facts, reach, this.rulings);
    for (const id of reach.order) this.#finish(id);
  }

  #ofUnread(id: Id): [Verdict, string] {
    const facts = this.#facts;
    const reach = this.#reach;
    const refusal = reach.refusals[id];
    const kind = reach.kind(id);
    if (refusal) return [refusal.verdict, refusal.detail];
    if (reach.way[id] === WAY.actionLink) return ['action', 'its link has a data-method or asks for confirmation'];
    if (reach.way[id] === WAY.nofollowPage) return ['nofollow', 'only pages that say nofollow link to it'];
    if (kind === undefined) return this.#ofUnfetched(id);
    if (kind !== 'redirect')
      return [VERDICT_OF_KIND[kind as keyof typeof VERDICT_OF_KIND], facts.details.get(id) ?? ''];
    const { fault } = reach.landing(id);
    if (fault) return ['broken', fault === 'loop' ? 'it redirects in a loop' : TOO_MANY_REDIRECTS];
    const how = facts.status[id] === 200 ? 'an instant refresh' : facts.status[id];
    return ['redirect', `it redirects (${how}) to ${facts.url(facts.target[id] as Id)}`];
  }

  #ofUnfetched(id: Id): [Verdict, string] {
    const { run, policy } = this.#facts;
    const cut = this.trapped.get(id);
    if (cut) return ['trap', trapDetail(cut)];
    let hops = 0;
    for (let before = this.#reach.referrer[id] as Id; this.#reach.kind(before) === 'redirect'; hops++)
      before = this.#reach.referrer[before] as Id;
    if (hops > MAX_REDIRECTS) return ['broken', TOO_MANY_REDIRECTS];
    const { stopped } = run;
    if (stopped) return [stopped.by === 'server' ? 'unanswered' : 'limit', `it was not requested: ${stopped.reason}`];
    const { maxPages } = policy.settings;
    return [
      'limit',
      maxPages ? `the crawl stopped at --max-pages ${maxPages}` : 'the stored crawl did not request it; crawl again',
    ];
  }

  #ofPage(id: Id): [Verdict, string] {
    const facts = this.#facts;
    const { policy } = facts;
    const cut = this.trapped.get(id);
    if (cut) return ['trap', trapDetail(cut)];
    if (facts.has(id, policy.noindex & TRAIT.metaNoindex)) return ['noindex', 'its robots meta element says noindex'];
    if (facts.has(id, policy.noindex)) return ['noindex', 'its X-Robots-Tag header says noindex'];
    const canonical = weighCanonical(facts, this.#reach, this.#home, this.rulings, id);
    if (canonical && 'standIn' in canonical) {
      this.rulings.standIns.set(id, canonical.standIn);
      return ['canonicalised', `it names ${facts.url(facts.target[id] as Id)} as canonical`];
    }
    if (canonical) this.rulings.warn(id, canonical.ignored);
    if (this.#doubtful.has(id)) return ['nofollow', 'it has a query, and only nofollow links lead to it'];
    const pattern = policy.omitting(facts.address(id));
    if (pattern !== undefined) return ['excluded', `it matches --omit ${pattern}`];
    return [
      'listed',
      facts.kind(id) === 'page' ? 'it is a page that answers 200' : 'it is a document that answers 200',
    ];
  }

  #finish(id: Id): void {
    const facts = this.#facts;
    const reach = this.#reach;
    const { rulings } = this;
    const verdict = rulings.verdict(id);
    if (verdict === 'redirect') {
      const end = reach.landing(id).id;
      if (isDead(rulings.verdict(end))) rulings.warn(id, `it ends at ${facts.url(end)}, which is dead`);
    }
    if (!isReadable(reach.kind(id))) return;
    for (const [trait, warning] of TRAIT_WARNINGS) if (facts.has(id, trait)) rulings.warn(id, warning);
    if (facts.has(id, facts.policy.nofollow)) rulings.warn(id, 'it says nofollow, so its links were not followed');
    if (verdict === 'listed' && reach.orphan[id]) {
      const how = reach.referrer[id] === NONE ? 'it is known and alive' : 'it is alive and an orphan links to it';
      rulings.rule(
        id,
        facts.policy.settings.listOrphans ? 'listed' : 'orphan',
        `${how}, but no click path from the start page leads to it`,
      );
    }
    this.#passDepthOn(id);
  }

  /** A page is as near as the nearest of its duplicates. */
  #passDepthOn(id: Id): void {
    const { depth, referrer, orphan } = this.#reach;
    const standIn = this.rulings.standIns.get(id);
    if (standIn === undefined || orphan[id] || (depth[id] as number) >= (depth[standIn] as number)) return;
    depth[standIn] = depth[id] as number;
    referrer[standIn] = id;
  }
}

const trapDetail = (cut: Cut): string => `it belongs to ${patternOf(cut)}, which was cut: ${EVIDENCE[cut.sign]}`;
