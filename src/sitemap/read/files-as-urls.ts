import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { fileError } from '../../errors.js';
import { counted } from '../../words.js';

const PAGE_FILE = /\.(?:[sx]?html?|pdf|ps|rtf|epub|docx?|xlsx?|pptx?|od[tsp])$/i;
const SCRIPT_FILE = /\.(?:php\d?|phtml|aspx?|jsp|cfm|cgi|pl)$/i;
/** Wider than a static host's index file, since a document root may be Apache's or IIS's. */
const DEFAULT_DOCUMENT = /(?<=^|\/)(?:index|default)\.[sx]?html?$/i;
const isHidden = (name: string): boolean => name.startsWith('.') || name === 'node_modules';

/** Turns the names of files below a document root into the paths at which they are served. */
export class FilePaths {
  readonly #base: string;
  readonly #scripts: string[] = [];

  constructor(base: string) {
    this.#base = base;
  }

  /** Undefined for what is no page or document. A script is left out too: asking for one that nothing links to runs it. */
  of(file: string): string | undefined {
    if (file.split('/').some(isHidden)) return undefined;
    if (SCRIPT_FILE.test(file)) this.#scripts.push(file);
    return PAGE_FILE.test(file)
      ? this.#base + file.replace(DEFAULT_DOCUMENT, '').replace(/[%#?\\]/g, encodeURIComponent)
      : undefined;
  }

  problem(): string | undefined {
    const [example] = this.#scripts;
    const skipped = counted(this.#scripts.length, 'script');
    return (
      example && `Skipped ${skipped}, such as ${example}, since a request runs one; name those that are pages in a list`
    );
  }
}

export const isFolder = async (path: string): Promise<boolean> =>
  (await stat(path).catch(() => undefined))?.isDirectory() === true;

/** The files below a folder, with slashes. Links to folders are not followed, as they may go round in a circle. */
export async function* filesIn(root: string, folder = ''): AsyncGenerator<string[]> {
  const path = join(root, folder);
  const entries = await readdir(path, { withFileTypes: true }).catch((error) =>
    Promise.reject(fileError('read', path, error)),
  );
  yield entries.filter((entry) => !entry.isDirectory()).map(({ name }) => folder + name);
  for (const { name } of entries.filter((entry) => entry.isDirectory() && !isHidden(entry.name)))
    yield* filesIn(root, `${folder}${name}/`);
}
