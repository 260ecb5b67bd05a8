import type { LinkRule } from '../rule.js';
import { endingAt } from './broken-link.js';

export const soft404: LinkRule = {
  code: 'soft-404',
  severity: 'error',
  blames: endingAt('soft-404'),
  message: ['missing page claims to work', 'missing pages claim to work'],
  remedy: 'The server shows its “not found” page but reports success. Make it answer 404, and correct the links.',
};
