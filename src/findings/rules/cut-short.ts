import type { SiteRule } from '../rule.js';

const code = 'cut-short';
const message = 'The crawl did not see the whole site';
const remedy = 'What it did not reach was not checked, so there may be more to fix than is shown.';

export const cutShort: SiteRule = {
  codes: [code],
  findings: ({ summary: { cutShort: advice } }) =>
    advice ? [{ code, severity: 'warning', count: 1, message, example: null, remedy, advice }] : [],
};
