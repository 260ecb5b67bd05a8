import type { UrlRecord } from '../../judge/record.js';
import { counted, grouped } from '../../words.js';
import { groupBy, readable, type Site } from './site.js';

/** A part of the site. Its children are worked out only when they are drawn. */
export interface Branch {
  name: string;
  records: UrlRecord[];
  /** True for a gathering of small things, as opposed to a real folder or page. */
  bundle?: boolean;
  /** The largest first. */
  children(): Branch[];
}

function once<Value>(compute: () => Value): () => Value {
  let value: Value | undefined;
  return () => (value ??= compute());
}

const largestFirst = (branches: Branch[]): Branch[] => branches.sort((a, b) => b.records.length - a.records.length);

/** Pages with nothing below them are gathered, or a flat site would be thousands of slivers. */
function withLoosePages(site: Site, branches: Branch[], pages: UrlRecord[]): Branch[] {
  if (pages.length > 0 && branches.length > 0) {
    const bundle = pages.length > 1;
    const name = bundle ? counted(pages.length, 'single URL') : site.shorten(pages[0].url);
    branches.push({ name, records: pages, bundle, children: () => [] });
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
    const pages = groups.get('') ?? [];
    const folders: Branch[] = [];
    for (const [segment, members] of groups) {
      if (!segment) continue;
      if (members.length === 1) pages.push(members[0]);
      else folders.push(folder(site, readable(segment), members, offset + segment.length));
    }
    return withLoosePages(site, folders, pages);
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
      return withLoosePages(site, hubs, ends);
    };
    return { name, records, children: once(children) };
  };
  return below('Start page', reached.get(null) ?? []);
}

/** At most `room` branches: the last one holds those that do not fit. */
function fitted(branches: Branch[], room: number): Branch[] {
  if (branches.length <= room) return branches;
  const rest = branches.slice(room - 1);
  const records = rest.flatMap((branch) => branch.records);
  const name = `${grouped(rest.length)} ${room === 1 ? 'parts' : 'more'}`;
  return [...branches.slice(0, room - 1), { name, records, bundle: true, children: () => rest }];
}

export interface Tile {
  /** From below the top branch down to this tile's own; empty for the top. */
  path: Branch[];
  branch: Branch;
  row: number;
  rows: number;
}

const MAX_LEVELS = 3;
// The rows that are not handed out one to a child show which children are the large ones.
const SHARE_OF_ROWS_FOR_NAMES = 0.65;

/** Lays a branch out as an icicle chart: each child gets a row, and the spare rows go by size. */
export function tiles(tile: Tile): Tile[] {
  if (tile.path.length === MAX_LEVELS) return [tile];
  const children = fitted(tile.branch.children(), Math.ceil(tile.rows * SHARE_OF_ROWS_FOR_NAMES));
  const spareRows = tile.rows - children.length;
  const total = children.reduce((sum, child) => sum + child.records.length, 0);
  let row = tile.row;
  let passed = 0;
  const placed = children.flatMap((branch, index) => {
    passed += branch.records.length;
    const end = tile.row + index + 1 + Math.round((spareRows * passed) / total);
    const child = { path: [...tile.path, branch], branch, row, rows: end - row };
    row = end;
    return branch.bundle ? [child] : tiles(child);
  });
  return [tile, ...placed];
}
