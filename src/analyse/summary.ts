import type { Analysis } from './analyse.js';
import { cutShortOf } from './cut-short.js';
import { diagnose } from './diagnose.js';
import { isScriptOnly, unfollowedOf } from './guessed.js';
import { copiesOf, trapsOf } from './learnt.js';
import { orphanState, type Summary, VERDICTS, type Verdict } from './record.js';
import { isoTime } from './records.js';

/** The findings are left to the audit. */
export function summarise(analysis: Analysis): Summary {
  const { crawled, graph, verdictTable, timeline } = analysis;
  const { run } = crawled;
  const verdicts = Object.fromEntries(VERDICTS.map((verdict) => [verdict, 0])) as Record<Verdict, number>;
  const orphans = { live: 0, dead: 0 };
  let flagged = 0;
  for (const id of graph.seen) {
    const verdict = verdictTable.verdict(id) as Verdict;
    verdicts[verdict]++;
    if (verdictTable.warnings(id)) flagged++;
    const state = graph.isOrphan(id) ? orphanState(verdict) : undefined;
    if (state) orphans[state]++;
  }
  verdicts.unchecked += timeline.vanished.length;
  const changes = { added: 0, removed: 0, changed: 0, broken: 0 };
  for (const change of timeline.changes.values()) changes[change]++;
  const cutShort = cutShortOf(crawled, verdictTable);
  return {
    site: crawled.siteUrls.url(run.seeds[0]?.at(-1) ?? '/'),
    folder: run.folder?.path ?? null,
    outcome: 'none',
    refusal: null,
    findings: [],
    verified: run.audit?.verify ?? [],
    urls: graph.seen.length + timeline.vanished.length,
    verdicts,
    flagged,
    diagnoses: diagnose(analysis),
    traps: trapsOf(crawled, verdictTable),
    copies: copiesOf(crawled, verdictTable),
    tokens: crawled.walk.learner.tokens.names,
    unfollowed: unfollowedOf(crawled),
    scriptOnly: graph.where((id) => isScriptOnly(crawled, id) && verdictTable.verdict(id) === 'listed').length,
    cutShort,
    orphans: run.folder || crawled.store.known().length > 0 ? { ...orphans, conclusive: cutShort === null } : null,
    changes: run.hasBaseline ? changes : null,
    requests: run.requests,
    bytes: run.bytes,
    seconds: run.seconds,
    crawledAt: isoTime(run.crawledAt),
  };
}
