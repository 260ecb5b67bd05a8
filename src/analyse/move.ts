import { isTemporary } from '../http/message.js';
import { stemOf } from '../learn/url-shape.js';
import type { UrlId } from '../store/fetch-record.js';
import { isOnSite } from '../url/key.js';
import type { Analysis } from './analyse.js';
import { MOVE_PROBLEMS, type Move, type MoveCode, type Redirect } from './move-record.js';
import type { Verdict } from './record.js';
import { isDead } from './record.js';

export type Fault = [code: MoveCode, message: string];

/** The way of one old URL so far. */
export interface Trail {
  url: string;
  redirects: Redirect[];
  /** Where the redirects have led. */
  end: string;
  /** Why the way ends before it has reached the new site. */
  fault?: Fault;
}

export interface Homes {
  /** The path that the old URLs share. */
  oldFolder: string;
  /** The path of the new site, and the key of the page that it leads to. */
  newFolder: string;
  newHome: string;
}

/** What an old URL may lead to, though a sitemap would not list it. */
const ACCEPTED: readonly (Verdict | undefined)[] = ['listed', 'duplicate', 'too-large'];
const CODES: Partial<Record<Verdict, MoveCode>> = { noindex: 'noindex', blocked: 'blocked', action: 'not-checked' };

const isHome = (key: string, folder: string): boolean =>
  !key.includes('?') && (stemOf(key) === '' || stemOf(key) === stemOf(folder));

/** Follows a trail on through the new site, which it has reached at `id`. */
export function finishTrail(trail: Trail, id: UrlId, analysis: Analysis, homes: Homes): Trail {
  const { crawled, graph, verdictTable } = analysis;
  const redirects = [...trail.redirects];
  const { id: last, fault } = graph.landing(id);
  for (let hop = id; hop !== last; hop = graph.target(hop))
    redirects.push({ url: crawled.url(hop), status: graph.status(hop) });
  const [end, key, verdict] = [crawled.url(last), graph.key(last), verdictTable.verdict(last)];
  const ending = (code: MoveCode, message: string): Trail => ({ ...trail, redirects, end, fault: [code, message] });
  const { pathname, search } = new URL(trail.url);

  if (fault) return ending('loop', 'its redirects never end');
  if (isDead(verdict)) return ending('dead', `it ends at ${end}: ${verdictTable.detail(last)}`);
  if (!isOnSite(key) || !`${key}/`.startsWith(homes.newFolder))
    return redirects.length
      ? ending('elsewhere', `it ends at ${end}, outside the new site`)
      : ending('not-moved', 'it does not redirect');
  const endsAtHome = redirects.length > 0 && (key === homes.newHome || isHome(key, homes.newFolder));
  if (endsAtHome && !isHome(pathname + search, homes.oldFolder))
    return ending('home', `it ends at the home page, ${end}`);
  // An old image or download is right to lead to a file.
  if (ACCEPTED.includes(verdict) || graph.kind(last) === 'other') return { ...trail, redirects, end };
  return ending(CODES[verdict as Verdict] ?? 'unlistable', `it ends at ${end}: ${verdictTable.detail(last)}`);
}

export function moveOf({ url, redirects, end, fault }: Trail): Move {
  const faults = fault ? [fault] : [];
  const temporary = redirects.find(({ status }) => isTemporary(status));
  const refresh = redirects.find(({ status }) => status === 200);
  if (temporary) faults.push(['temporary', `${temporary.url} redirects with status ${temporary.status}`]);
  if (refresh) faults.push(['refresh', `${refresh.url} redirects by a refresh`]);
  if (redirects.length > 1 && fault?.[0] !== 'loop')
    faults.push(['chain', `it takes ${redirects.length} redirects to reach ${end}`]);
  const problems = faults.map(([code, message]) => ({ code, severity: MOVE_PROBLEMS[code].severity, message }));
  return { url, finalUrl: end, redirects, problems };
}
