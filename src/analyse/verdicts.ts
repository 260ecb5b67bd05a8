import { actionEvidence } from '../actions/evidence.js';
import { STAGE } from '../crawl/walk.js';
import { MAX_REDIRECTS } from '../http/message.js';
import { FLAG } from '../parse/facts.js';
import { MAX_LINKS } from '../parse/html/markup.js';
import { isReadable, NONE, type UrlId } from '../store/fetch-record.js';
import { grouped } from '../words.js';
import { Canonicals } from './canonical.js';
import type { Crawled } from './crawled.js';
import { FolderVerdicts } from './folder.js';
import { excuseWrongGuesses, isScriptOnly, unfollowedOf } from './guessed.js';
import { describeCut, learntVerdict } from './learnt.js';
import { mergeSpellings } from './letter-case.js';
import { findNofollowOnly } from './nofollow-only.js';
import { isDead, type Verdict } from './record.js';
import { type Decision, VerdictTable } from './verdict-table.js';

const TOO_MANY_REDIRECTS: Decision = ['broken', `it is part of a chain of more than ${MAX_REDIRECTS} redirects`];
const SOFT_404: Decision = [
  'soft-404',
  'it answers 200, but with the page that the site sends for a URL that cannot exist',
];
const VERDICT_OF_KIND: Record<string, Verdict> = {
  other: 'not-a-page',
  error: 'broken',
  unanswered: 'unanswered',
  'too-large': 'too-large',
};
const FLAG_WARNINGS: [flag: number, warning: string][] = [
  [FLAG.badCanonical, 'its canonical is ignored: it is not one http or https URL'],
  [FLAG.tooManyLinks, `only its first ${grouped(MAX_LINKS)} links were read`],
  [FLAG.contentNotFound, '--content matches nothing on it, so all its text counts'],
];

/** Gives every URL that was seen its one verdict. */
export function decideVerdicts(crawled: Crawled): VerdictTable {
  const { graph, walk } = crawled;
  const table = new VerdictTable(graph.urlTable.size);
  // Dead URLs come first, because a canonical that names one is ignored.
  for (const id of graph.seen) {
    const [verdict, detail, original] = graph.notes.get(id)?.settled ?? [];
    if (verdict && detail) table.set(id, [verdict as Verdict, detail, original ?? undefined]);
    else if (!isReadable(graph.kind(id)))
      table.set(id, graph.kind(id) ? ofUnread(crawled, id) : ofUnfetched(crawled, id));
    else if (walk.learner.classifier.roles.of(id) === 'missing') table.set(id, SOFT_404);
  }
  excuseWrongGuesses(crawled, table);
  const folder = crawled.run.folder && new FolderVerdicts(crawled, crawled.run.folder);
  const pages = { canonicals: new Canonicals(crawled, table), nofollowOnly: findNofollowOnly(crawled), table, folder };
  for (const id of graph.seen) if (!table.verdict(id)) table.set(id, ofPage(crawled, pages, id));
  mergeSpellings(crawled, table);
  for (const id of graph.seen) finish(crawled, table, id);
  return table;
}

function ofUnfetched(crawled: Crawled, id: UrlId): Decision {
  const { walk, run, policy } = crawled;
  const { maxDepth, maxPages } = policy.settings;
  const refusal = walk.refusal(id);
  const stage = walk.stage(id);
  if (refusal) return [refusal.verdict, refusal.detail];
  if (stage === STAGE.actionLink) {
    const sign = actionEvidence(crawled.graph.key(id), { hasCredentials: run.hasCredentials, isRepeated: true });
    return ['action', sign ?? 'its link asks for confirmation, has a data-method or reads as a command'];
  }
  if (stage === STAGE.nofollowPage) return ['nofollow', 'only pages that say nofollow link to it'];
  if (stage === STAGE.tooDeep) return ['limit', `it lies beyond --max-depth ${maxDepth}`];
  if (stage === STAGE.tooManyHops) return TOO_MANY_REDIRECTS;
  const cut = walk.learner.cutOf(id);
  if (cut) return ['trap', `it was not requested: ${describeCut(cut)}`];
  if (run.stopped)
    return [run.stopped.by === 'server' ? 'unchecked' : 'limit', `it was not requested: ${run.stopped.reason}`];
  return [
    'limit',
    maxPages ? `the crawl stopped at --max-pages ${maxPages}` : 'the stored crawl did not request it; crawl again',
  ];
}

