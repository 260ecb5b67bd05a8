import type { SiteRule } from '../rule.js';

const code = 'nothing-listed';
const message = 'No page can be listed';
const remedy = 'The verdicts say why each URL was left out.';

/** This reports an empty result only when no other finding gives its cause. */
export const nothingListed: SiteRule = {
  codes: [code],
  findings: ({ summary: { verdicts, diagnoses, cutShort } }) =>
    verdicts.listed > 0 || diagnoses.length > 0 || cutShort
      ? []
      : [{ code, severity: 'error', count: 1, message, example: null, remedy, advice: null }],
};
