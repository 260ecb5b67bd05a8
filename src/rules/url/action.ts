import { actionEvidence } from '../actions.js';
import type { UrlRule } from '../url-rule.js';

export const action: UrlRule = {
  ignorable: 'actions',
  bindsSeeds: false,
  prepare: () => (key) => {
    const detail = actionEvidence(key);
    return detail === undefined ? undefined : { verdict: 'action', detail };
  },
};
