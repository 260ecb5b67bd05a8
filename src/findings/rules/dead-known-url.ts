import type { RecordRule } from '../finding.js';
import { isDead } from '../links.js';

export const deadKnownUrl: RecordRule = {
  code: 'dead-known-url',
  severity: 'warning',
  test: (record, { orphans }) => record.orphan && isDead(record) && orphans?.conclusive === true,
  message: ['known URL is dead', 'known URLs are dead'],
  remedy: 'An old sitemap or list still names these. Redirect those that have moved, and drop the others.',
};
