import { groupBy } from '../group.js';
import type { Account } from '../learn/budget.js';
import { sectionPattern } from '../learn/url-shape.js';
import { NONE, type UrlId } from '../store/fetch-record.js';
import { counted, grouped } from '../words.js';
import type { Crawled } from './crawled.js';
import type { CopyGroup, TrapCut, Verdict } from './record.js';
import type { Decision, VerdictTable } from './verdict-table.js';

/** What the walk learnt, as verdicts and in words. */

/** More templates than this in one script or folder are told as one. */
const MAX_TEMPLATES_APART = 2;

const REASONS = {
  combination: 'it combines filters, and has nothing of its own',
  empty: 'it has a date, and nothing of its own',
};

export function describeCut({ pattern, fetched, successes }: Account): string {
  const brought = successes
    ? `only ${grouped(successes)} brought a new page, and none lately`
    : 'none brought a new page';
  return `of ${counted(fetched, 'request')} for ${pattern}, ${brought}`;
}

/** The verdict that follows from a page's role, unless it is to be listed. */
export function learntVerdict(crawled: Crawled, table: VerdictTable, id: UrlId): Decision | undefined {
  const { learner } = crawled.walk;
  const { roles } = learner.classifier;
  const role = roles.of(id);
  const original = roles.originalOf(id);
  if (role === 'copy') return ['duplicate', `it has the same content as ${crawled.url(original)}`, original];
  if (role === 'view')
    return ['duplicate', `it shows ${crawled.url(original)} in another way, and has nothing of its own`, original];
  if (role === 'form') return ['not-a-page', 'it is only a login form, or a form that is repeated for other pages'];
  if (role === 'combination' || role === 'empty') return ['trap', REASONS[role]];
  if (role !== 'thin') return undefined;
  const cut = learner.cutOf(id);
  if (cut) return ['trap', `it has nothing of its own, and ${describeCut(cut)}`];
  if (original === id) table.warn(id, 'it resembles the page that the site sends for a URL that cannot exist');
  else if (original !== NONE) {
    table.warn(id, `it has the same content as ${crawled.url(original)}`);
    if (!table.warnings(original)) table.warn(original, `it has the same content as ${crawled.url(id)}`);
  }
  return undefined;
}

/** The URLs with a verdict by their templates, the largest group first. */
function byTemplate(
  { graph, walk }: Crawled,
  table: VerdictTable,
  verdict: Verdict,
): [pattern: string, ids: UrlId[]][] {
  const ids = graph.where((id) => table.verdict(id) === verdict);
  const templates = groupBy(ids, (id) => walk.learner.templates.patterns.of(graph.key(id)).replaceAll('#', '*'));
  return [...groupBy(templates, ([pattern]) => sectionPattern(pattern))]
    .flatMap(([section, groups]): [string, UrlId[]][] =>
      groups.length > MAX_TEMPLATES_APART ? [[section, groups.flatMap(([, some]) => some)]] : groups,
    )
    .sort(([, a], [, b]) => b.length - a.length);
}

export function trapsOf(crawled: Crawled, table: VerdictTable): TrapCut[] {
  const { learner } = crawled.walk;
  return byTemplate(crawled, table, 'trap').map(([pattern, ids]) => {
    const example = ids[0] as UrlId;
    const cut = learner.cutOf(ids.findLast((id) => learner.cutOf(id)) ?? example);
    const endless = ids.some((id) => learner.classifier.roles.vouchers(id) === 0);
    return {
      pattern,
      evidence: cut ? describeCut(cut) : table.detail(example),
      endless,
      example: crawled.url(example),
      urls: ids.length,
    };
  });
}

export function copiesOf(crawled: Crawled, table: VerdictTable): CopyGroup[] {
  return byTemplate(crawled, table, 'duplicate').map(([pattern, ids]) => {
    const example = ids[0] as UrlId;
    return {
      pattern,
      urls: ids.length,
      example: crawled.url(example),
      original: crawled.url(table.originals.get(example) ?? example),
    };
  });
}
