import { groupBy } from '../group.js';
import { isTemporary } from '../http/message.js';
import type { Policy } from '../rules/policy.js';
import { type FetchRecord, NONE, type UrlId } from '../store/fetch-record.js';
import type { LinkGraph } from '../store/link-graph.js';
import { folderOf } from '../url/key.js';
import { pathOf } from '../url/parameters.js';
import type { Account } from './budget.js';
import type { Classifier } from './classifier.js';
import type { Experiments, Records } from './experiments.js';
import { isLike, probeMissingPage } from './missing-pages.js';
import type { Noise } from './noise.js';
import type { Revisits } from './revisits.js';
import type { Templates } from './templates.js';
import { complexityOf, isPlain, namesSamePage, stemOf } from './url-shape.js';

/** A script's not-found page is looked for in this many templates. */
const MAX_PROBES = 12;
/** A template is where a site keeps its pages when it has this many, and they are this share of its URLs. */
const PRODUCTIVE = { pages: 8, share: 0.9 };

interface Learnt {
  classifier: Classifier;
  noise: Noise;
  templates: Templates;
  experiments: Experiments;
  revisits: Revisits;
  templateOf(id: UrlId): { account: Account };
}

interface Site {
  graph: LinkGraph;
  policy: Policy;
  source: Records;
}

/** Gives the unsettled pages their roles again, now that the whole site is known. */
export async function review(learnt: Learnt, site: Site): Promise<void> {
  const { classifier, revisits } = learnt;
  const { graph, policy, source } = site;
  const { roles, home, unsettled } = classifier;
  if (home === NONE) return;
  const pending = (): UrlId[] => [...graph.where((id) => graph.kind(id) === 'page' && unsettled.at(id) === 1)];
  const reclassify = async (ids: UrlId[]): Promise<void> => {
    for (const id of ids) {
      const record = await source.get(id);
      if (record) classifier.classify(id, { ...record, links: graph.links(id) });
    }
  };
  // A clock that ticks once a minute shows itself only over time.
  const hasJunk = pending().some((id) => roles.of(id) !== 'content' && !isPlain(graph.key(id)));
  const first = hasJunk && policy.obeys('traps') && graph.modified(home) === 0 ? await source.get(home) : undefined;
  if (first) await revisits.revisit(home, first);
  await reclassify(pending());
  const suspects = policy.obeys('soft-404') ? await findMissingPages(learnt, site) : [];
  // Which links are a list's items depends on the roles that were just corrected.
  await reclassify([
    ...graph.where(
      (id) =>
        graph.kind(id) === 'page' && (roles.of(id) !== 'content' || suspects.includes(classifier.titles.texts.at(id))),
    ),
  ]);
  chooseOriginals(classifier, (id) => {
    const { successes, fetched } = learnt.templateOf(id).account;
    return successes >= PRODUCTIVE.pages && successes >= fetched * PRODUCTIVE.share;
  });
}

/** The URL that was linked, of those that redirect to a page. */
function linkedAs(graph: LinkGraph, page: UrlId): UrlId {
  let id = page;
  while (graph.kind(graph.referrer(id)) === 'redirect') id = graph.referrer(id);
  return id;
}

/**
 * Where several URLs of one script end at the same page, an invented one shows whether that is its not-found page.
 * Returns the titles of those that are.
 */
async function findMissingPages(
  { classifier, templates, experiments, noise }: Learnt,
  { graph, source }: Site,
): Promise<number[]> {
  const { roles } = classifier;
  const titles = classifier.titles.texts;
  const landingOf = (id: UrlId): UrlId => graph.landing(id).id;
  const pages = graph.where((id) => graph.kind(id) === 'page' && roles.of(id) !== 'missing');
  const doubtful = new Set(
    [...pages].filter((id) => roles.of(id) !== 'content' && roles.vouchers(id) > 0).map((id) => titles.at(id)),
  );
  const redirects = graph.where((id) => isTemporary(graph.status(id)) && graph.kind(landingOf(id)) === 'page');
  const sources = [
    ...[...pages].filter((id) => doubtful.has(titles.at(id)) && linkedAs(graph, id) === id),
    ...redirects,
  ];
  const scriptOf = (id: UrlId): string =>
    graph.key(id).includes('?') ? pathOf(graph.key(id)) : folderOf(graph.key(id));
  const sectionOf = (id: UrlId): string =>
    graph.key(id).includes('?') ? scriptOf(id) : graph.key(id).split('/', 3).slice(0, -1).join('/');
  const groups = [...groupBy(sources, (id) => `${titles.at(landingOf(id))} ${sectionOf(id)}`).values()].filter(
    (ids) =>
      ids.length > 1 &&
      ids.every((id) => roles.originals.get(id) === undefined || ids.includes(roles.originals.get(id) as UrlId)),
  );
  const probed = new Set<string>();
  const found: number[] = [];
  for (const ids of groups.sort((a, b) => b.length - a.length)) {
    const id = ids.at(-1) as UrlId;
    const key = graph.key(id);
    const template = templates.of(key);
    if (
      probed.size >= MAX_PROBES ||
      probed.has(template) ||
      ids.some((one) => complexityOf(graph.key(one)) + 1 < complexityOf(key))
    )
      continue;
    // If the script has no other pages, it only ignores what these URLs differ in.
    const title = titles.at(landingOf(id));
    const hasOthers =
      landingOf(id) !== id ||
      pages.some(
        (page) =>
          roles.of(page) === 'content' &&
          titles.at(page) !== title &&
          templates.of(graph.key(page)) === template &&
          sectionOf(page) === sectionOf(id),
      );
    if (!hasOthers || templates.invent(key, 0) === key) continue;
    probed.add(template);
    const missing = await probeMissingPage((variant) => templates.invent(key, variant), experiments, noise);
    const record = missing && ((await source.get(landingOf(id))) as FetchRecord);
    if (!missing || !record || !isLike(missing, record, noise)) continue;
    classifier.missingPages.push(missing);
    found.push(title);
  }
  return found;
}

function chooseOriginals({ graph, roles, home }: Classifier, isProductive: (id: UrlId) => boolean): void {
  const pages = [...graph.where((id) => graph.kind(id) === 'page' && id !== home)];
  // A server that builds every page as it builds a missing one has no other pages to give.
  const linked = pages.filter((id) => !graph.isOrphan(id) && roles.originals.get(id) !== home);
  if (linked.every((id) => roles.of(id) === 'missing')) for (const id of linked) roles.set(id, 'thin', id);
  for (const id of pages) {
    const original = roles.originals.get(id);
    if (original === undefined || original === home) continue;
    const [key, other] = [graph.key(id), graph.key(original)];
    if (roles.of(id) === 'form') roles.set(original, 'form');
    // A link to a topic's last post may be met first, but more pages link to the topic itself.
    const isBetter =
      roles.vouchers(id) > roles.vouchers(original) + 1 &&
      complexityOf(key) <= complexityOf(other) &&
      key.length <= other.length;
    // And a name such as /latest moves on, while the page's URL among its like stays.
    const isLasting =
      isPlain(other) &&
      !isPlain(key) &&
      !key.includes('?') &&
      isProductive(id) &&
      stemOf(key) !== stemOf(other) &&
      !namesSamePage(key, other);
    if (roles.of(id) === 'copy' && roles.of(original) === 'content' && (isBetter || isLasting)) {
      roles.set(id, 'content');
      roles.set(original, 'copy', id);
    }
  }
}
