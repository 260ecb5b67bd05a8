import { counted } from '../../words.js';
import type { SiteRule } from '../rule.js';

const code = 'endless-trap';
const remedy = 'Search engines spend their visits there instead of on real pages. Bound the links, or use robots.txt.';

export const endlessTrap: SiteRule = {
  codes: [code],
  findings({ summary }) {
    const traps = summary.traps.filter((trap) => trap.endless);
    const count = traps.length;
    const message = counted(count, 'part of the site never ends', 'parts of the site never end');
    return traps[0]
      ? [{ code, severity: 'warning', count, message, example: traps[0].example, remedy, advice: null }]
      : [];
  },
};
