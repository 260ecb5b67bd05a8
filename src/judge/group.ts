import type { Id } from '../store/answer.js';

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Key>(ids: Iterable<Id>, keyOf: (id: Id) => Key): Map<Key, Id[]> {
  const groups = new Map<Key, Id[]>();
  for (const id of ids) {
    const key = keyOf(id);
    const group = groups.get(key);
    if (group) group.push(id);
    else groups.set(key, [id]);
  }
  return groups;
}
