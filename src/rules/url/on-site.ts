import { isMalformed, isOnSite } from '../../url/key.js';
import type { Refusal, UrlRule } from '../url-rule.js';

const MALFORMED: Refusal = { verdict: 'broken', detail: 'it is not a valid URL' };
const EXTERNAL: Refusal = { verdict: 'external', detail: 'it is on another site' };

export const onSite: UrlRule = {
  bindsSeeds: true,
  prepare: () => (key) => (isOnSite(key) ? undefined : isMalformed(key) ? MALFORMED : EXTERNAL),
};
