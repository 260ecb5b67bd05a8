import { isDenial } from '../fetch/reply.js';
import { describeDiagnosis } from '../judge/diagnose.js';
import type { Judgement } from '../judge/judgement.js';
import type { Summary } from '../judge/record.js';
import { readPublished } from '../sitemap/published.js';
import type { Id } from '../store/answer.js';
import { type Address, isOnSite } from '../url/address.js';
import { counted, grouped } from '../words.js';

/** Losing more than this share of the old sitemap to failures means that the server had a bad day. */
const MAX_FAILED_SHARE = 0.05;
const SAMPLE_SIZE = 20;

/** Asks the site how many of these addresses are gone for good. */
export type CountGone = (addresses: Address[]) => Promise<number>;

export interface GuardSettings {
  output: string;
  /** Absent when no request may be made. */
  countGone?: CountGone;
}

function fails({ facts, reach, rulings }: Judgement, id: Id): boolean {
  const end = reach.landing(id).id;
  return (
    rulings.verdict(end) === 'unanswered' ||
    (rulings.verdict(end) === 'broken' && isDenial(facts.status[end] as number))
  );
}

/** How this site's sitemap that is there would fare. */
async function compare(
  judgement: Judgement,
  output: string,
): Promise<{ before: number; failed: number; unseen: Address[] }> {
  const { addresses, store, policy } = judgement.facts;
  const fates = { before: 0, failed: 0, unseen: [] as Address[] };
  for await (const urls of readPublished(output)) {
    for (const address of urls.map((url) => addresses.ofText(url)).filter(isOnSite)) {
      const id = store.book.find(address);
      const verdict = id === undefined ? undefined : judgement.rulings.verdict(id);
      fates.before++;
      if (verdict && verdict !== 'orphan') fates.failed += Number(fails(judgement, id as Id));
      else if (!policy.refusal(address)) fates.unseen.push(address);
    }
  }
  return fates;
}

/** How many of the URLs that nothing led to may lie behind a page that fails. A sample shows if they were just deleted. */
async function countHidden(judgement: Judgement, unseen: Address[], countGone: CountGone | undefined): Promise<number> {
  const { reach, timeline } = judgement;
  if (!reach.order.some((id) => fails(judgement, id) && !timeline.wasDead(reach.landing(id).id))) return 0;
  const step = Math.ceil(unseen.length / SAMPLE_SIZE);
  const sample = unseen.filter((_, index) => index % step === 0);
  return Math.round(unseen.length * (1 - ((await countGone?.(sample)) ?? 0) / sample.length));
}

const orForce = (listed: number): string => `or pass --force to write the ${counted(listed, 'URL')} found`;

/** Why the result must not be written at all, if it must not. */
export function objectionToWriting(judgement: Judgement, summary: Summary, force: boolean): string | undefined {
  const listed = judgement.listed.length;
  const { stopped } = judgement.facts.run;
  if (listed === 0) {
    const [why] = summary.diagnoses;
    const reason = why ? describeDiagnosis(why).join('\n') : 'Pass --report report.html to see why.';
    return `Nothing can be listed, so no sitemap was written.\n${reason}`;
  }
  if (force || !stopped) return undefined;
  const remedy = stopped.by === 'server' ? 'run again once it is back' : 'narrow it with --exclude, set --max-pages';
  return `No sitemap was written, because ${stopped.reason}; ${remedy}, ${orForce(listed)}.`;
}

/** Why the result must not replace what is at `output`, if it must not. */
export async function objectionToReplacing(
  judgement: Judgement,
  { output, countGone }: GuardSettings,
): Promise<string | undefined> {
  const listed = judgement.listed.length;
  const { before, failed, unseen } = await compare(judgement, output);
  const bearable = before * MAX_FAILED_SHARE;
  const lost =
    failed + (unseen.length && failed + unseen.length > bearable ? await countHidden(judgement, unseen, countGone) : 0);
  const kept = `${output} was left as it is, because`;
  if (lost > bearable) {
    return `${kept} ${grouped(lost)} of its ${counted(before, 'URL')} would be lost to pages that gave no answer or refused us; run again later, ${orForce(listed)}.`;
  }
  if (listed > before / 2) return undefined;
  return `${kept} it would shrink from ${counted(before, 'URL')} to ${grouped(listed)}; find out why with --report, ${orForce(listed)}.`;
}
