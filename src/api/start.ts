import { existsSync } from 'node:fs';
import { realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { listFiles } from '../crawl/folder/files.js';
import { INDEX_FILE, isPageFile } from '../crawl/folder/layout.js';
import { SitewalkError } from '../errors.js';
import { type Settings, type Start, startOf, type Target, withoutLogin } from '../options/settings.js';
import { OutputName } from '../sitemap/file-names.js';
import type { BuildFolder } from '../store/run.js';
import { areTwins } from '../url/key.js';

/** Where a crawl begins. */
export interface Source {
  start: Start;
  /** Further start URLs on the same site. */
  others: URL[];
  /** Set when the site is read from disk. `start` is then its public address. */
  folder?: BuildFolder;
  /** The folder's files. See `listFiles`. */
  files?: Map<string, string>;
}

/** A bare word may be a host or a folder. One with a dot or a port is a host, even where wget has made a folder of it. */
function folderIn(typed: string): string | undefined {
  if (/^file:\/\/\//i.test(typed) && URL.canParse(typed)) return fileURLToPath(typed);
  if (/^(\.|\/(?!\/)|\\|[a-z]:[\\/])/i.test(typed)) return typed;
  return /^(?!localhost\b)[^.:/\\]+([/\\]|$)/.test(typed) && existsSync(join(typed, 'index.html')) ? typed : undefined;
}

/** The pages that this run writes into the folder, which the next run must not take for the site's. */
async function outputsAmong(pages: string[], files: Map<string, string>, settings: Settings): Promise<string[]> {
  const names = new OutputName(settings.output);
  const real = (path: string): Promise<string> => realpath(path).catch(() => path);
  const written = await Promise.all([settings.output, ...settings.report].map(real));
  const beside = await real(names.folder);
  return pages.filter((name) => {
    const [path, base] = [files.get(name) as string, name.slice(name.lastIndexOf('/') + 1)];
    return written.includes(path) || (names.isPartName(base) && path === join(beside, base));
  });
}

async function folderSource(path: string, settings: Settings): Promise<Source> {
  const { publicUrl, force, onNotice } = settings;
  if (!(await stat(path).catch(() => undefined))?.isDirectory()) {
    const advice = 'name a build folder, or write a web address like https://example.com/';
    throw new SitewalkError('usage', `"${withoutLogin(path)}" is not a web address or a folder; ${advice}.`);
  }
  if (publicUrl === undefined)
    throw new SitewalkError(
      'usage',
      `${path} is a folder; say where it will be served, with --public-url example.com.`,
    );
  const files = listFiles(path, onNotice);
  const pages = [...files.keys()].filter(isPageFile).sort();
  const [nearest] = pages
    .filter((name) => INDEX_FILE.test(name))
    .sort((a, b) => a.split('/').length - b.split('/').length);
  if (nearest === undefined || nearest.includes('/')) {
    const example = nearest ? `, such as ${join(path, nearest, '..')}` : '';
    const problem = `${path} holds no index.html; name the folder that the build writes${example}`;
    if (!force) throw new SitewalkError('input', `${problem}${pages.length ? ', or pass --force' : ''}.`);
  }
  const outputs = await outputsAmong(pages, files, settings);
  return { start: { url: new URL(publicUrl), schemeTyped: true }, others: [], folder: { path, pages, outputs }, files };
}

/** Reads what the user named as the site. Undefined when that is nothing. */
export async function sourceOf(target: Target | undefined, settings: Settings): Promise<Source | undefined> {
  const [first, ...rest] = [target ?? []].flat().map(String);
  if (first === undefined) return undefined;
  const folder = folderIn(first);
  const hint = 'If a pattern was meant, quote it, so that the shell leaves it whole.';
  if (folder !== undefined && rest.length)
    throw new SitewalkError('usage', `A folder is read whole, so name nothing beside ${folder}. ${hint}`);
  if (folder !== undefined) return folderSource(folder, settings);
  const start = startOf(first);
  const others = rest.map((typed) => {
    const url = folderIn(typed) === undefined ? startOf(typed).url : undefined;
    if (url && areTwins(url, start.url)) return url;
    const problem = `"${withoutLogin(typed)}" is not a URL on ${start.url.host}; start URLs are written in full, and share one site`;
    throw new SitewalkError('usage', `${problem}. ${hint}`);
  });
  return { start, others };
}

/** Reading files harms no server and always ends, and a static host takes no notice of a query. */
export function settingsForFolder(settings: Settings): Settings {
  return {
    ...settings,
    rate: undefined,
    ignore: [...settings.ignore, 'crawl-delay', 'actions', 'traps'],
    dropParam: settings.render ? settings.dropParam : ['*'],
  };
}
