import type { UrlRecord } from '../../analyse/record.js';
import { groupBy } from '../../group.js';
import { counted, grouped } from '../../words.js';
import { readable, type Site } from './site.js';

/** A part of the site. Its children are worked out only when they are drawn. */
export interface Branch {
  name: string;
  records: UrlRecord[];
  /** The URL that the branch is named after, if it is named after one. It is the only record that no child holds. */
  page?: UrlRecord;
  /** True for a group of small branches or single pages, as opposed to a real folder or page. */
  isGroup?: boolean;
  /** The children are sorted with the largest first. */
  children(): Branch[];
}

function once<Value>(compute: () => Value): () => Value {
  let value: Value | undefined;
  return () => (value ??= compute());
}

const largestFirst = (branches: Branch[]): Branch[] => branches.sort((a, b) => b.records.length - a.records.length);

/** Groups the pages that have no children, since a flat site would otherwise be thousands of thin tiles. */
function withLeafPages(site: Site, branches: Branch[], pages: UrlRecord[]): Branch[] {
  if (pages.length > 0 && branches.length > 0) {
    const isGroup = pages.length > 1;
    const name = isGroup ? counted(pages.length, 'single URL') : site.shorten(pages[0].url);
    branches.push({ name, records: pages, page: isGroup ? undefined : pages[0], isGroup, children: () => [] });
  }
  return largestFirst(branches);
}

/** The next folder of a URL, or its script when it has a query; empty for a plain page. */
function segmentAt(url: string, offset: number): string {
  if (url[offset - 1] === '?') return '';
  for (let index = offset; index < url.length; index++) {
    if (url[index] === '/' || url[index] === '?') return url.slice(offset, index + 1);
  }
  return '';
}

function folder(site: Site, name: string, records: UrlRecord[], offset: number): Branch {
  const children = () => {
    const groups = groupBy(records, ({ url }) => (url.startsWith(site.root) ? segmentAt(url, offset) : ''));
    const pages = groups.get('') ?? [];
    const folders: Branch[] = [];
    for (const [segment, members] of groups) {
      if (!segment) continue;
      if (members.length === 1) pages.push(members[0]);
      else folders.push(folder(site, readable(segment), members, offset + segment.length));
    }
    return withLeafPages(site, folders, pages);
  };
  return { name, records, children: once(children) };
}

const folderTree = (site: Site): Branch => folder(site, new URL(site.root).host, site.own, site.root.length);

/** Each page holds the pages whose shortest click path goes through it. */
function clickTree(site: Site): Branch {
  const own = new Set(site.own.map(({ url }) => url));
  const reached = groupBy(site.own, ({ from }) => (from !== null && own.has(from) ? from : null));
  const branchesOf = (pages: UrlRecord[]): Branch[] => {
    const hubs = pages.filter(({ url }) => reached.has(url));
    const ends = pages.filter(({ url }) => !reached.has(url));
    return withLeafPages(site, hubs.map(below), ends);
  };
  const below = (page: UrlRecord): Branch => {
    const records = [page];
    for (const record of records) for (const next of reached.get(record.url) ?? []) records.push(next);
    return {
      name: site.shorten(page.url),
      records,
      page,
      children: once(() => branchesOf(reached.get(page.url) ?? [])),
    };
  };
  const tops = reached.get(null) ?? [];
  if (tops.length === 1) return below(tops[0]);
  return { name: new URL(site.root).host, records: site.own, children: once(() => branchesOf(tops)) };
}

/** The branch that stands for some of another's children: `3` is the fourth, and `3-8` is a group up to the ninth. */
function stepInto(branch: Branch, step: string): Branch | undefined {
  const [first, last = first] = step.split('-').map(Number);
  const some = branch.children().slice(first, last + 1);
  if (some.length < 2) return some[0];
  const records = some.flatMap((child) => child.records);
  return { name: `${grouped(some.length)} smaller parts`, records, isGroup: true, children: () => some };
}

/** The branches from the root to the one with this id, which is the tree's name and then the steps, parted by dots. */
export function findBranch(site: Site, id: string): Branch[] {
  const [name, ...steps] = id.split('.');
  const trail = [name === 'clicks' ? clickTree(site) : folderTree(site)];
  for (const step of steps) {
    const next = stepInto(trail[trail.length - 1], step);
    if (next) trail.push(next);
  }
  return trail;
}

export interface Tile {
  id: string;
  branch: Branch;
  level: number;
  /** How many of the picture's URLs lie above it. Its height is the number of its own. */
  offset: number;
}

const MAX_LEVELS = 3;

/** Steps to a branch's children. Those with fewer URLs than `least` are gathered until they have as many. */
function stepsOf(branch: Branch, least: number): string[] {
  const runs: { first: number; last: number; urls: number }[] = [];
  const children = branch.children();
  let left = children.reduce((sum, { records }) => sum + records.length, 0);
  for (const [index, { records }] of children.entries()) {
    const run = runs.at(-1);
    // What is left joins the last group if it is too little for one of its own.
    const joins = run && (run.urls < least || (left < least && run.last > run.first));
    if (joins) Object.assign(run, { last: index, urls: run.urls + records.length });
    else runs.push({ first: index, last: index, urls: records.length });
    left -= records.length;
  }
  return runs.map(({ first, last }) => (first === last ? `${first}` : `${first}-${last}`));
}

/** Lays a branch out as an icicle chart, to scale, each tile followed by those inside it. */
export function tiles(tile: Tile, least: number): Tile[] {
  const { id, branch, level } = tile;
  if (level === MAX_LEVELS || (level > 0 && (branch.isGroup || branch.records.length < least))) return [tile];
  let offset = tile.offset + (branch.page ? 1 : 0);
  const inside = stepsOf(branch, least).flatMap((step) => {
    const child = { id: `${id}.${step}`, branch: stepInto(branch, step) as Branch, level: level + 1, offset };
    offset += child.branch.records.length;
    return tiles(child, least);
  });
  return [tile, ...inside];
}
