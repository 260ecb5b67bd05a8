import type { Learner } from '../../learn/learner.js';
import type { Guess, Leads } from '../../parse/leads.js';
import { PageLinks } from '../../parse/links.js';
import { EFFECT } from '../../parse/script/scan.js';
import type { UrlId } from '../../store/fetch-record.js';
import { Integers } from '../../store/integers.js';
import type { LinkGraph } from '../../store/link-graph.js';
import { folderOf, isOnSite, type SiteUrls, type UrlKey } from '../../url/key.js';
import { LinkResolver } from '../../url/resolver.js';
import type { Coverage } from './coverage.js';
import { PageScripts } from './page-scripts.js';
import { fileName, isBuilt, type ScriptLibrary, type ScriptLibraryParts } from './script-library.js';

/** A script file may load others, and those others again. */
const MAX_LOADING_DEPTH = 3;
/** A list's relative addresses lead elsewhere from each folder. This bounds the URLs that one list can give. */
const MAX_URLS_OF_LIST = 100_000;

export interface LeadReaderParts extends ScriptLibraryParts {
  graph: LinkGraph;
  learner: Learner;
  siteUrls: SiteUrls;
}

/** A guess at a URL of the site. */
export interface Found {
  key: UrlKey;
  guess: Guess;
  /** What the functions on the way to it do. See EFFECT. */
  effects: number;
  page: UrlId;
  /** The script file or page that holds it. */
  origin: string;
  /** What that shares with others: the function that takes it, a URL template, or being built by a tool. */
  kin: string;
  /** True for a file's address that has been resolved before, from another folder. */
  isRepeat: boolean;
}

/** Pages with the same leads. */
interface Group {
  leads: Leads;
  pages: Iterable<UrlId> & ArrayLike<UrlId>;
  /** The script files that they load, directly or not. */
  files: string[];
}

/** Joins the leads of pages to those of their script files, and resolves them. */
export class LeadReader {
  readonly #parts: LeadReaderParts;
  readonly #library: ScriptLibrary;
  readonly #coverage: Coverage;
  readonly #resolver: LinkResolver;
  /** The pages that wait, by their leads. Most pages of a site have the same. */
  #waiting = new Map<string, Integers>();
  /** For each list of guesses, the folders from which it has been resolved, and those of it that are only a query. */
  readonly #resolved = new WeakMap<Guess[], { folders: Set<string>; queries: Guess[] }>();
  readonly #known = new Set<string>();
  #pages = 0;

  constructor(parts: LeadReaderParts, library: ScriptLibrary, coverage: Coverage) {
    this.#parts = parts;
    this.#library = library;
    this.#coverage = coverage;
    this.#resolver = new LinkResolver(parts.siteUrls);
  }

  add(id: UrlId, leads: string | undefined): void {
    this.#pages++;
    if (!leads) return;
    const pages = this.#waiting.get(leads) ?? new Integers();
    if (pages.length === 0) this.#waiting.set(leads, pages);
    pages.push(id);
  }

