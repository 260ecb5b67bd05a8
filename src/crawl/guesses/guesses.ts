import { actionEvidence } from '../../actions/evidence.js';
import { FLAG } from '../../parse/facts.js';
import type { GuessKind, Leads } from '../../parse/leads.js';
import { EFFECT } from '../../parse/script/scan.js';
import { type FetchRecord, isReadable, NO_LINKS, NONE, type UrlId } from '../../store/fetch-record.js';
import type { UrlKey } from '../../url/key.js';
import { Coverage } from './coverage.js';
import { type Found, LeadReader, type LeadReaderParts } from './lead-reader.js';
import { ScriptLibrary } from './script-library.js';
import { type Allowance, type Candidate, MISSES, Source } from './sources.js';

/** How a URL was first come to, where that was by a guess. */
export type Via = GuessKind | 'script-redirect';

export interface GuessesParts extends LeadReaderParts {
  /** Whether the walk has come to a URL by a link that it follows, or knows it as an action. */
  isSettled(id: UrlId): boolean;
  /** Whether the walk has taken a URL in, and not only recorded it. */
  isReached(id: UrlId): boolean;
  /** Takes a URL into the walk. */
  reach(id: UrlId, page: UrlId, isRedirect: boolean): void;
  /** Records a URL as an action, which is never requested. */
  refuse(id: UrlId, page: UrlId): void;
}

/**
 * Follows what scripts, forms and embedded objects may lead to. It has its turn only when plain links have run out,
 * so a guess never takes a link's place, and what is found from then on is what search engines may miss.
 */
export class Guesses {
  readonly coverage = new Coverage();
  readonly library: ScriptLibrary;
  readonly via = new Map<UrlId, Via>();
  /** The URLs that nothing but guesses, and redirects from guesses, lead to. */
  readonly unlinked = new Set<UrlId>();
  readonly #parts: GuessesParts;
  readonly #reader: LeadReader;
  readonly #redirects: UrlId[] = [];
  readonly #sources = new Map<string, Source>();
  /** The sources that may have a guess to make. */
  #active = new Set<Source>();
  readonly #allowances = new Map<string, Allowance>();
  #trials: [id: UrlId, source: Source][] = [];

  constructor(parts: GuessesParts) {
    this.#parts = parts;
    this.library = new ScriptLibrary(parts);
    this.#reader = new LeadReader(parts, this.library, this.coverage);
  }

  /** A page that only sends the visitor on by script is a redirect. Any other record stays as it is. */
  asRedirect(record: FetchRecord): FetchRecord {
    const { urlTable, policy, learner } = this.#parts;
    if (!record.leads?.includes('"redirect":') || policy.settings.linksOnly) return record;
    const { redirect }: Leads = JSON.parse(record.leads);
    if (!redirect) return record;
    const target = urlTable.id(learner.tokens.strip(redirect));
    return { ...record, kind: 'redirect', flags: FLAG.scriptRedirect, target, links: NO_LINKS };
  }

  /** Keeps the leads of a page whose links are followed. */
  collect(id: UrlId, { leads, flags }: FetchRecord): void {
    if (flags & FLAG.scriptRedirect) this.#redirects.push(id);
    this.#reader.add(id, leads);
  }

