import { isDead } from '../../analyse/record.js';
import type { LinkRule } from '../rule.js';

export const deadRedirect: LinkRule = {
  code: 'dead-redirect',
  severity: 'error',
  blames: (link, site) =>
    site.verdict(link.id) === 'redirect' && isDead(site.verdict(site.destination(link))) ? link.id : undefined,
  message: ['redirect leads to a dead end', 'redirects lead to a dead end'],
  remedy: 'Point each redirect at a page that works, or correct the links to it.',
};
