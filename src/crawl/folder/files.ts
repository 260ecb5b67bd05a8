import { readdirSync, realpathSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { fileError } from '../../errors.js';

/** Hosts do not serve names that start with a dot, except this one (RFC 8615). */
const isHidden = (name: string): boolean => name.startsWith('.') && name !== '.well-known';

/** Where a symbolic link leads, unless that is nowhere. */
function targetOf(link: string): string | undefined {
  try {
    return realpathSync(link);
  } catch {
    return undefined;
  }
}

/**
 * The files of a build folder: each one's path on disk, by its name below the folder, such as `blog/index.html`.
 * Only these are ever read, so no URL can lead out of the folder. A symbolic link that does is left out.
 */
export function listFiles(folder: string, onNotice?: (message: string) => void): Map<string, string> {
  const files = new Map<string, string>();
  const outside: string[] = [];
  const visit = (ancestors: string[], prefix: string): void => {
    const parent = ancestors.at(-1) as string;
    for (const entry of readdirSync(parent, { withFileTypes: true })) {
      if (isHidden(entry.name)) continue;
      const name = prefix + entry.name;
      const isLink = entry.isSymbolicLink();
      const path = isLink ? targetOf(join(parent, entry.name)) : join(parent, entry.name);
      if (path === undefined || ancestors.includes(path)) continue;
      if (isLink && !path.startsWith(join(ancestors[0] as string, sep))) {
        outside.push(name);
        continue;
      }
      const kind = isLink ? statSync(path) : entry;
      if (kind.isDirectory()) visit([...ancestors, path], `${name}/`);
      else if (kind.isFile()) files.set(name, path);
    }
  };
  try {
    visit([realpathSync(folder)], '');
  } catch (error) {
    throw fileError('read', files.size ? ((error as NodeJS.ErrnoException).path ?? folder) : folder, error);
  }
  if (outside.length) onNotice?.(`Symbolic links that lead out of ${folder} are not read, such as ${outside[0]}.`);
  return files;
}
