import type { LinkRule } from '../rule.js';
import { endingAt } from './broken-link.js';

export const unansweredLink: LinkRule = {
  code: 'unanswered-link',
  severity: 'error',
  blames: endingAt('unanswered'),
  message: ['URL gave no proper answer', 'URLs gave no proper answer'],
  remedy: 'The server failed or took too long. Look in its error log.',
};