  /** Takes note of a link or redirect that the walk is about to follow. Returns true if a guess is now one no more. */
  noteLink(id: UrlId, referrer: UrlId, depth: number): boolean {
    if (this.via.size === 0 || id === referrer) return false;
    const { graph } = this.#parts;
    if (depth < graph.depth(id) || !this.#parts.isReached(id)) this.via.delete(id);
    const isFromGuess = this.unlinked.has(referrer) && graph.kind(referrer) === 'redirect';
    if (isFromGuess && !graph.has(id)) this.unlinked.add(id);
    return !isFromGuess && graph.isOrphan(id) === graph.isOrphan(referrer) && this.unlinked.delete(id);
  }

  /** Whether a guess brought the site's not-found page, or a piece of markup that a script would put into a page. */
  isNoPage(id: UrlId): boolean {
    if (!this.unlinked.has(id)) return false;
    const { graph, learner } = this.#parts;
    const { roles } = learner.classifier;
    const isOnlyNamed = this.via.get(id) === 'script-text' || this.via.get(id) === 'data-attribute';
    return (
      roles.of(id) === 'missing' || roles.originals.get(id) === id || (isOnlyNamed && graph.hasFlag(id, FLAG.fragment))
    );
  }

  /** Judges the last guesses, and makes the next. Returns false when there are no more. */
  async advance(): Promise<boolean> {
    for (const [id, source] of this.#trials.splice(0)) if (this.#isHit(id)) source.reward();
    const redirects = this.#redirects.splice(0);
    for (const page of redirects) this.#try(this.#parts.graph.target(page), page, 'script-redirect');
    for (const found of await this.#reader.read()) this.#offer(found);
    if (!this.#parts.policy.settings.linksOnly) this.#guess();
    return redirects.length + this.#trials.length > 0;
  }

  /** Counts the guesses that were given up. */
  finish(): void {
    for (const source of this.#sources.values())
      for (const { key, page, isRepeat } of source.waiting)
        if (!isRepeat && !this.#isSettled(key)) this.coverage.add('guess', key, page);
  }

  #offer({ key, guess, effects, page, origin, kin, isRepeat }: Found): void {
    const { graph, policy, urlTable, refuse } = this.#parts;
    const { kind, isAction, label } = guess;
    // Nothing is known of a guess's neighbours, so the worst is assumed.
    const context = { text: label, isRepeated: true, hasCredentials: policy.hasCredentials };
    const acts = isAction || effects & EFFECT.asks || actionEvidence(key, context);
    if (acts && policy.obeys('actions') && !policy.allowsAction(key)) {
      const id = urlTable.id(key);
      if (policy.settings.linksOnly || graph.has(id)) return;
      this.via.set(id, kind);
      this.unlinked.add(id);
      refuse(id, page);
      return;
    }
    const shared = this.#allowances.get(`${kind} ${kin}`) ?? { credit: MISSES.kin };
    this.#allowances.set(`${kind} ${kin}`, shared);
    const name = `${kind} ${kin} ${origin}`;
    const source = this.#sources.get(name) ?? new Source(shared);
    this.#sources.set(name, source);
    source.add({ key, kind, page, isRepeat });
    this.#active.add(source);
  }

  #guess(): void {
    for (const source of this.#active) {
      for (let candidate = source.next(); candidate; candidate = source.next()) this.#make(candidate, source);
      if (source.isEmpty) this.#active.delete(source);
    }
  }

  #make({ key, kind, page }: Candidate, source: Source): void {
    const { urlTable, policy } = this.#parts;
    const id = urlTable.id(key);
    if (!this.#try(id, page, kind) || policy.refusal(key, { isLinked: true })) return;
    source.charge();
    this.#trials.push([id, source]);
  }

  /** Returns false when the walk has no need of the guess. */
  #try(id: UrlId, page: UrlId, via: Via): boolean {
    const { graph, learner, isSettled, reach } = this.#parts;
    if (isSettled(id)) return false;
    if (!graph.has(id)) this.unlinked.add(id);
    this.via.set(id, via);
    if (via !== 'script-redirect') {
      graph.inlinks.set(id, graph.inlinks.at(id) + 1);
      learner.classifier.roles.addVoucher(id, page);
    }
    reach(id, page, via === 'script-redirect');
    return true;
  }

  #isSettled(key: UrlKey): boolean {
    const id = this.#parts.urlTable.find(key);
    return id !== undefined && this.#parts.isSettled(id);
  }

  /** A guess is right when it ends at a page of its own, and not at one that any wrong address is sent to. */
  #isHit(id: UrlId): boolean {
    const { graph, learner } = this.#parts;
    const end = graph.landing(id).id;
    const isOwn = end === id || this.unlinked.has(end);
    const isFirst = end === id || graph.inlinks.at(end) === 1;
    const isCopy = learner.classifier.roles.originalOf(end) !== NONE;
    return isOwn && isFirst && isReadable(graph.kind(end)) && !isCopy && !this.isNoPage(end);
  }
}
