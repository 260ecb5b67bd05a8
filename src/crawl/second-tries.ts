import { groupBy } from '../group.js';
import { Cookies } from '../http/cookies.js';
import { isDenial, isTemporary } from '../http/message.js';
import { FLAG } from '../parse/facts.js';
import { NONE, type UrlId } from '../store/fetch-record.js';
import type { LinkGraph } from '../store/link-graph.js';
import type { Run } from '../store/run.js';
import type { UrlKey } from '../url/key.js';
import { pathOf } from '../url/parameters.js';
import type { Fetcher } from './fetcher.js';
import { markupOf } from './parser-input.js';
import { redirectOf } from './seed.js';

/** These bound the search for a gate: how many URLs that turned us away are tried, with the cookies of how many others. */
const MAX_GATES = 3;
const MAX_SETTERS = { redirects: 4, pages: 2 };

/** The URLs that were missing, and that some link spells in another way. The fetcher will use that spelling. */
export function respell(graph: LinkGraph, fetcher: Fetcher): UrlId[] {
  return [...graph.notes.values()].flatMap(({ spellings = [] }) =>
    spellings.flatMap(([key, spelling]) => {
      const id = graph.urlTable.find(key) ?? NONE;
      if (graph.kind(id) !== 'error' || fetcher.spellings.has(key)) return [];
      fetcher.spellings.set(key, spelling);
      return [id];
    }),
  );
}

function turnsAway(graph: LinkGraph, id: UrlId): boolean {
  const status = graph.status(id);
  return graph.kind(id) === 'redirect' ? isTemporary(status) || status === 200 : isDenial(status);
}

const firstOfEach = (ids: UrlId[], nameOf: (id: UrlId) => string): UrlId[] =>
  [...groupBy(ids, nameOf).values()].sort((a, b) => b.length - a.length).map(([id]) => id as UrlId);

async function opens(graph: LinkGraph, fetcher: Fetcher, id: UrlId, cookies: Cookies): Promise<boolean> {
  const response = (await fetcher.fetch(graph.key(id), { cookies }))?.response;
  const markup = response && markupOf(response);
  return response?.status === 200 && !redirectOf({ url: new URL('http://site.invalid'), response, markup });
}

async function cookiesFrom(key: UrlKey, fetcher: Fetcher): Promise<Cookies> {
  const cookies = new Cookies(fetcher.gateCookies);
  await fetcher.fetch(key, { cookies });
  return cookies;
}

/** Without its cookies, a resumed run would take the gate for interference. */
export async function reopenGates({ gateways = [] }: Run, fetcher: Fetcher): Promise<void> {
  for (const key of gateways) fetcher.gateCookies = await cookiesFrom(key, fetcher);
}

/**
 * Looks for a cookie that lets a visitor into URLs that turn a new one away. If there is one, the fetcher will send
 * it, and those URLs are returned.
 */
export async function openGate(graph: LinkGraph, fetcher: Fetcher, run: Run): Promise<UrlId[]> {
  const closed = [...graph.where((id) => turnsAway(graph, id))];
  const setters = closed.length > 0 ? [...graph.where((id) => graph.hasFlag(id, FLAG.setsCookie))] : [];
  const pathAt = (id: UrlId): string => (id === NONE ? '' : pathOf(graph.key(id)));
  const ofKind = (kind: string): UrlId[] =>
    firstOfEach(
      setters.filter((id) => graph.kind(id) === kind),
      pathAt,
    );
  // A gate's own pages come first: those that a closed URL leads to.
  const targets = new Set(closed.map((id) => graph.target(id)));
  const gatewaysFirst = (ids: UrlId[]): UrlId[] => ids.sort((a, b) => Number(targets.has(b)) - Number(targets.has(a)));
  const samples = firstOfEach(closed, (id) => pathAt(graph.target(id))).slice(0, MAX_GATES);
  for (const setter of [
    ...gatewaysFirst(ofKind('redirect')).slice(0, MAX_SETTERS.redirects),
    ...gatewaysFirst(ofKind('page')).slice(0, MAX_SETTERS.pages),
  ]) {
    const cookies = await cookiesFrom(graph.key(setter), fetcher);
    for (const id of samples) {
      if (!(await opens(graph, fetcher, id, new Cookies(cookies)))) continue;
      fetcher.gateCookies = cookies;
      run.gateways = [...(run.gateways ?? []), graph.key(setter)];
      return closed;
    }
  }
  return [];
}
