import { EVIDENCE, patternOf } from '../rules/traps.js';
import { diagnose } from './diagnose.js';
import type { Analysis } from './judgement.js';
import { type Summary, type TrapCut, VERDICTS, type Verdict } from './record.js';
import { isoTime } from './records.js';
import { isDead } from './rulings.js';

function trapsOf({ facts, trapped }: Analysis): TrapCut[] {
  const cuts = facts.policy.obeys('traps') ? facts.run.cuts : [];
  return cuts.map((cut) => {
    const ids = [...trapped].filter(([, its]) => its === cut).map(([id]) => id);
    const example = ids[0] === undefined ? facts.siteUrls.url(cut.example) : facts.url(ids[0]);
    return {
      pattern: patternOf(cut),
      evidence: EVIDENCE[cut.sign],
      endless: cut.sign !== 'dead-ends',
      example,
      urls: ids.length,
    };
  });
}

function cutShortOf({ facts, reach, verdictTable }: Analysis): string | null {
  if (facts.run.stopped) return `The crawl ended early: ${facts.run.stopped.reason}.`;
  const { maxDepth, maxPages } = facts.policy.settings;
  const left = reach.order.find(
    (id) => verdictTable.verdict(id) === 'limit' && !verdictTable.detail(id).includes('characters'),
  );
  if (left === undefined) return null;
  if (reach.refusals[left]) return `The crawl stopped at --max-depth ${maxDepth}.`;
  return maxPages
    ? `The crawl stopped at --max-pages ${maxPages}.`
    : 'The stored crawl was made with narrower options.';
}

export function summarise(analysis: Analysis): Summary {
  const { facts, reach, verdictTable, timeline, hasKnown } = analysis;
  const { run } = facts;
  const verdicts = Object.fromEntries(VERDICTS.map((verdict) => [verdict, 0])) as Record<Verdict, number>;
  const orphans = { live: 0, dead: 0 };
  let flagged = 0;
  for (const id of reach.order) {
    const verdict = verdictTable.verdict(id) as Verdict;
    verdicts[verdict]++;
    if (verdictTable.warnings(id)) flagged++;
    if (reach.orphan[id] && (verdict === 'orphan' || verdict === 'listed')) orphans.live++;
    if (reach.orphan[id] && isDead(verdict)) orphans.dead++;
  }
  verdicts.orphan += timeline.vanished.length;
  const changes = { added: 0, removed: 0, changed: 0, broken: 0 };
  for (const change of timeline.changes.values()) changes[change]++;
  const cutShort = cutShortOf(analysis);
  return {
    site: facts.siteUrls.url(run.entrance.at(-1) ?? '/'),
    urls: reach.order.length + timeline.vanished.length,
    verdicts,
    flagged,
    diagnoses: diagnose(analysis),
    traps: trapsOf(analysis),
    cutShort,
    orphans: hasKnown ? { ...orphans, conclusive: cutShort === null } : null,
    changes: run.hasBaseline ? changes : null,
    requests: run.requests,
    bytes: run.bytes,
    seconds: run.seconds,
    crawledAt: isoTime(run.crawledAt),
  };
}
