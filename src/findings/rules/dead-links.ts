import { isDead, type Verdict } from '../../analyse/record.js';
import type { LinkRule } from '../rule.js';

/** Blames the URL at which a link ends, after any redirects, if that has this verdict. */
const endingAt =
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

export const unansweredLink: LinkRule = {
  code: 'unanswered-link',
  severity: 'error',
  blames: endingAt('unanswered'),
  message: ['URL gave no proper answer', 'URLs gave no proper answer'],
  remedy: 'The server failed or took too long. Look in its error log.',
};

export const soft404: LinkRule = {
  code: 'soft-404',
  severity: 'error',
  blames: endingAt('soft-404'),
  message: ['missing page claims to work', 'missing pages claim to work'],
  remedy: 'The server shows its “not found” page but reports success. Make it answer 404, and correct the links.',
};

export const deadRedirect: LinkRule = {
  code: 'dead-redirect',
  severity: 'error',
  blames: (link, site) =>
    site.verdict(link.id) === 'redirect' && isDead(site.verdict(site.destination(link))) ? link.id : undefined,
  message: ['redirect leads to a dead end', 'redirects lead to a dead end'],
  remedy: 'Point each redirect at a page that works, or correct the links to it.',
};
