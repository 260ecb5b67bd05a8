import { isRefusal } from '../fetch/reply.js';
import type { Judgement } from '../judge/judgement.js';
import type { Summary } from '../judge/record.js';
import { readPublished } from '../sitemap/published.js';
import type { Id } from '../store/answer.js';
import { isOnSite } from '../url/address.js';
import { counted, grouped } from '../words.js';

/** Losing more than this share of the old sitemap to failures means that the server had a bad day. */
const MAX_FAILED_SHARE = 0.05;

export interface Objection {
  message: string;
  /** Whether asking again for what failed could mend it. If not, the whole site has to be crawled again. */
  resumable: boolean;
}

/** How this site's sitemap that is there would fare. */
async function compare(
  { facts, reach, rulings }: Judgement,
  output: string,
): Promise<{ before: number; failed: number }> {
  const { addresses, store, policy } = facts;
  const fails = (id: Id): boolean => {
    const end = reach.landing(id).id;
    return (
      rulings.verdict(end) === 'unanswered' ||
      (rulings.verdict(end) === 'broken' && isRefusal(facts.status[end] as number))
    );
  };
  let before = 0;
  let failed = 0;
  let unseen = 0;
  for await (const urls of readPublished(output)) {
    for (const url of urls) {
      const address = addresses.ofText(url);
      if (!isOnSite(address)) continue;
      before++;
      const id = store.book.find(address);
      if (id !== undefined && rulings.verdict(id) && rulings.verdict(id) !== 'orphan') failed += Number(fails(id));
      else if (!policy.refusal(address)) unseen++;
    }
  }
  // What nothing led to may lie behind a page that failed.
  const mayBeHidden = failed > 0 || reach.order.some((id) => rulings.verdict(id) === 'unanswered');
  return { before, failed: failed + (mayBeHidden ? unseen : 0) };
}

/** Why the result must not replace what is at `output`, if it must not. */
export async function findObjection(
  judgement: Judgement,
  summary: Summary,
  { output, force }: { output: string; force: boolean },
): Promise<Objection | undefined> {
  const listed = judgement.listed.length;
  const { stopped } = judgement.facts.run;
  if (listed === 0) {
    const [why] = summary.diagnoses;
    const reason = why ? ` ${why.cause} ${why.remedy}` : ' Pass --report report.html to see why.';
    return { message: `Nothing can be listed, so no sitemap was written.${reason}`, resumable: stopped !== undefined };
  }
  if (force) return undefined;
  const orForce = `or pass --force to write the ${counted(listed, 'URL')} found`;
  if (stopped) {
    const remedy = stopped.startsWith('the server')
      ? 'run again once it is back'
      : 'narrow it with --exclude, set --max-pages';
    return { message: `No sitemap was written, because ${stopped}; ${remedy}, ${orForce}.`, resumable: true };
  }
  const { before, failed } = await compare(judgement, output);
  const kept = `${output} was left as it is, because`;
  if (failed > before * MAX_FAILED_SHARE) {
    const loss = `${grouped(failed)} of its ${counted(before, 'URL')} would be lost to pages that gave no answer or refused us`;
    return { message: `${kept} ${loss}; run again later, ${orForce}.`, resumable: true };
  }
  if (listed > before / 2) return undefined;
  return {
    message: `${kept} it would shrink from ${counted(before, 'URL')} to ${grouped(listed)}; find out why with --report, ${orForce}.`,
    resumable: false,
  };
}
