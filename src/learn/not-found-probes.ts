import { groupBy } from '../group.js';
import { isTemporary } from '../http/message.js';
import type { UrlId } from '../store/fetch-record.js';
import { asKey } from '../url/key.js';
import type { Knowledge } from './knowledge.js';
import { isLike, probeMissingPage } from './missing-pages.js';
import { nonsense } from './templates.js';
import { complexityOf, sectionPattern } from './url-shape.js';

/** A script's not-found page is looked for in this many templates. */
const MAX_PROBES = 12;

/** One script, or one folder, has one not-found page. The pages at the top of a site count as one folder. */
const handlerOf = (key: string): string => (/.[/?]/.test(key) ? sectionPattern(key) : '/');

/** Learns what the site as a whole sends for a URL that cannot exist. */
export async function probeSite({ policy, experiments, noise, classifier }: Knowledge): Promise<void> {
  const missing = await probeMissingPage((variant) => asKey(policy.folder + nonsense(variant)), experiments, noise);
  if (missing) classifier.missingPages.push(missing);
}

/**
 * Where several URLs of one script end at the same page, an invented one shows whether that is its not-found page.
 * Returns the titles of those that are.
 */
export async function probeScripts(site: Knowledge): Promise<number[]> {
  const { graph, source, classifier, experiments, noise } = site;
  const { patterns } = site.templates;
  const probed = new Set<string>();
  const titles: number[] = [];
  for (const ids of groupsThatEndAlike(site)) {
    if (probed.size >= MAX_PROBES) break;
    const id = ids.at(-1) as UrlId;
    const [key, landing] = [graph.key(id), graph.landing(id).id];
    const hasPlainerForm = ids.some((one) => complexityOf(graph.key(one)) + 1 < complexityOf(key));
    if (probed.has(patterns.of(key)) || hasPlainerForm || patterns.invent(key, 0) === key) continue;
    if (landing === id && !hasRealSiblings(id, site)) continue;
    probed.add(patterns.of(key));
    const missing = await probeMissingPage((variant) => patterns.invent(key, variant), experiments, noise);
    const record = missing && (await source.get(landing));
    if (!missing || !record || !isLike(missing, record, noise)) continue;
    classifier.missingPages.push(missing);
    titles.push(classifier.titles.texts.at(landing));
  }
  return titles;
}

/** URLs of one section that show one title and nothing of their own, or redirect to it. The largest group is first. */
function groupsThatEndAlike({ graph, classifier: { roles, titles } }: Knowledge): UrlId[][] {
  const titleOf = (id: UrlId): number => titles.texts.at(graph.landing(id).id);
  const isDoubtful = (id: UrlId): boolean =>
    roles.of(id) !== 'content' && roles.of(id) !== 'missing' && roles.vouchers(id) > 0;
  const doubtful = new Set(Array.from(graph.pagesWhere(isDoubtful), titleOf));
  const linked = graph.pagesWhere(
    (id) => roles.of(id) !== 'missing' && doubtful.has(titleOf(id)) && graph.kind(graph.referrer(id)) !== 'redirect',
  );
  const redirects = graph.where((id) => isTemporary(graph.status(id)) && graph.kind(graph.landing(id).id) === 'page');
  const copiesNoOtherPage = (ids: UrlId[], members = new Set(ids)): boolean =>
    ids.every((id) => {
      const original = roles.originals.get(id) ?? id;
      return members.has(original) || !titles.areSame(id, original);
    });
  return [...groupBy([...linked, ...redirects], (id) => `${titleOf(id)} ${handlerOf(graph.key(id))}`).values()]
    .filter((ids) => ids.length > 1 && copiesNoOtherPage(ids))
    .sort((a, b) => b.length - a.length);
}

/** A script with no other pages only ignores what its URLs differ in. */
function hasRealSiblings(id: UrlId, { graph, templates, classifier }: Knowledge): boolean {
  const [handler, pattern] = [handlerOf(graph.key(id)), templates.patterns.of(graph.key(id))];
  const [sibling] = graph.where(
    (page) =>
      classifier.roles.of(page) === 'content' &&
      !classifier.titles.areSame(page, id) &&
      handlerOf(graph.key(page)) === handler &&
      templates.patterns.of(graph.key(page)) === pattern,
  );
  return sibling !== undefined;
}
