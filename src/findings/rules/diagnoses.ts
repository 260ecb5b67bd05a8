import type { SiteRule } from '../finding.js';

/** Each cause that kept much of the site out of the sitemap is a finding, under the diagnosis's own code. */
export const diagnoses: SiteRule = (summary) =>
  summary.diagnoses.map(({ code, cause, remedy, example }) => ({
    code,
    severity: 'error',
    message: cause,
    remedy,
    examples: example ? [example] : [],
  }));
