import type { UnfollowedKind } from '../crawl/guesses/coverage.js';
import { isReadable, NONE, type UrlId } from '../store/fetch-record.js';
import type { Crawled } from './crawled.js';
import { isDead, type ReachedBy, type Unfollowed } from './record.js';
import type { Decision, VerdictTable } from './verdict-table.js';

/** What came of the guesses, and what could not even be guessed at. */

const NAME_THEM = 'name the pages with --known FILE --list-orphans';

/** In the order in which to tell them. */
const KINDS: Record<UnfollowedKind, [singular: string, plural: string, remedy: string]> = {
  shell: ['page that scripts build', 'pages that scripts build', 'Pass --render to load pages in a browser.'],
  postback: ['postback link', 'postback links', `They send a form by script. Add plain links, or ${NAME_THEM}.`],
  computed: ['computed address', 'computed addresses', `A script works them out. Add plain links, or ${NAME_THEM}.`],
  flash: ['Flash movie', 'Flash movies', `Links in a movie are not read. Add plain links, or ${NAME_THEM}.`],
  form: ['form', 'forms', `A form that takes input or posts is never sent. If pages lie behind one, ${NAME_THEM}.`],
  'script-file': [
    'script file that was not read',
    'script files that were not read',
    `They are too large, too many or forbidden. If one holds a menu, pass --render, or ${NAME_THEM}.`,
  ],
  guess: [
    'address in a script or form that was not tried',
    'addresses in scripts or forms that were not tried',
    `Guessing was off, or their neighbours were no pages. If they are pages, ${NAME_THEM}.`,
  ],
};

export const UNFOLLOWED_KINDS = Object.keys(KINDS);

export function unfollowedOf(crawled: Crawled): Unfollowed[] {
  return Object.entries(KINDS).flatMap(([name, [singular, plural, remedy]]): Unfollowed[] => {
    const kind = name as UnfollowedKind;
    const tally = crawled.walk.guesses.coverage.tallies.get(kind);
    if (!tally || (kind === 'shell' && crawled.run.reading.render)) return [];
    const count = tally.controls.size;
    return [{ kind, count, what: count === 1 ? singular : plural, example: crawled.url(tally.example), remedy }];
  });
}

/** Nobody is known to link to a wrong guess, so it is no fault of the site's. Call it once the dead URLs are known. */
export function excuseWrongGuesses({ graph, walk: { guesses } }: Crawled, table: VerdictTable): void {
  const wrong = [...guesses.unlinked].flatMap((id): [UrlId, Decision][] => {
    const end = table.verdict(id) === 'redirect' ? graph.landing(id).id : id;
    if (!graph.kind(id) || (!isDead(table.verdict(end)) && !guesses.isNoPage(end))) return [];
    const why = end !== id ? 'it redirects to no page' : table.detail(id) || 'what it holds is not a page of its own';
    return [[id, ['wrong-guess', `it was only a guess, and ${why}`]]];
  });
  for (const [id, decision] of wrong) table.set(id, decision);
}

/** The last step of the shortest path to a URL. */
export function reachedBy({ graph, walk: { guesses } }: Crawled, id: UrlId): ReachedBy | null {
  const referrer = graph.referrer(id);
  if (referrer === NONE) return null;
  return guesses.via.get(id) ?? (graph.kind(referrer) === 'redirect' ? 'redirect' : 'link');
}

export const isScriptOnly = ({ graph, walk }: Crawled, id: UrlId): boolean =>
  walk.isBehindGuess(id) && isReadable(graph.kind(id));
