import { Glob } from '../../url/glob.js';
import type { UrlRule } from '../url-rule.js';

/** `--exclude`, `--include` and the typed folder. */
export const scope: UrlRule = {
  bindsSeeds: false,
  prepare({ settings, folder, folders = [folder] }) {
    const include = settings.include.map((pattern) => new Glob(pattern));
    const exclude = settings.exclude.map((pattern) => new Glob(pattern));
    return (key) => {
      const excluding = exclude.find((glob) => glob.matches(key));
      if (excluding) return { verdict: 'excluded', detail: `it matches --exclude ${excluding.text}` };
      if (include.some((glob) => glob.matches(key))) return undefined;
      if (folders.includes('/'))
        return include.length ? { verdict: 'excluded', detail: 'it matches no --include pattern' } : undefined;
      if (folders.some((typed) => key.startsWith(typed) || `${key}/` === typed)) return undefined;
      return { verdict: 'excluded', detail: `it is outside the folder ${folders.join(' and ')}` };
    };
  },
};
