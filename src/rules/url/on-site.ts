import { isMalformed, isOnSite } from '../../url/key.js';
import { schemeFault } from '../../url/schemes.js';
import type { Refusal, UrlRule } from '../url-rule.js';

const EXTERNAL: Refusal = { verdict: 'external', detail: 'it is on another site' };

const malformed = (key: string): Refusal => ({
  verdict: 'broken',
  detail: schemeFault(key.slice(1)) ?? 'it is not a valid URL',
});

export const onSite: UrlRule = {
  bindsSeeds: true,
  prepare: () => (key) => (isOnSite(key) ? undefined : isMalformed(key) ? malformed(key) : EXTERNAL),
};
