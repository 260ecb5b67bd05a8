import { randomBytes } from 'node:crypto';
import { MAX_REDIRECTS, type Request } from '../fetch/reply.js';
import type { Markup } from '../page/markup.js';
import { learnMissingPage, type MissingPage, type Sample } from '../page/missing.js';
import type { Policy } from '../rules/policy.js';
import { type Address, type Addresses, isOnSite } from '../url/address.js';
import { looksLikeToken, nameAndValue, parametersOf } from '../url/parameters.js';
import { follow, requestFor } from './download.js';
import { type Hop, redirectOf } from './landing.js';
import type { Requester } from './requester.js';
import { markupOf } from './source.js';

/** Requests that are made before the crawl, to learn the site's habits. */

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
      const refusal = target === address ? policy.blocked(target) : policy.refusal(target);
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

const MIN_TOKEN_LINKS = 2;

/** For each parameter whose value looks like a token, the values that it has on each otherwise equal link. */
function tokensIn(markup: Markup, base: URL, addresses: Addresses): Map<string, Map<string, string>> {
  const tokens = new Map<string, Map<string, string>>();
  for (const href of markup.links.keys()) {
    const url = href.includes('=') ? URL.parse(href, base.href) : null;
    const address = url && addresses.of(url);
    if (!address || !isOnSite(address)) continue;
    for (const [name, value] of parametersOf(address).map(nameAndValue)) {
      if (looksLikeToken(value))
        tokens.set(name, (tokens.get(name) ?? new Map()).set(address.replace(value, ''), value));
    }
  }
  return tokens;
}

/**
 * Session ids and cache busters with names that no list has. A parameter is one when it stands on several
 * different links of the start page, and a second visitor gets the same links with other values.
 */
export async function probeVolatileParameters(
  requester: Requester,
  addresses: Addresses,
  policy: Policy,
  { url, markup }: Hop,
): Promise<string[]> {
  const suspects = [...(markup ? tokensIn(markup, url, addresses) : [])].filter(
    ([, links]) =>
      [...links].filter(([link, value]) => !policy.refusal(link.replace(/=(?=&|$)/, `=${value}`))).length >=
      MIN_TOKEN_LINKS,
  );
  if (suspects.length === 0) return [];
  const again = markupOf(await requester.get({ ...requestFor(url, 'pages'), newVisitor: true }));
  const second = again && tokensIn(again, url, addresses);
  const changes = (name: string, links: Map<string, string>): boolean =>
    [...links].every(([link, value]) => (second?.get(name)?.get(link) ?? value) !== value);
  return suspects
    .filter(([name, links]) => changes(name, links))
    .map(([name]) => name)
    .sort();
}
