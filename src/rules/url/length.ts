import { MAX_URL_LENGTH } from '../../url/escapes.js';
import { grouped } from '../../words.js';
import type { Refusal, UrlRule } from '../url-rule.js';

const TOO_LONG: Refusal = { verdict: 'limit', detail: `it is longer than ${grouped(MAX_URL_LENGTH)} characters` };

export const length: UrlRule = {
  bindsSeeds: true,
  prepare:
    ({ origin }) =>
    (key) =>
      origin.length + key.length > MAX_URL_LENGTH ? TOO_LONG : undefined,
};
