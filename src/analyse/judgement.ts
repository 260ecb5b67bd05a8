import { Robots } from '../robots/matcher.js';
import { Policy } from '../rules/policy.js';
import type { Cut } from '../rules/traps.js';
import type { UrlId } from '../store/fetch-record.js';
import type { Run } from '../store/run.js';
import type { Store } from '../store/store.js';
import { Facts } from './facts.js';
import { type Alternates, judgeAlternates } from './hreflang.js';
import { Reach } from './reach.js';
import type { VerdictTable } from './rulings.js';
import { Timeline } from './timeline.js';
import { Verdicts } from './verdicts.js';

/** All that follows from one run's stored facts. */
export interface Analysis {
  facts: Facts;
  reach: Reach;
  verdictTable: VerdictTable;
  timeline: Timeline;
  trapped: Map<UrlId, Cut>;
  /** In the sitemap's order. */
  listed: Int32Array;
  /** Empty unless asked for. */
  alternates: Alternates;
  hasKnown: boolean;
}

export function policyOf({ scope, robots, userAgent, names, entrance }: Run): Policy {
  return new Policy(scope, new Robots(robots, userAgent), names, entrance);
}

/** Makes no request and changes nothing. */
export function judge(store: Store, run: Run, { hreflang }: { hreflang: boolean }): Analysis {
  const facts = new Facts(store, run, policyOf(run));
  const known = store.known();
  const reach = new Reach(facts, known);
  const { verdictTable, trapped } = new Verdicts(facts, reach);
  const timeline = new Timeline(facts, reach, verdictTable);
  const listed = reach.where((id) => verdictTable.verdict(id) === 'listed');
  listed.sort(facts.bySpelling);
  const alternates = hreflang ? judgeAlternates(facts, listed, verdictTable) : new Map();
  return { facts, reach, verdictTable, timeline, trapped, listed, alternates, hasKnown: known.length > 0 };
}
