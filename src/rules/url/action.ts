import { actionEvidence } from '../../actions/evidence.js';
import { Glob } from '../../url/glob.js';
import type { UrlKey } from '../../url/key.js';
import type { UrlRule } from '../url-rule.js';

/** A test for the URLs that `--allow-action` names. */
export function allowedActions(patterns: readonly string[]): (key: UrlKey) => boolean {
  const globs = patterns.map((pattern) => new Glob(pattern));
  return (key) => globs.some((glob) => glob.matches(key));
}

export const action: UrlRule = {
  ignorable: 'actions',
  bindsSeeds: false,
  prepare({ settings, hasCredentials }) {
    const isAllowed = allowedActions(settings.allowAction);
    return (key) => {
      const detail = actionEvidence(key, { hasCredentials });
      return detail === undefined || isAllowed(key) ? undefined : { verdict: 'action', detail };
    };
  },
};
