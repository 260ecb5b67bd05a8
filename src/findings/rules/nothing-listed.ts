import type { SiteRule } from '../finding.js';

/** This reports an empty result only when no other finding gives its cause. */
export const nothingListed: SiteRule = ({ verdicts, diagnoses, cutShort }) => {
  if (verdicts.listed > 0 || diagnoses.length > 0 || cutShort) return [];
  const remedy = 'The verdicts below say why each URL was left out.';
  return [{ code: 'nothing-listed', severity: 'error', message: 'No page can be listed', remedy, examples: [] }];
};
