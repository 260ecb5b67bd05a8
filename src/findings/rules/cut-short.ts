import type { SiteRule } from '../finding.js';

const message = 'The crawl did not see the whole site';

export const cutShort: SiteRule = ({ cutShort: remedy }) =>
  remedy ? [{ code: 'cut-short', severity: 'warning', message, remedy, examples: [] }] : [];
