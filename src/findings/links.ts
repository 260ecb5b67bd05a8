import type { UrlRecord } from '../analyse/record.js';
import type { Redirects } from './finding.js';

export const isDead = ({ verdict }: UrlRecord): boolean =>
  verdict === 'broken' || verdict === 'unanswered' || verdict === 'soft-404';

/** True for a dead URL that a page links to, and for a linked redirect that ends at a dead URL. */
export const isBrokenLink = (record: UrlRecord): boolean =>
  record.linkedFrom.length > 0 || (isDead(record) && !record.orphan);

export const referrerCount = (record: UrlRecord): number => record.linkedFrom.length;

/** True for a redirect that was not itself reached by a redirect. */
export const startsChain = (record: Pick<UrlRecord, 'url' | 'redirect' | 'from'>, others: Redirects): boolean =>
  record.redirect !== null && others.get(record.from)?.redirect !== record.url;
