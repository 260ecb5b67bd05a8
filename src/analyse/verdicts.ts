import { MAX_REDIRECTS } from '../http/message.js';
import { FLAG } from '../parse/facts.js';
import { MAX_LINKS } from '../parse/html/markup.js';
import { type Cut, EVIDENCE, patternOf } from '../rules/traps.js';
import { isReadable, type UrlId } from '../store/fetch-record.js';
import { grouped } from '../words.js';
import { weighCanonical } from './canonical.js';
import { findDoubtful } from './doubtful.js';
import { judgeDuplicates } from './duplicates.js';
import { type Facts, NONE } from './facts.js';
import { Home } from './home.js';
import { type Reach, WAY } from './reach.js';
import type { Verdict } from './record.js';
import { isDead, VerdictTable } from './rulings.js';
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
  [FLAG.badCanonical, 'its canonical is ignored: it is not one http or https URL'],
  [FLAG.tooManyLinks, `only its first ${grouped(MAX_LINKS)} links were read`],
  [FLAG.contentNotFound, '--content matches nothing on it, so all its text counts'],
];

/** Gives every URL that was seen its one verdict. The order of the steps is the order of precedence. */
export class Verdicts {
  readonly verdictTable: VerdictTable;
  readonly trapped: Map<UrlId, Cut>;
  readonly #facts: Facts;
  readonly #reach: Reach;
  readonly #home: Home;
  readonly #doubtful: Set<UrlId>;

  constructor(facts: Facts, reach: Reach) {
    this.#facts = facts;
    this.#reach = reach;
    this.#home = new Home(facts, reach);
    this.#doubtful = findDoubtful(facts, reach);
    this.trapped = findTrapped(facts, reach, this.#doubtful);
    this.verdictTable = new VerdictTable(facts.size);
    for (const id of reach.order) if (!isReadable(reach.kind(id))) this.verdictTable.rule(id, ...this.#ofUnread(id));
    judgeSoft404s(facts, reach, this.#home, this.verdictTable);
    for (const id of reach.order) if (!this.verdictTable.verdict(id)) this.verdictTable.rule(id, ...this.#ofPage(id));
    judgeDuplicates(facts, reach, this.verdictTable);
    for (const id of reach.order) this.#finish(id);
  }

  #ofUnread(id: UrlId): [Verdict, string] {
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
    return ['redirect', `it redirects (${how}) to ${facts.url(facts.target[id] as UrlId)}`];
  }

  #ofUnfetched(id: UrlId): [Verdict, string] {
    const { run, policy } = this.#facts;
    const cut = this.trapped.get(id);
    if (cut) return ['trap', trapDetail(cut)];
    let hops = 0;
    for (let before = this.#reach.referrer[id] as UrlId; this.#reach.kind(before) === 'redirect'; hops++)
      before = this.#reach.referrer[before] as UrlId;
    if (hops > MAX_REDIRECTS) return ['broken', TOO_MANY_REDIRECTS];
    const { stopped } = run;
    if (stopped) return [stopped.by === 'server' ? 'unanswered' : 'limit', `it was not requested: ${stopped.reason}`];
    const { maxPages } = policy.settings;
    return [
      'limit',
      maxPages ? `the crawl stopped at --max-pages ${maxPages}` : 'the stored crawl did not request it; crawl again',
    ];
  }

  #ofPage(id: UrlId): [Verdict, string] {
    const facts = this.#facts;
    const { policy } = facts;
    const cut = this.trapped.get(id);
    if (cut) return ['trap', trapDetail(cut)];
    if (facts.has(id, policy.noindex & FLAG.metaNoindex)) return ['noindex', 'its robots meta element says noindex'];
    if (facts.has(id, policy.noindex)) return ['noindex', 'its X-Robots-Tag header says noindex'];
    const canonical = weighCanonical(facts, this.#reach, this.#home, this.verdictTable, id);
    if (canonical && 'standIn' in canonical) {
      this.verdictTable.standIns.set(id, canonical.standIn);
      return ['canonicalised', `it names ${facts.url(facts.target[id] as UrlId)} as canonical`];
    }
    if (canonical) this.verdictTable.warn(id, canonical.ignored);
    if (this.#doubtful.has(id)) return ['nofollow', 'it has a query, and only nofollow links lead to it'];
    const pattern = policy.omitting(facts.key(id));
    if (pattern !== undefined) return ['excluded', `it matches --omit ${pattern}`];
    return [
      'listed',
      facts.kind(id) === 'page' ? 'it is a page that answers 200' : 'it is a document that answers 200',
    ];
  }

  #finish(id: UrlId): void {
    const facts = this.#facts;
    const reach = this.#reach;
    const { verdictTable } = this;
    const verdict = verdictTable.verdict(id);
    if (verdict === 'redirect') {
      const end = reach.landing(id).id;
      if (isDead(verdictTable.verdict(end))) verdictTable.warn(id, `it ends at ${facts.url(end)}, which is dead`);
    }
    if (!isReadable(reach.kind(id))) return;
    for (const [trait, warning] of TRAIT_WARNINGS) if (facts.has(id, trait)) verdictTable.warn(id, warning);
    if (facts.has(id, facts.policy.nofollow)) verdictTable.warn(id, 'it says nofollow, so its links were not followed');
    if (verdict === 'listed' && reach.orphan[id]) {
      const how = reach.referrer[id] === NONE ? 'it is known and alive' : 'it is alive and an orphan links to it';
      verdictTable.rule(
        id,
        facts.policy.settings.listOrphans ? 'listed' : 'orphan',
        `${how}, but no click path from the start page leads to it`,
      );
    }
    this.#passDepthOn(id);
  }

  /** A page is as near as the nearest of its duplicates. */
  #passDepthOn(id: UrlId): void {
    const { depth, referrer, orphan } = this.#reach;
    const standIn = this.verdictTable.standIns.get(id);
    if (standIn === undefined || orphan[id] || (depth[id] as number) >= (depth[standIn] as number)) return;
    depth[standIn] = depth[id] as number;
    referrer[standIn] = id;
  }
}

const trapDetail = (cut: Cut): string => `it belongs to ${patternOf(cut)}, which was cut: ${EVIDENCE[cut.sign]}`;
