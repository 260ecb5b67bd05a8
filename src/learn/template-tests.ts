import { type FetchRecord, linkId, NONE, type UrlId } from '../store/fetch-record.js';
import type { UrlKey } from '../url/key.js';
import { parametersOf, pathOf } from '../url/parameters.js';
import type { Knowledge } from './knowledge.js';
import { isLike } from './missing-pages.js';
import type { Page } from './rules/rule.js';
import type { Template } from './template-table.js';
import { areNeighbours, isDated, isPlain, maskNumbers, namesSamePage, numbersOf } from './url-shape.js';

/** A template with this many pages is tested for being made up as it is asked for. */
export const SUSPICIOUS_SIZE = 256;
/** After this many revisits that taught nothing, only large templates get one. */
const MAX_IDLE_REVISITS = 4;
const LARGE_TEMPLATE = 64;
const LONG_GAP = 16;
/** With this many thin pages, a template may hold records that differ only in a number. */
const MANY_THIN = 8;

/** Decides when a template is worth an experiment, and draws the conclusion. */
export class TemplateTests {
  readonly #site: Knowledge;
  #idleRevisits = 0;

  constructor(site: Knowledge) {
    this.#site = site;
  }

  isDue(template: Template, page: Page): boolean {
    return this.#isNewlyLarge(template) || this.#isDueRevisit(template, page) || this.#mayDifferByNoise(template, page);
  }

  /** The older page is the one asked for again, since a slow clock has had more time to move on it. */
  async run(template: Template, page: Page, record: FetchRecord): Promise<void> {
    const { source, revisits, classifier } = this.#site;
    const isSuspect = this.#mayDifferByNoise(template, page);
    if (isSuspect || this.#isDueRevisit(template, page)) {
      template.hasChecked ||= isSuspect;
      const older = isSuspect ? page.titleOwner : template.first;
      const earlier = await source.get(older);
      const isNews = earlier !== undefined && (await revisits.revisit(older, earlier));
      this.#idleRevisits = isNews ? 0 : this.#idleRevisits + 1;
      if (isNews) classifier.classify(page.id, record);
    }
    if (!this.#isNewlyLarge(template)) return;
    template.source = await this.#findSource(template);
    if (template.source === 'generated') template.account.credit = 0;
  }

  /** Before a template of thin pages is given up, an invented URL shows whether they are real after all. */
  async reprieve(template: Template): Promise<void> {
    const { graph, classifier, budget } = this.#site;
    if (template.source || template.thin < Math.max(MANY_THIN, template.pages / 2)) return;
    const key = graph.key(template.last);
    // A signed URL cannot be invented, and filters in fixed places are finite but far too many.
    const isSigned = /[\da-f]{16}/.test(key.slice(pathOf(key).length));
    const isFiltered = maskNumbers(key).split('#').length > 3 || parametersOf(key).length > 3;
    if (this.#isCalendar(template) || isSigned || isFiltered || classifier.extensions.parentCount(key) >= 2) return;
    template.source = await this.#findSource(template);
    if (template.source === 'stored') budget.reward([template.account]);
  }

  /** A server that has only files refuses an invented name, and keeps no file for each combination of three filters. */
  async testFiles(sample: UrlId): Promise<void> {
    const { graph, templates, experiments, classifier, noise } = this.#site;
    const key = graph.key(sample);
    const record = (await experiments.follow(templates.patterns.invent(key, 0)))?.record;
    const isMadeUp = record?.kind === 'page' && !classifier.missingPages.some((one) => isLike(one, record, noise));
    if (!isMadeUp && classifier.extensions.parentCount(key) < 3) return;
    classifier.files.areTrusted = false;
    classifier.unsettleAll();
  }

  #isNewlyLarge({ pages, source }: Template): boolean {
    return pages >= SUSPICIOUS_SIZE && !source;
  }

  /** A page with its original's title that differs in details may differ only by a counter or a banner. */
  #mayDifferByNoise({ hasChecked }: Template, { titleOwner, key, prose, details }: Page): boolean {
    if (hasChecked || titleOwner === NONE || prose + details === 0) return false;
    return namesSamePage(key, this.#site.graph.key(titleOwner));
  }

  /** At a template's 4th page, its 16th, its 64th and so on. A dated file has no noise. */
  #isDueRevisit({ pages, first, account }: Template, { id, key, prose }: Page): boolean {
    // A few new words after many empty pages may only be a clock that has moved on.
    if (account.gap >= LONG_GAP && prose === 0 && this.#site.classifier.roles.of(id) === 'content') return true;
    const isRound = pages >= 4 && Math.log2(pages) % 2 === 0;
    const isWorthIt = pages >= LARGE_TEMPLATE || this.#idleRevisits < MAX_IDLE_REVISITS;
    return isRound && isWorthIt && this.#site.graph.modified(first) === 0 && !isPlain(key);
  }

  /** A calendar may be followed to years that no longer look like dates. */
  #isCalendar({ first, last }: Template): boolean {
    return [first, last].some((id) => isDated(this.#site.graph.key(id)));
  }

  #isChain({ last }: Template): boolean {
    const { graph, templates } = this.#site;
    return templates.areSame(last, graph.referrer(last));
  }

  /**
   * Asks for a far-off URL. A template ends if that is refused, or is the end of its chain. It has no end if that has new
   * content too, and links further on.
   */
  async #findSource(template: Template): Promise<Template['source']> {
    const { graph, templates, experiments, classifier, noise } = this.#site;
    const key = graph.key(template.last);
    const far = templates.patterns.invent(key, 0);
    const record = far === key ? undefined : (await experiments.follow(far))?.record;
    if (record?.kind === 'error' && !this.#isCalendar(template)) return 'stored';
    if (record?.kind !== 'page' || !record.blocks) return 'any';
    const isOnward = (link: UrlKey): boolean =>
      areNeighbours(link, far) &&
      link !== far &&
      (!/\d/.test(far) || Math.max(...numbersOf(link)) > Math.max(...numbersOf(far)));
    const leadsOn = Array.from(record.links, linkId).some((link) => !graph.has(link) && isOnward(graph.key(link)));
    if (!leadsOn && /\d/.test(far) && !this.#isCalendar(template) && this.#isChain(template)) return 'stored';
    if (!leadsOn || !classifier.hasOwnContent(record)) return 'any';
    const other = (await experiments.follow(templates.patterns.invent(key, 1)))?.record.blocks;
    const again = (await experiments.follow(far))?.record.blocks;
    if (again) noise.learn(record.blocks, again);
    return other && !noise.areAlike(record.blocks, other) ? 'generated' : 'any';
  }
}
