import { UNFOLLOWED_KINDS } from '../../analyse/guessed.js';
import { grouped } from '../../words.js';
import type { SiteRule } from '../rule.js';

export const unfollowedControl: SiteRule = {
  codes: UNFOLLOWED_KINDS.map((kind) => `unfollowed-${kind}`),
  findings: ({ summary }) =>
    summary.unfollowed.map(({ kind, count, what, example, remedy }) => ({
      code: `unfollowed-${kind}`,
      severity: 'notice',
      count,
      message: `${grouped(count)} ${what} could not be followed`,
      example,
      remedy: 'Pages that lie behind these were not checked, and search engines may miss them. Give each a plain link.',
      advice: remedy,
    })),
};
