import { counted } from '../../words.js';
import type { SiteRule } from '../finding.js';
import { startsChain } from '../links.js';

const remedy = 'Each hop slows the visit. Link and redirect straight to the final address.';

export const redirectChain: SiteRule = (_, redirects) => {
  const examples = [...redirects.values()]
    .filter((hop) => startsChain(hop, redirects) && hop.redirect !== hop.url && redirects.has(hop.redirect))
    .map((hop) => hop.url);
  const message = counted(examples.length, 'redirect takes more than one hop', 'redirects take more than one hop');
  return examples.length > 0 ? [{ code: 'redirect-chain', severity: 'notice', message, remedy, examples }] : [];
};
