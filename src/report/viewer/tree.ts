import type { UrlRecord } from '../../analyse/record.js';
import { groupBy } from '../../group.js';
import { counted, grouped } from '../../words.js';
import { readable, type Site } from './site.js';

/** A part of the site. Its children are worked out only when they are drawn. */
export interface Branch {
  name: string;
  records: UrlRecord[];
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
    branches.push({ name, records: pages, isGroup, children: () => [] });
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
    const groups = groupBy(records, ({ url }) => segmentAt(url, offset));
    // The folder's tile stands for its own index page.
    const pages = (groups.get('') ?? []).filter(({ url }) => url.length > offset);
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

export function folderTree(site: Site): Branch {
  const records = site.own.filter(({ url }) => url.startsWith(site.root));
  return folder(site, new URL(site.root).host, records, site.root.length);
}

/** Each page holds the pages whose shortest click path goes through it. */
export function clickTree(site: Site): Branch {
  const reached = groupBy(
    site.own.filter((record) => record.depth !== null),
    (record) => record.from,
  );
  const below = (name: string, tops: UrlRecord[]): Branch => {
    const records = [...tops];
    for (const record of records) for (const next of reached.get(record.url) ?? []) records.push(next);
    const children = () => {
      const next = tops.flatMap((top) => reached.get(top.url) ?? []);
      const hubs = next.filter(({ url }) => reached.has(url)).map((hub) => below(site.shorten(hub.url), [hub]));
      const ends = next.filter(({ url }) => !reached.has(url));
      return withLeafPages(site, hubs, ends);
    };
    return { name, records, children: once(children) };
  };
  return below('Start page', reached.get(null) ?? []);
}

/** Returns at most `room` branches. The last one groups those that do not fit. */
function fitted(branches: Branch[], room: number): Branch[] {
  if (branches.length <= room) return branches;
  const rest = branches.slice(room - 1);
  const records = rest.flatMap((branch) => branch.records);
  const name = `${grouped(rest.length)} ${room === 1 ? 'parts' : 'more'}`;
  return [...branches.slice(0, room - 1), { name, records, isGroup: true, children: () => rest }];
}

export interface Tile {
  /** The branches that lead to this tile, without the top one. It is empty for the top tile. */
  path: Branch[];
  branch: Branch;
  row: number;
  rows: number;
}

/** A tile needs this many rows to show its name. */
export const MIN_TILE_ROWS = 8;
const MAX_LEVELS = 3;
// Minimum heights take only this share of the rows, so that the rest can show which children are large.
const SHARE_OF_ROWS_FOR_NAMES = 0.7;

/** Divides the rows by size. The smallest branches go first, since the minimum height may exceed their share. */
function heights(branches: Branch[], rows: number): Map<Branch, number> {
  const shares = new Map<Branch, number>();
  let rowsLeft = rows;
  let urlsLeft = branches.reduce((sum, branch) => sum + branch.records.length, 0);
  for (const branch of largestFirst([...branches]).reverse()) {
    const share = Math.max(MIN_TILE_ROWS, Math.floor((rowsLeft * branch.records.length) / urlsLeft));
    shares.set(branch, share);
    rowsLeft -= share;
    urlsLeft -= branch.records.length;
  }
  return shares;
}

/** Lays a branch out as an icicle chart, each tile followed by those inside it. */
export function tiles(tile: Tile): Tile[] {
  if (tile.path.length === MAX_LEVELS) return [tile];
  const room = Math.ceil(Math.floor(tile.rows / MIN_TILE_ROWS) * SHARE_OF_ROWS_FOR_NAMES);
  const children = fitted(tile.branch.children(), room);
  const shares = heights(children, tile.rows);
  let row = tile.row;
  const placed = children.flatMap((branch) => {
    const child = { path: [...tile.path, branch], branch, row, rows: shares.get(branch) ?? 0 };
    row += child.rows;
    return branch.isGroup ? [child] : tiles(child);
  });
  return [tile, ...placed];
}