  /** The new guesses of the pages that were added since the last call. */
  async read(): Promise<Found[]> {
    const groups = [...this.#waiting].map(([text, pages]): Group => {
      const leads: Leads = JSON.parse(text);
      return { leads, pages: pages.view() as unknown as UrlId[], files: leads.files ?? [] };
    });
    this.#waiting = new Map();
    if (!this.#parts.policy.settings.linksOnly) await this.#readFiles(groups);
    return groups.flatMap((group) => [...this.#examine(group)]);
  }

  async #readFiles(groups: Group[]): Promise<void> {
    for (let depth = 0; depth < MAX_LOADING_DEPTH; depth++) {
      await this.#library.read(new Set(groups.flatMap(({ files }) => files)), this.#pages);
      for (const group of groups) {
        const loaded = group.files.flatMap((file) => this.#library.get(file)?.files ?? []);
        if (loaded.length === 0) continue;
        const links = this.#linksOf(group.pages[0] as UrlId, group.leads);
        group.files = [...new Set([...group.files, ...loaded.flatMap((src) => links.key(src) ?? []).filter(isOnSite)])];
      }
    }
  }

  #linksOf(page: UrlId, { base, encoding = 'UTF-8' }: Leads): PageLinks {
    return new PageLinks(this.#resolver, { key: this.#parts.graph.key(page), href: base, encoding: () => encoding });
  }

  *#examine(group: Group): Generator<Found> {
    const { leads, pages, files } = group;
    const first = pages[0] as UrlId;
    const scripts = new PageScripts([leads, ...files.flatMap((file) => this.#library.get(file) ?? [])]);
    yield* this.#find(group, '', scripts.guessesIn(leads), scripts);
    for (const file of files) {
      const script = this.#library.get(file);
      if (script) yield* this.#find(group, file, scripts.guessesIn(script), scripts);
      else if (this.#library.unread.has(fileName(file))) this.#coverage.add('script-file', fileName(file), first);
    }
    for (const control of leads.controls ?? [])
      if (!scripts.followed.has(control.hash))
        this.#coverage.addControl(control, scripts.effectsOf(control.calls), first);
  }

  /** `file` is the script file that holds the guesses, and is empty for the page's own. */
  *#find({ leads, pages }: Group, file: string, guesses: Guess[], scripts: PageScripts): Generator<Found> {
    const { graph, learner } = this.#parts;
    for (const page of guesses.length > 0 ? pages : []) {
      // A menu often puts the way to the root before its addresses, and then they are right from one folder only.
      const isRepeat = file !== '' && this.#resolved.has(guesses);
      const origin = file && !isRepeat ? fileName(file) : `${file} ${graph.key(page)}`;
      const fileKin = file && `${isRepeat} ${isBuilt(file) ? 'built' : fileName(file)}`;
      for (const [guess, key] of this.#resolve(guesses, page, leads)) {
        const effects = scripts.effectsOf(guess.calls);
        const kin = fileKin || (guess.calls?.at(-1) ?? learner.templates.of(page).account.pattern);
        if (this.#isNew(`${kin} ${guess.isAction} ${effects} ${key}`) && !this.#isSent(guess, effects, key, page))
          yield { key, guess, effects, page, origin, kin, isRepeat };
      }
    }
  }

  /** Leaves out what an earlier page has resolved to the same URL. */
  *#resolve(guesses: Guess[], page: UrlId, leads: Leads): Generator<[Guess, UrlKey]> {
    const { graph, learner } = this.#parts;
    const earlier = this.#resolved.get(guesses);
    const { folders, queries } = earlier ?? {
      folders: new Set(),
      queries: guesses.filter(({ href }) => href[0] === '?'),
    };
    this.#resolved.set(guesses, { folders, queries });
    if (folders.size * guesses.length >= MAX_URLS_OF_LIST) return;
    const folder = leads.base ?? folderOf(graph.key(page));
    const fresh = !earlier ? guesses : folders.has(folder) ? queries : guesses.filter(({ href }) => href[0] !== '/');
    folders.add(folder);
    const links = this.#linksOf(page, leads);
    for (const guess of fresh) {
      const key = links.key(guess.href);
      if (key && isOnSite(key)) yield [guess, learner.tokens.strip(key)];
    }
  }

  #isNew(name: string): boolean {
    return this.#known.size < this.#known.add(name).size;
  }

  /** Whether an address is only handed to a function that requests it or submits a form to it. */
  #isSent({ kind }: Guess, effects: number, key: UrlKey, page: UrlId): boolean {
    if (kind !== 'script-text' || effects & EFFECT.computesAddress) return false;
    if (effects & EFFECT.submits) this.#coverage.add('postback', key, page);
    return (effects & (EFFECT.submits | EFFECT.requests)) !== 0;
  }
}
