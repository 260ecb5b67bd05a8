import { randomBytes } from 'node:crypto';
import { follow, requestFor } from '../http/download.js';
import { type HttpRequest, MAX_REDIRECTS } from '../http/message.js';
import type { Scheduler } from '../http/scheduler.js';
import { learnMissingPage, type MissingPage, type Sample } from '../parse/missing.js';
import type { Policy } from '../rules/policy.js';
import type { SiteUrls, UrlKey } from '../url/key.js';
import { redirectOf } from './seed.js';
import { markupOf } from './source.js';

/** What the site sends with status 200 for a path that cannot exist, if it does that. */
export async function probeMissingPage(
  scheduler: Scheduler,
  siteUrls: SiteUrls,
  policy: Policy,
): Promise<{ page: MissingPage; landing?: UrlKey } | undefined> {
  const { origin, folder } = siteUrls.names;
  const sample = async (length: number): Promise<(Sample & { landing?: UrlKey }) | undefined> => {
    // One word, so that an echo of it is easy to tell from the page's own words.
    const key = `${folder}sitewalk${randomBytes(length).toString('hex')}`;
    const plan = (url: URL): HttpRequest | undefined => {
      const target = siteUrls.of(url);
      const refusal =
        policy.blocked(url.pathname + url.search) ?? (target === key ? undefined : policy.refusal(target));
      return url.origin === origin && !refusal ? requestFor(url, 'pages') : undefined;
    };
    let last = await follow(scheduler, new URL(origin + key), plan);
    // An app's router, or a refresh, may lead on to a not-found page.
    for (let hops = 0; last?.response.status === 200 && hops < MAX_REDIRECTS; hops++) {
      const next = redirectOf({ ...last, markup: markupOf(last.response) });
      if (!next) break;
      last = await follow(scheduler, next, plan);
    }
    const markup = last && markupOf(last.response);
    const landing = last && siteUrls.of(last.url);
    return markup && { key, markup, landing: landing === key ? undefined : landing };
  };
  const first = await sample(6);
  const second = first && (await sample(9));
  return first && { page: learnMissingPage(first, second ?? first), landing: first.landing };
}
