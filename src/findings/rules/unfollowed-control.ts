import { grouped } from '../../words.js';
import type { SiteRule } from '../finding.js';

export const unfollowedControl: SiteRule = ({ unfollowed }) =>
  unfollowed.map(({ kind, count, what, example, remedy }) => ({
    code: `unfollowed-${kind}`,
    severity: 'notice',
    message: `${grouped(count)} ${what} could not be followed`,
    remedy,
    examples: [example],
  }));
