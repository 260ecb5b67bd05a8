import type { LinkGraph, UrlIds } from '../store/link-graph.js';
import type { Crawled } from './crawled.js';
import { type Alternates, findAlternates } from './hreflang.js';
import { Timeline } from './timeline.js';
import type { VerdictTable } from './verdict-table.js';
import { decideVerdicts } from './verdicts.js';

/** All that follows from one walk. */
export interface Analysis {
  crawled: Crawled;
  graph: LinkGraph;
  verdictTable: VerdictTable;
  timeline: Timeline;
  /** In the sitemap's order. */
  listed: UrlIds;
  /** Empty unless asked for. */
  alternates: Alternates;
}

/** Makes no request. */
export function analyse(crawled: Crawled, { hreflang }: { hreflang: boolean }): Analysis {
  const { graph } = crawled;
  const verdictTable = decideVerdicts(crawled);
  const timeline = new Timeline(crawled, verdictTable);
  const listed = graph.where((id) => verdictTable.verdict(id) === 'listed');
  listed.sort(crawled.bySpelling);
  const alternates = hreflang ? findAlternates(crawled, listed, verdictTable) : new Map();
  return { crawled, graph, verdictTable, timeline, listed, alternates };
}
