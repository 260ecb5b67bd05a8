import { actionEvidence } from '../../actions/evidence.js';
import type { Learner } from '../../learn/learner.js';
import { FLAG } from '../../parse/facts.js';
import type { Guess, GuessKind, Leads } from '../../parse/leads.js';
import { PageLinks } from '../../parse/links.js';
import { EFFECT } from '../../parse/script/scan.js';
import { type FetchRecord, isReadable, NO_LINKS, NONE, type UrlId } from '../../store/fetch-record.js';
import { Integers } from '../../store/integers.js';
import type { LinkGraph } from '../../store/link-graph.js';
import { folderOf, isOnSite, type SiteUrls, type UrlKey } from '../../url/key.js';
import { LinkResolver } from '../../url/resolver.js';
import { Coverage } from './coverage.js';
import { fileName, ScriptLibrary, type ScriptLibraryParts } from './script-library.js';
import { type Allowance, type Candidate, MISSES, Source } from './sources.js';

/** How a URL was first come to, where that was by a guess. */
export type Via = GuessKind | 'script-redirect';

/** A script file may load others, and those others again. */
const MAX_LOADING_DEPTH = 3;
/** A file's relative addresses are tried from this many folders at most. */
const MAX_FOLDERS = 200;

export interface GuessesParts extends ScriptLibraryParts {
  graph: LinkGraph;
  learner: Learner;
  siteUrls: SiteUrls;
  /** Whether the walk has come to a URL by a link that it follows, or knows it as an action. */
  isSettled(id: UrlId): boolean;
  /** Takes a URL into the walk. */
  reach(id: UrlId, page: UrlId, isRedirect: boolean): void;
  /** Records a URL as an action, which is never requested. */
  refuse(id: UrlId, page: UrlId): void;
}

/** Pages with the same leads. */
interface Group {
  leads: Leads;
  pages: UrlId[];
  /** The script files that they load, directly or not. */
  files: string[];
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
  readonly #resolver: LinkResolver;
  /** The pages whose leads are yet to be looked at. Most pages of a site have the same. */
  #unread = new Map<string, Integers>();
  readonly #redirects: UrlId[] = [];
  readonly #sources = new Map<string, Source>();
  /** The sources that may have a guess to make. */
  #active = new Set<Source>();
  readonly #allowances = new Map<string, Allowance>();
  /** For each script file, the folders from which its addresses have been resolved. */
  readonly #folders = new Map<string, Set<string>>();
  readonly #offered = new Set<string>();
  #trials: [id: UrlId, source: Source][] = [];
  #pages = 0;

  constructor(parts: GuessesParts) {
    this.#parts = parts;
    this.#resolver = new LinkResolver(parts.siteUrls);
    this.library = new ScriptLibrary(parts);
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
    this.#pages++;
    if (flags & FLAG.scriptRedirect) this.#redirects.push(id);
    if (!leads) return;
    const pages = this.#unread.get(leads) ?? new Integers();
    if (pages.length === 0) this.#unread.set(leads, pages);
    pages.push(id);
  }

