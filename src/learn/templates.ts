import { hashOf, mix } from '../parse/text/words.js';
import { asKey, type UrlKey } from '../url/key.js';
import { nameAndValue, parametersOf, pathOf } from '../url/parameters.js';
import { hashesOf, maskNumbers } from './url-shape.js';

/** A word belongs to a template once this many URLs have it there, and this share of their like, or else this many. */
const LITERAL = { urls: 4, share: 1 / 16, anyway: 24 };
/** A file name may start with its kind, as `topic_old-roses.html` does. */
const KIND_PREFIX = /^[a-z]+[_,](?=.)/;
const COUNTER_BITS = 22;
/** A value that is another URL, such as the way back after a login, says nothing about the kind of page. */
const PATH_VALUE = /^(?:%2F|\/|https?(?::|%3A))/i;
const FILE_NAME = /[./]|%2F/;

/** A URL's segments and parameter values, each with the text that stands before it. */
function partsOf(key: string): [before: string, value: string][] {
  const segments = pathOf(key)
    .split('/')
    .slice(1)
    .map((segment): [string, string] => ['/', segment]);
  const parameters = parametersOf(key).map((parameter, index): [string, string] => {
    const [name, value] = nameAndValue(parameter);
    return parameter.includes('=') ? [`${index ? '&' : '?'}${name}=`, value] : [index ? '&' : '?', name];
  });
  return [...segments, ...parameters];
}

/**
 * Sorts URLs into templates, such as `/forum.php?view=topic&id=#`. A number or hash becomes `#`. A word that many URLs
 * have in one place says what kind of page it is and stays; any other names one page, and becomes `*`.
 */
export class Templates {
  /** Counts by hash. A collision only makes a word look common a little sooner. */
  readonly #counts = new Uint16Array(1 << COUNTER_BITS);

  /** Call it once for each URL. */
  add(key: UrlKey): string {
    return this.#templateOf(key, 1);
  }

  /** The template as it would be now. It may be finer than the one that the URL got when it was added. */
  of(key: UrlKey): string {
    return this.#templateOf(key, 0);
  }

  /** A URL of the same template that no site has, by `variant`. Dates stay valid, as a calendar would refuse others. */
  invent(key: UrlKey, variant: 0 | 1): UrlKey {
    const parts = partsOf(key);
    const patterns = partsOf(this.#templateOf(key, 0));
    const segments = pathOf(key).split('/').length - 1;
    const last = parts.findLastIndex(([, value]) => value !== '');
    const hasQuery = parts.length > segments;
    const hasNumber = patterns.some(([, pattern]) => /^[^*]*#/.test(pattern));
    const invented = parts.map(([before, value], index) => {
      const pattern = patterns[index]?.[1] ?? '';
      if (hasQuery && index < segments) return before + value;
      if (/^[^*]*#/.test(pattern) || /^\d+$/.test(value)) return before + farOff(value, variant);
      const isName = hasQuery ? pattern.includes('*') : index === last && (pattern.includes('*') || !hasNumber);
      const kind = KIND_PREFIX.exec(pattern)?.[0] ?? '';
      return before + (isName ? value.replace(/^[^.]*/, kind + nonsense(variant)) : value);
    });
    return asKey(invented.join(''));
  }

  #templateOf(key: UrlKey, step: 0 | 1): string {
    const parts = partsOf(key);
    let shape = 0;
    for (const [before] of parts) shape = mix(shape, hashOf(before));
    let template = '';
    const hashAt = hashesOf(key).length > 0 ? parts.findIndex(([, value]) => hashesOf(value).length > 0) : -1;
    for (const [index, [before, value]] of parts.entries()) {
      // Every revision repeats the names of the same files, which would pass for kinds of page.
      const isFileName = hashAt >= 0 && index !== hashAt && (before === '/' ? index > hashAt : FILE_NAME.test(value));
      if (isFileName || (before.endsWith('=') && PATH_VALUE.test(value))) {
        template += `${before}*`;
        continue;
      }
      const masked = /\d/.test(value) ? maskNumbers(value) : value;
      const place = mix(shape, hashOf(template));
      const all = this.#count(place, step);
      const isCommon = (word: string): boolean => {
        const alike = this.#count(mix(place, hashOf(word)), step);
        return alike >= LITERAL.anyway || (alike >= LITERAL.urls && alike >= all * LITERAL.share);
      };
      const kind = before === '/' ? KIND_PREFIX.exec(masked)?.[0] : undefined;
      const kept = kind && isCommon(kind) ? kind : '';
      const isLiteral = isCommon(masked) || !/[a-z%]/i.test(masked) || masked.startsWith('index.');
      template += before + (isLiteral ? masked : kept + masked.slice(kept.length).replace(/[^#,]+/g, '*'));
    }
    return template;
  }

  #count(hash: number, step: number): number {
    const slot = hash >>> (32 - COUNTER_BITS);
    const count = Math.min((this.#counts[slot] as number) + step, 0xffff);
    this.#counts[slot] = count;
    return count;
  }
}

/** One word, so that an echo of it is easy to tell. The two variants differ in length too. */
export const nonsense = (variant: 0 | 1): string => (variant ? 'sitewalkvqzjhxwkbn' : 'sitewalkxqzvjk');

function farOff(value: string, variant: 0 | 1): string {
  if (/^(?=.*[a-f])[\da-f]{7,}(\.\w+)?$/i.test(value)) return (variant ? 'e0f1d2' : 'f0e1d2') + value.slice(6);
  return value.replace(/(?<!%[\dA-F]?)\d+/, (digits) => {
    const isYear = /^(19|2[01])\d\d([01]\d([0-3]\d)?)?$/.test(digits);
    if (isYear) return String(Number(digits) + (5000 + variant) * 10 ** (digits.length - 4));
    return String(Number(digits.slice(0, 14)) * 2 + 86_400_000 * (variant + 1));
  });
}