function ofUnread(crawled: Crawled, id: UrlId): Decision {
  const { graph } = crawled;
  const verdict = VERDICT_OF_KIND[graph.kind(id) as string];
  if (verdict) return [verdict, graph.notes.get(id)?.detail ?? ''];
  const { fault } = graph.landing(id);
  if (fault) return fault === 'loop' ? ['broken', 'it redirects in a loop'] : TOO_MANY_REDIRECTS;
  const inPage = graph.hasFlag(id, FLAG.scriptRedirect) ? 'a script' : 'a refresh';
  const how = graph.status(id) === 200 ? inPage : graph.status(id);
  return ['redirect', `it redirects (${how}) to ${crawled.url(graph.target(id))}`];
}

interface PageEvidence {
  canonicals: Canonicals;
  nofollowOnly: Set<UrlId>;
  table: VerdictTable;
  folder?: FolderVerdicts;
}

/** The order of the tests is their order of precedence. */
function ofPage(crawled: Crawled, { canonicals, nofollowOnly, table, folder }: PageEvidence, id: UrlId): Decision {
  const { graph, policy } = crawled;
  const says = graph.hasFlag(id, FLAG.expiry)
    ? 'says noindex, or has an unavailable_after that has passed'
    : 'says noindex';
  if (graph.hasFlag(id, policy.noindex & FLAG.metaNoindex)) return ['noindex', `its robots meta element ${says}`];
  if (graph.hasFlag(id, policy.noindex)) return ['noindex', `its X-Robots-Tag header ${says}`];
  const canonical = canonicals.weigh(id);
  if (canonical && 'original' in canonical)
    return ['canonicalised', `it names ${crawled.url(graph.target(id))} as canonical`, canonical.original];
  if (canonical) table.warn(id, canonical.ignored);
  if (nofollowOnly.has(id)) return ['nofollow', 'it has a query, and only nofollow links lead to it'];
  const byFile = folder?.of(id);
  if (byFile) return byFile;
  const learnt = learntVerdict(crawled, table, id);
  // A page must not give way to one that is itself left out for its links.
  if (learnt && !nofollowOnly.has(learnt[2] ?? NONE) && !folder?.standsFor(id, learnt[2])) return learnt;
  const pattern = policy.omitting(graph.key(id));
  if (pattern !== undefined) return ['excluded', `it matches --omit ${pattern}`];
  if (!graph.isOrphan(id))
    return graph.kind(id) === 'page' ? LISTED_PAGE : ['listed', 'it is a document that answers 200'];
  if (folder) {
    table.warn(id, 'no click path from the start page leads to it');
    return ['listed', 'it is in the folder'];
  }
  const how = graph.referrer(id) === NONE ? 'it is known and alive' : 'it is alive and an orphan links to it';
  const doubt = unfollowedOf(crawled).length > 0 ? '; it is possibly reachable by a control that was not followed' : '';
  return [
    policy.settings.listOrphans ? 'listed' : 'orphan',
    `${how}, but no click path from the start page leads to it${doubt}`,
  ];
}

const LISTED_PAGE: Decision = ['listed', 'it is a page that answers 200'];

function finish(crawled: Crawled, table: VerdictTable, id: UrlId): void {
  const { graph, policy } = crawled;
  if (table.verdict(id) === 'redirect') {
    const end = graph.landing(id).id;
    if (isDead(table.verdict(end))) table.warn(id, `it ends at ${crawled.url(end)}, which is dead`);
  }
  if (!isReadable(graph.kind(id))) return;
  for (const [flag, warning] of FLAG_WARNINGS) if (graph.hasFlag(id, flag)) table.warn(id, warning);
  if (graph.hasFlag(id, policy.nofollow)) table.warn(id, 'it says nofollow, so its links were not followed');
  if (table.verdict(id) === 'listed' && isScriptOnly(crawled, id))
    table.warn(id, 'only scripts, forms or embedded objects lead to it, so search engines may not find it');
  // A page is as near as the nearest of its duplicates.
  const original = table.originals.get(id);
  if (original !== undefined && !graph.isOrphan(original) && graph.depth(id) < graph.depth(original))
    graph.place(original, id, graph.depth(id));
}
