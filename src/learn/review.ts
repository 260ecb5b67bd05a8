import { NONE, type UrlId } from '../store/fetch-record.js';
import type { Knowledge } from './knowledge.js';
import { probeScripts } from './not-found-probes.js';
import { complexityOf, isPlain, namesSamePage, stemOf } from './url-shape.js';

/** A template is where a site keeps its pages when it has this many, and they are this share of its URLs. */
const PRODUCTIVE = { pages: 8, share: 1 / 3 };

/** Gives the unsettled pages their roles again, now that the whole site is known. */
export async function review(site: Knowledge): Promise<void> {
  const { graph, policy, source, classifier, revisits } = site;
  const { roles, titles, home, unsettled } = classifier;
  if (home === NONE) return;
  const reclassify = async (test: (id: UrlId) => boolean): Promise<void> => {
    for (const id of graph.pagesWhere(test)) {
      const record = await source.get(id);
      if (record) classifier.classify(id, { ...record, links: graph.links(id) });
    }
  };

  // A clock that ticks once a minute shows itself only over time.
  const hasJunk = graph.pagesWhere((id) => roles.of(id) !== 'content' && !isPlain(graph.key(id))).length > 0;
  const first = hasJunk && policy.obeys('traps') && graph.modified(home) === 0 && (await source.get(home));
  if (first) await revisits.revisit(home, first);
  await reclassify((id) => unsettled.at(id) === 1);
  const missingTitles = policy.obeys('soft-404') ? await probeScripts(site) : [];
  // Which links are a list's items depends on the roles that were just corrected.
  await reclassify((id) => roles.of(id) !== 'content' || missingTitles.includes(titles.texts.at(id)));

  // A server that builds every page as it builds a missing one has no other pages to give.
  const isOther = (id: UrlId): boolean => id !== home && !graph.isOrphan(id) && roles.originals.get(id) !== home;
  const real = graph.pagesWhere((id) => isOther(id) && roles.of(id) !== 'missing');
  if (real.length === 0) for (const id of graph.pagesWhere(isOther)) roles.set(id, 'thin', id);
  for (const id of graph.pagesWhere((id) => id !== home && roles.originals.has(id))) chooseOriginal(id, site);
}

/** The page that showed some content first need not be the one to list. */
function chooseOriginal(id: UrlId, site: Knowledge): void {
  const { roles, titles, home } = site.classifier;
  const original = roles.originals.get(id);
  if (original === undefined || original === home) return;
  // Noise that is learnt between two requests can leave each page with the other's text. The first is then listed.
  if (roles.originalOf(id) === id && roles.of(id) !== 'thin') roles.set(id, 'content');
  if (roles.of(id) === 'form') roles.set(original, 'form');
  if (roles.of(original) !== 'content') return;
  const isBetter = isMoreLasting(id, original, site)
    ? titles.areSame(id, original)
    : roles.of(id) === 'copy' && isBetterLinked(id, original, site);
  if (!isBetter) return;
  roles.set(id, 'content');
  roles.set(original, 'copy', id);
}

/** A link to a topic's last post may be met first, but more pages link to the topic itself. */
function isBetterLinked(id: UrlId, original: UrlId, { graph, classifier: { roles } }: Knowledge): boolean {
  const [key, other] = [graph.key(id), graph.key(original)];
  const isAsPlain = complexityOf(key) <= complexityOf(other) && key.length <= other.length;
  return isAsPlain && roles.vouchers(id) > roles.vouchers(original) + 1;
}

/** A name such as /latest moves on, while the page's URL among its like stays. */
function isMoreLasting(id: UrlId, original: UrlId, { graph, templates }: Knowledge): boolean {
  const [key, other] = [graph.key(id), graph.key(original)];
  if (!isPlain(other) || isPlain(key) || key.includes('?')) return false;
  const { successes, fetched } = (templates.current(id) ?? templates.of(id)).account;
  const isProductive = successes >= Math.max(PRODUCTIVE.pages, fetched * PRODUCTIVE.share);
  return isProductive && stemOf(key) !== stemOf(other) && !namesSamePage(key, other);
}
