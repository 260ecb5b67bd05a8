import type { Analysis } from '../analyse/analyse.js';
import { describeDiagnosis } from '../analyse/diagnose.js';
import type { Summary } from '../analyse/record.js';
import { findWall } from '../analyse/wall.js';
import { isDenial } from '../http/message.js';
import { readPublished } from '../sitemap/write/published.js';
import type { UrlId } from '../store/fetch-record.js';
import { isOnSite, type UrlKey } from '../url/key.js';
import { counted, grouped } from '../words.js';

/** Losing more than this share of the old sitemap to failures means that the server had a bad day. */
const MAX_FAILED_SHARE = 0.05;
const SAMPLE_SIZE = 20;

/** Asks the site how many of these addresses are gone for good. */
export type CountGone = (siteUrls: UrlKey[]) => Promise<number>;

/** One message in two parts, since a report gives only the reason. */
export interface Objection {
  reason: string;
  advice: string;
}

export interface GuardSettings {
  output: string;
  /** Absent when no request may be made. */
  countGone?: CountGone;
}

/** A page that a guess leads to is a wrong guess on the day that it fails, so the record counts beside the verdict. */
function fails({ graph, verdictTable }: Analysis, id: UrlId): boolean {
  const end = graph.landing(id).id;
  return (
    verdictTable.verdict(end) === 'unanswered' ||
    graph.kind(end) === 'unanswered' ||
    (graph.kind(end) === 'error' && isDenial(graph.status(end)))
  );
}

interface Fates {
  before: number;
  failed: number;
  unseen: UrlKey[];
  /** For each verdict that takes URLs out, how many, and one of them with its evidence. */
  losses: Map<string, { urls: number; example: string }>;
}

/** How this site's sitemap that is there would fare. */
async function compare(analysis: Analysis, output: string): Promise<Fates> {
  const { crawled, verdictTable } = analysis;
  const { siteUrls, store, policy } = crawled;
  const fates: Fates = { before: 0, failed: 0, unseen: [], losses: new Map() };
  for await (const urls of readPublished(output)) {
    for (const key of urls.map((url) => siteUrls.ofText(url)).filter(isOnSite)) {
      const id = store.urlTable.find(key) as UrlId;
      const verdict = id === undefined ? undefined : verdictTable.verdict(id);
      fates.before++;
      if (verdict && verdict !== 'orphan') fates.failed += Number(fails(analysis, id));
      else if (!policy.refusal(key, { isLinked: true })) fates.unseen.push(key);
      if (verdict === 'listed') continue;
      const cause = verdict ?? 'no longer linked';
      const loss = fates.losses.get(cause) ?? {
        urls: 0,
        example: siteUrls.url(key) + (verdict ? `: ${verdictTable.detail(id)}` : ''),
      };
      loss.urls++;
      fates.losses.set(cause, loss);
    }
  }
  return fates;
}

function describeLargest({ losses }: Fates): string {
  const [largest] = [...losses].sort(([, a], [, b]) => b.urls - a.urls);
  if (!largest) return '';
  const [cause, { urls, example }] = largest;
  return `\nThe largest loss is ${counted(urls, 'URL')} (${cause}), such as ${example}`;
}

/** How many of the URLs that nothing led to may lie behind a page that fails. A sample shows if they were just deleted. */
async function countHidden(
  analysis: Analysis,
  { unseen, failed }: Fates,
  countGone: CountGone | undefined,
): Promise<number> {
  const { crawled, graph, timeline } = analysis;
  const { library, unlinked } = crawled.walk.guesses;
  // A guess that fails hides nothing, unless pages of the old sitemap fail too.
  const isNews = (id: UrlId): boolean => (failed > 0 || !unlinked.has(id)) && !timeline.wasDead(graph.landing(id).id);
  if (!library.hasFailure && ![...graph.seen].some((id) => fails(analysis, id) && isNews(id))) return 0;
  const step = Math.ceil(unseen.length / SAMPLE_SIZE);
  const sample = unseen.filter((_, index) => index % step === 0);
  return Math.round(unseen.length * (1 - ((await countGone?.(sample)) ?? 0) / sample.length));
}

const REMEDIES = {
  server: 'run again once it is back',
  limit: 'narrow it with --exclude, set --max-pages',
  interruption: 'run it again without --offline',
};

const orForce = (listed: number): string => `or pass --force to write the ${counted(listed, 'URL')} found`;

/** What the result amounts to when it holds none of the site's pages. A user who omits the pages wants just that. */
function describeRemnant(analysis: Analysis): string | undefined {
  const { graph, listed, verdictTable } = analysis;
  if (findWall(analysis) !== undefined) return 'The crawl did not get past a consent, age or login page';
  if (listed.some((id) => graph.kind(id) === 'page')) return undefined;
  const pages = graph.where((id) => graph.kind(id) === 'page');
  const isWanted = pages.length === 0 || pages.some((id) => verdictTable.verdict(id) === 'excluded');
  return isWanted ? undefined : 'Every page was left out and only documents remain';
}

/** Why the result must not be written at all, if it must not. */
export function objectionToWriting(
  analysis: Analysis,
  summary: Summary,
  { force, minUrls = 0 }: { force: boolean; minUrls?: number },
): Objection | undefined {
  const listed = analysis.listed.length;
  const { stopped } = analysis.crawled.run;
  const [why] = summary.diagnoses;
  const cause = why ? describeDiagnosis(why).join('\n') : 'Pass --report report.html to see why.';
  if (listed === 0) return { reason: 'Nothing can be listed, so no sitemap was written', advice: `.\n${cause}` };
  if (listed < minUrls)
    return {
      reason: `No sitemap was written, because ${counted(listed, 'URL')} is fewer than --min-urls ${minUrls}`,
      advice: `.\n${cause}`,
    };
  if (force) return undefined;
  if (stopped)
    return {
      reason: `No sitemap was written, because ${stopped.reason}`,
      advice: `; ${REMEDIES[stopped.by]}, ${orForce(listed)}.`,
    };
  const remnant = describeRemnant(analysis);
  if (!remnant) return undefined;
  return { reason: `${remnant}, so no sitemap was written`, advice: `; mend that, ${orForce(listed)}.\n${cause}` };
}

/** Why the result must not replace what is at `output`, if it must not. */
export async function objectionToReplacing(
  analysis: Analysis,
  { output, countGone }: GuardSettings,
): Promise<Objection | undefined> {
  const listed = analysis.listed.length;
  const fates = await compare(analysis, output);
  const { before, failed, unseen } = fates;
  const bearable = before * MAX_FAILED_SHARE;
  const lost =
    failed + (unseen.length && failed + unseen.length > bearable ? await countHidden(analysis, fates, countGone) : 0);
  const kept = `${output} was left as it is, because`;
  if (lost > bearable) {
    return {
      reason: `${kept} ${grouped(lost)} of its ${counted(before, 'URL')} would be lost to pages that gave no answer or refused us`,
      advice: `; run again later, ${orForce(listed)}.`,
    };
  }
  if (listed > before / 2) return undefined;
  return {
    reason: `${kept} it would shrink from ${counted(before, 'URL')} to ${grouped(listed)}`,
    advice: `; find out why with --report, ${orForce(listed)}.${describeLargest(fates)}`,
  };
}
