import type { Analysis } from '../analyse/analyse.js';
import { groupBy } from '../group.js';
import type { UrlId } from '../store/fetch-record.js';
import { isOnSite } from '../url/key.js';
import { pathOf } from '../url/parameters.js';

/** A name that more pages share says too little about which was meant. */
const MAX_NAMESAKES = 50;

interface Place {
  id: UrlId;
  folders: string[];
  /** An index page is known by its folder's name. */
  name: string;
}

function placeOf(id: UrlId, key: string): Place {
  const path = pathOf(key);
  const folders = path
    .toLowerCase()
    .replace(/\/(?:(?:index|default)\.\w+)?$/, '')
    .split('/');
  return { id, name: folders.pop() + key.slice(path.length).toLowerCase(), folders };
}

const pathIn = ({ folders, name }: Place): string => [...folders, name].join('/');
const without = (folders: string[], index: number): string => folders.toSpliced(index, 1).join('/');

/** From the nearest to the farthest: one folder more or fewer, and one other folder. */
const LIKENESSES: ((a: string[], b: string[]) => boolean)[] = [
  (a, b) => a.some((_, at) => without(a, at) === b.join('/')) || b.some((_, at) => without(b, at) === a.join('/')),
  (a, b) => a.length === b.length && a.some((_, at) => without(a, at) === without(b, at)),
];

function nearestTo({ folders }: Place, namesakes: Place[]): Place[] | undefined {
  if (namesakes.length > MAX_NAMESAKES) return undefined;
  const matches = LIKENESSES.map((areAlike) => namesakes.filter((other) => areAlike(folders, other.folders)));
  return matches.find(({ length }) => length > 0);
}

/** For each dead URL, the one listed URL that differs from it only in letter case or by one folder, if there is one. */
export function suggest({ graph, listed }: Analysis, dead: Iterable<UrlId>): Map<UrlId, UrlId> {
  const lost = [...dead].filter((id) => isOnSite(graph.key(id))).map((id) => placeOf(id, graph.key(id)));
  // A number names a different thing in each folder.
  const names = new Set(lost.map(({ name }) => name).filter((name) => /[a-z]/.test(name.replace(/\.\w+$/, ''))));
  const live: Place[] = [];
  for (const id of names.size > 0 ? listed : []) {
    const place = placeOf(id, graph.key(id));
    if (names.has(place.name)) live.push(place);
  }
  const byName = groupBy(live, ({ name }) => name);
  const byPath = groupBy(live, pathIn);
  const suggestions = new Map<UrlId, UrlId>();
  for (const place of lost) {
    const nearest = byPath.get(pathIn(place)) ?? nearestTo(place, byName.get(place.name) ?? []);
    if (nearest?.length === 1) suggestions.set(place.id, nearest[0].id);
  }
  return suggestions;
}
