import { readdir, stat } from 'node:fs/promises';
import { SitewalkError } from '../../errors.js';
import { OutputName } from '../file-names.js';
import { isDevice } from '../files.js';
import { readExisting } from './commit.js';
import { readPage } from './html/markup.js';
import { STDOUT } from './options.js';

/** The URLs of the sitemap that is now at an output path, in batches. What is absent or unreadable gives none. */
export async function* readPublished(output: string): AsyncGenerator<string[]> {
  const names = new OutputName(output);
  for (const path of await publishedFiles(output, names)) {
    if (names.isHtml) {
      yield* readHtml(path, names);
      continue;
    }
    const { ListReader } = await import('../read/url-list.js');
    try {
      for await (const urls of new ListReader({}, 'lines').read(path)) if (urls.length > 0) yield urls;
    } catch (error) {
      if (!(error instanceof SitewalkError)) throw error;
    }
  }
}

async function* readHtml(path: string, names: OutputName): AsyncGenerator<string[]> {
  const read = async (file: string) => readPage((await readExisting(file, names.isGzip))?.content.toString() ?? '');
  const { urls, parts } = await read(path);
  yield urls;
  for (const name of parts) if (names.isPartName(name)) yield (await read(names.pathOf(name))).urls;
}

async function publishedFiles(output: string, names: OutputName): Promise<string[]> {
  if (output === STDOUT || (await isDevice(output))) return [];
  const siblings = names.isText ? await readdir(names.folder).catch(() => []) : [];
  const partPaths = siblings.filter((name) => names.isPartName(name)).map((name) => names.pathOf(name));
  const [main, parts] = await Promise.all([regularFiles([output]), regularFiles(partPaths.sort())]);
  // Text files are never deleted, so one file and numbered ones can both be there. The newer form is the sitemap.
  const current = main.length === 0 || parts.some(({ modified }) => modified > main[0].modified) ? parts : main;
  return current.map(({ path }) => path);
}

async function regularFiles(paths: string[]): Promise<{ path: string; modified: number }[]> {
  const stats = await Promise.all(paths.map((path) => stat(path).catch(() => undefined)));
  return stats.flatMap((file, index) => (file?.isFile() ? { path: paths[index], modified: file.mtimeMs } : []));
}