  /** Takes note of a link or redirect that the walk is about to follow. Returns true if a guess is now one no more. */
  noteLink(id: UrlId, referrer: UrlId, depth: number): boolean {
    if (this.via.size === 0 || id === referrer) return false;
    const { graph } = this.#parts;
    if (graph.has(id) && depth < graph.depth(id)) this.via.delete(id);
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
    for (const [id, source] of this.#trials.splice(0)) if (this.#isHit(id)) source.reward('hit');
    const redirects = this.#redirects.splice(0);
    for (const page of redirects) this.#try(this.#parts.graph.target(page), page, 'script-redirect');
    const groups = [...this.#unread].map(([text, pages]): Group => {
      const leads: Leads = JSON.parse(text);
      return { leads, pages: [...pages.view()] as UrlId[], files: leads.files ?? [] };
    });
    this.#unread = new Map();
    if (!this.#parts.policy.settings.linksOnly) await this.#readFiles(groups);
    for (const group of groups) this.#examine(group);
    if (!this.#parts.policy.settings.linksOnly) this.#guess();
    return redirects.length + this.#trials.length > 0;
  }

  /** Counts the guesses that were given up. */
  finish(): void {
    for (const source of this.#sources.values())
      for (const { key, page } of source.waiting) if (!this.#isSettled(key)) this.coverage.add('guess', key, page);
  }

  async #readFiles(groups: Group[]): Promise<void> {
    for (let depth = 0; depth < MAX_LOADING_DEPTH; depth++) {
      await this.library.read(new Set(groups.flatMap(({ files }) => files)), this.#pages);
      for (const group of groups) {
        const loaded = group.files.flatMap((file) => this.library.get(file)?.files ?? []);
        if (loaded.length === 0) continue;
        const links = this.#linksOf(group.pages[0] as UrlId, group.leads);
        group.files = [...new Set([...group.files, ...loaded.flatMap((src) => links.key(src) ?? [])])];
      }
    }
  }

  #linksOf(page: UrlId, { base, encoding = 'UTF-8' }: Leads): PageLinks {
    return new PageLinks(this.#resolver, { key: this.#parts.graph.key(page), href: base, encoding: () => encoding });
  }

  #examine({ leads, pages, files }: Group): void {
    const { graph, learner } = this.#parts;
    const first = pages[0] as UrlId;
    const scripts = [...files.flatMap((file) => this.library.get(file) ?? []), leads];
    const effectsOf = (calls: string[] = []): number =>
      calls.reduce((all, name) => scripts.reduce((sum, script) => sum | effectsIn(script, name), all), 0);
    for (const control of leads.controls ?? []) this.coverage.addControl(control, effectsOf(control.calls), first);
    for (const name of files.map(fileName))
      if (this.library.unreadable.has(name)) this.coverage.add('script-file', name, first);
    const withGuesses = files.filter((file) => this.library.get(file)?.guesses?.length);
    for (const page of leads.guesses || withGuesses.length > 0 ? pages : []) {
      const links = this.#linksOf(page, leads);
      const offer = (guesses: Guess[], name: string, template?: string): void => {
        for (const guess of guesses)
          this.#offer(guess, links.key(guess.href), effectsOf(guess.calls), page, name, template);
      };
      if (leads.guesses) offer(leads.guesses, graph.key(page), learner.templateOf(page).account.pattern);
      for (const file of withGuesses)
        if (this.#isNewFolder(fileName(file), leads.base ?? folderOf(graph.key(page))))
          offer(this.library.get(file)?.guesses ?? [], fileName(file));
    }
  }

  #isNewFolder(file: string, folder: string): boolean {
    const folders = this.#folders.get(file) ?? new Set();
    this.#folders.set(file, folders);
    return folders.size < MAX_FOLDERS && folders.size < folders.add(folder).size;
  }

  #offer(guess: Guess, found: UrlKey | undefined, effects: number, page: UrlId, name: string, template?: string): void {
    const { graph, learner, policy, urlTable, refuse } = this.#parts;
    if (found === undefined || !isOnSite(found)) return;
    const { kind, isAction, label } = guess;
    const key = learner.tokens.strip(found);
    const isSent = kind === 'script-text' && (effects & (EFFECT.submits | EFFECT.requests)) !== 0;
    if (isSent && !(effects & EFFECT.computesAddress)) return;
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
    // A page's guess is made once for all the pages that repeat it.
    const offered = `${template ?? name} ${key}`;
    if (this.#offered.has(offered)) return;
    this.#offered.add(offered);
    const source = this.#sourceOf(`${kind} ${name}`, template && `${kind} ${template}`);
    source.add({ key, kind, page });
    this.#active.add(source);
  }

  #sourceOf(name: string, template: string | undefined): Source {
    if (template && !this.#allowances.has(template)) this.#allowances.set(template, { credit: MISSES.template });
    const source = this.#sources.get(name) ?? new Source(template ? this.#allowances.get(template) : undefined);
    this.#sources.set(name, source);
    return source;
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
    if (!this.#try(id, page, kind)) {
      if (this.#isHit(id)) source.reward('known');
    } else if (!policy.refusal(key, { isLinked: true })) {
      source.charge();
      this.#trials.push([id, source]);
    }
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

const functionsOf = new WeakMap<Leads, Map<string, number>>();

function effectsIn(script: Leads, name: string): number {
  const functions = functionsOf.get(script) ?? new Map(script.functions);
  functionsOf.set(script, functions);
  return functions.get(name) ?? 0;
}
