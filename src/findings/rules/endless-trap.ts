import { counted } from '../../words.js';
import type { SiteRule } from '../finding.js';

const remedy = 'Search engines spend their visits there instead of on real pages. Bound the links, or use robots.txt.';

export const endlessTrap: SiteRule = ({ traps }) => {
  const examples = traps.filter((trap) => trap.endless).map((trap) => trap.example);
  const message = counted(examples.length, 'part of the site never ends', 'parts of the site never end');
  return examples.length > 0 ? [{ code: 'endless-trap', severity: 'warning', message, remedy, examples }] : [];
};
