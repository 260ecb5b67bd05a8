import { FLAG } from '../parse/facts.js';
import { leadsIntoItself } from '../parse/shape.js';
import { folderOf, type UrlKey } from '../url/key.js';
import { extendsQuery, extensionsOffered, familyOf, repeatsQueryOf, seriesOf } from './families.js';
import type { Policy } from './policy.js';
import { fitsView } from './views.js';

/** An endless URL space, and the evidence on which the crawl left it. */
export interface Cut {
  sign: 'chain' | 'facets' | 'views' | 'nesting' | 'dead-ends';
  /** Its series for a chain, its folder for nesting, its pattern for dead ends, else its family. */
  territory: string[];
  example: UrlKey;
}

/** A fetched page, as the trap rules see it. */
export interface Step {
  key: UrlKey;
  fingerprint: number;
  shapes: readonly number[] | undefined;
  unlistable: boolean;
  /** It has a query and only nofollow links lead to it. */
  doubtful: boolean;
  /** Its links that may be followed. */
  links(): UrlKey[];
  /** Those that no earlier page had. */
  unseen: UrlKey[];
}

/** What the click path to a page shows. */
export interface Trail {
  key: UrlKey;
  fingerprint: number;
  doubtful: boolean;
  /** How many pages in a row, ending here, were unlistable or had no new text or image. */
  staleHops: number;
  /** The last of those pages, ending with this one. */
  run: UrlKey[];
  /** A stale page's unseen links, less those that only pass on its query. */
  brings: UrlKey[];
  /** How often the query has grown since the path entered this family. */
  extensions: number;
  offersExtension: boolean;
  /** Whether some page on the way offered to grow the query in several ways, as filters do and a hierarchy does not. */
  hadChoice: boolean;
  /** How many stale pages in a row lay ever deeper and led into themselves. */
  nestings: number;
  /** The folder below which that began. */
  nestedIn: string;
}

export function isUnlistable(policy: Policy, flags: number, namesAnother: boolean): boolean {
  return (flags & (policy.noindex | FLAG.likeMissing)) !== 0 || (namesAnother && policy.obeys('canonical'));
}

/** Two years of months. */
const RUN_KEPT = 24;
const GENERATION_SIZE = 50_000;
const NOTHING: UrlKey[] = [];

/** Follows click paths, remembering recent text. A trap repeats itself constantly, so old text can be forgotten. */
export class Trails {
  #recent = new Set<number>();
  #older = new Set<number>();

  /** The trail of a page, given its referrer's. */
  follow(before: Trail | undefined, step: Step): Trail {
    const { key, fingerprint, shapes, doubtful } = step;
    const isNew = shapes === undefined || this.#remember(shapes);
    const stale = shapes !== undefined && (!isNew || step.unlistable || fingerprint === before?.fingerprint);
    const trail: Trail = {
      key,
      fingerprint,
      doubtful,
      staleHops: stale ? (before?.staleHops ?? 0) + 1 : 0,
      run: stale ? [...(before?.run.slice(-RUN_KEPT) ?? NOTHING), key] : NOTHING,
      brings: NOTHING,
      extensions: 0,
      offersExtension: false,
      hadChoice: false,
      nestings: 0,
      nestedIn: '',
    };
    if (key.includes('?')) followQuery(trail, before, step);
    if (!stale || !before) return trail;
    const passesOn = key.includes('?') ? repeatsQueryOf(key) : undefined;
    trail.brings = passesOn ? step.unseen.filter((link) => !passesOn(link)) : step.unseen;
    followFolder(trail, before, step);
    return trail;
  }

  /** Returns whether any shape was new. */
  #remember(shapes: readonly number[]): boolean {
    let isNew = false;
    for (const shape of shapes) {
      // Small integers are the quickest keys of a Set.
      const key = shape >> 1;
      if (this.#recent.has(key)) continue;
      isNew ||= !this.#older.has(key);
      this.#recent.add(key);
    }
    if (this.#recent.size > GENERATION_SIZE) [this.#older, this.#recent] = [this.#recent, new Set()];
    return isNew;
  }
}

function followQuery(trail: Trail, before: Trail | undefined, step: Step): void {
  const offered = extensionsOffered(step.key, step.links());
  trail.offersExtension = offered.size > 0;
  trail.hadChoice = offered.size > 1;
  if (!before || familyOf(before.key) !== familyOf(step.key)) return;
  trail.hadChoice ||= before.hadChoice;
  if (extendsQuery(before.key, step.key)) trail.extensions = before.extensions + 1;
  // A step sideways, to another value or the next page, stays as deep.
  else if (before.staleHops) trail.extensions = Math.min(before.extensions, step.key.split(/[&;,]|%2C/).length);
}

function followFolder(trail: Trail, before: Trail, step: Step): void {
  const folder = folderOf(step.key);
  const above = folderOf(before.key);
  if (!folder.startsWith(above) || (folder === above && !before.nestings)) return;
  if (!leadsIntoItself(step.key, step.links())) return;
  trail.nestings = before.nestings + (folder === above ? 0 : 1);
  trail.nestedIn = before.nestings ? before.nestedIn : above;
}

export function covers({ sign, territory }: Cut, key: UrlKey): boolean {
  if (sign === 'nesting') return territory.some((folder) => key.startsWith(folder));
  if (sign === 'dead-ends') return territory.some((pattern) => fitsView(pattern, key));
  if (sign === 'chain') return territory.includes(seriesOf(key));
  return key.includes('?') && territory.includes(familyOf(key));
}

/** Whether a page is barren and shows a cut's sign. */
export function shows(cut: Cut, trail: Trail): boolean {
  // A dead end that was fetched has a verdict of its own.
  if (cut.sign === 'dead-ends' || !trail.staleHops || !covers(cut, trail.key)) return false;
  if (cut.sign === 'nesting') return trail.nestings > 0;
  if (!trail.brings.every((link) => covers(cut, link))) return false;
  if (cut.sign === 'views') return trail.doubtful;
  // One filter makes a real category, and an item on a shelf offers no further filter.
  return cut.sign === 'chain' || trail.extensions > 2 || (trail.extensions === 2 && trail.offersExtension);
}

export const CHAIN_HOPS = 100;
export const DEEP_FACETS = 50;
export const VIEWS_IN_A_ROW = 50;
export const DEAD_ENDS = 10;

export const EVIDENCE: Record<Cut['sign'], string> = {
  chain: 'page after page brought nothing new, and a far-off one that nothing links to leads on in the same way',
  facets: `${DEEP_FACETS} pages whose query had grown three times brought nothing new`,
  views: `${VIEWS_IN_A_ROW} pages in a row that only nofollow links reach brought nothing new`,
  'dead-ends': `this view of each of the first ${DEAD_ENDS} pages said noindex and nofollow, or was missing`,
  nesting: 'the same page answers at ever deeper paths',
};

/** A cut's territory as a pattern. */
export function patternOf({ sign, territory }: Cut): string {
  return `${territory[0]}${{ chain: '', 'dead-ends': '', nesting: '*', facets: '?*', views: '?*' }[sign]}`;
}
