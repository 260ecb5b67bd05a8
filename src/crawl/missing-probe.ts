import { randomBytes } from 'node:crypto';
import { MAX_REDIRECTS, type Request } from '../fetch/reply.js';
import { learnMissingPage, type MissingPage, type Sample } from '../page/missing.js';
import type { Policy } from '../rules/policy.js';
import type { Address, Addresses } from '../url/address.js';
import { follow, requestFor } from './download.js';
import { redirectOf } from './landing.js';
import type { Requester } from './requester.js';
import { markupOf } from './source.js';

/** What the site sends with status 200 for a path that cannot exist, if it does that. */
export async function probeMissingPage(
  requester: Requester,
  addresses: Addresses,
  policy: Policy,
): Promise<{ page: MissingPage; landing?: Address } | undefined> {
  const { origin, folder } = addresses.names;
  const sample = async (length: number): Promise<(Sample & { landing?: Address }) | undefined> => {
    // One word, so that an echo of it is easy to tell from the page's own words.
    const address = `${folder}sitewalk${randomBytes(length).toString('hex')}`;
    const plan = (url: URL): Request | undefined => {
      const target = addresses.of(url);
      const refusal =
        policy.blocked(url.pathname + url.search) ?? (target === address ? undefined : policy.refusal(target));
      return url.origin === origin && !refusal ? requestFor(url, 'pages') : undefined;
    };
    let last = await follow(requester, new URL(origin + address), plan);
    // An app's router, or a refresh, may lead on to a not-found page.
    for (let hops = 0; last?.reply.status === 200 && hops < MAX_REDIRECTS; hops++) {
      const next = redirectOf({ ...last, markup: markupOf(last.reply) });
      if (!next) break;
      last = await follow(requester, next, plan);
    }
    const markup = last && markupOf(last.reply);
    const landing = last && addresses.of(last.url);
    return markup && { address, markup, landing: landing === address ? undefined : landing };
  };
  const first = await sample(6);
  const second = first && (await sample(9));
  return first && { page: learnMissingPage(first, second ?? first), landing: first.landing };
}
