import type { UrlRule } from '../rule.js';
import { orphans } from './orphan-page.js';

export const deadKnownUrl: UrlRule = {
  code: 'dead-known-url',
  severity: 'warning',
  urls: (site) => orphans(site, 'dead'),
  message: ['URL that only a list leads to is dead', 'URLs that only a list leads to are dead'],
  remedy: 'An old sitemap or list still leads here. Redirect those that have moved, and drop the others.',
};
