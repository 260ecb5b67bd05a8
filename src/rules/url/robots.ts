import type { UrlRule } from '../url-rule.js';

export const robots: UrlRule = {
  ignorable: 'robots',
  bindsSeeds: true,
  prepare: (context) => (key) => {
    const rule = context.robots.forbids(key);
    return rule && { verdict: 'blocked', detail: `robots.txt line ${rule.line} says "Disallow: ${rule.pattern}"` };
  },
};
