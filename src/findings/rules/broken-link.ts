import type { Verdict } from '../../analyse/record.js';
import type { LinkRule } from '../rule.js';

/** Blames the URL at which a link ends, after any redirects, if that has this verdict. */
export const endingAt =
  (verdict: Verdict): LinkRule['blames'] =>
  (link, site) => {
    const end = site.destination(link);
    return site.verdict(end) === verdict ? end : undefined;
  };

export const brokenLink: LinkRule = {
  code: 'broken-link',
  severity: 'error',
  blames: endingAt('broken'),
  message: ['linked URL is broken', 'linked URLs are broken'],
  remedy:
    'Visitors who follow these links meet an error. Correct each link, or redirect the address to the right page.',
};
