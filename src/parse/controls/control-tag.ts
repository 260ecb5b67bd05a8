import { unescaped } from '../../url/escapes.js';
import { type Control, type Guess, guessOf } from '../leads.js';
import { addressesAmongFields, isEndpoint, shapeOf } from '../script/addresses.js';
import { NOT_FOR_VISITORS } from '../script/names.js';
import { EFFECT, type Scan, scanScript } from '../script/scan.js';
import { hashOf } from '../text/words.js';

/** What one tag offers besides a plain link. */
export interface TagLeads {
  guesses: Guess[];
  /** Set when its code gave no address, and may lead somewhere. */
  control: Control | undefined;
  /** What its handlers do, together. See EFFECT. */
  effects: number;
  calls: string[];
  templates: string[];
  /** What it does once the page has loaded. */
  onLoad: Scan | undefined;
}

/** The elements whose meaning depends on those around them. */
export const CONTROL_ELEMENTS = 'button embed form ilayer input layer object option param script select textarea';
export const CONTROL_ATTRIBUTES = 'action disabled flashvars formaction formmethod value';

const HANDLER = /^on(?:click|dblclick|change|mousedown|mouseup|submit|load)$/;
/** A data attribute with such a name says where a click leads. */
const LINK_DATA = /-(?:href|link|goto|location|destination)$/;
const ASKING_DATA = /^data-(?:\w+-)?(?:confirm|method)$/;
const LOADING_DATA = /src|remote|fetch|post|load|submit|update|delete|auto|search|-cm-|track/;
const CACHE_SIZE = 2000;
const MAX_CACHED_LENGTH = 20_000;
const LETTERS = { a: 97, d: 100, n: 110, o: 111 };

/** A quick test for a handler or a data attribute, which any element may have. */
export function mayBeControlAttribute(html: string, start: number): boolean {
  const first = html.charCodeAt(start) | 32;
  if (first === LETTERS.o) return (html.charCodeAt(start + 1) | 32) === LETTERS.n;
  return first === LETTERS.d && (html.charCodeAt(start + 1) | 32) === LETTERS.a && html[start + 4] === '-';
}

const scans = [new Map<string, Scan>(), new Map<string, Scan>()] as const;

/** A site repeats its inline scripts and handlers on page after page. */
export function scanOnce(code: string, isControl: boolean): Scan {
  if (code.length > MAX_CACHED_LENGTH) return scanScript(code, isControl);
  const cache = scans[isControl ? 1 : 0];
  let scan = cache.get(code);
  if (!scan) {
    // A slice would keep its whole page alive.
    const copy = structuredClone(code);
    if (cache.size >= CACHE_SIZE) cache.clear();
    scan = scanScript(copy, isControl);
    cache.set(copy, scan);
  }
  return scan;
}

function dataAddresses(name: string, value: string): string[] {
  if (!/[./]/.test(value) || NOT_FOR_VISITORS.test(name) || LOADING_DATA.test(name) || isEndpoint(value)) return [];
  const shape = shapeOf(value);
  const isLink = LINK_DATA.test(name) || name === 'data-url';
  return shape === 'file' || (shape && shape !== 'word' && isLink) ? [value] : [];
}

/** The addresses in the parameter of an applet or a movie. */
export function parameterAddresses(name: string, value: string): string[] {
  if (/^flashvars$/i.test(name)) return addressesAmongFields(value.split('&').map(unescaped).join('\t'));
  const fields = addressesAmongFields(value);
  const shape = shapeOf(value);
  const isAddress = shape === 'file' || shape === 'program' || (shape === 'path' && /url|link|href/i.test(name));
  return fields.length === 0 && isAddress ? [value] : fields;
}

function controlOf(code: string, effects: number, calls: string[]): Control | undefined {
  const hash = hashOf(code);
  if (effects & EFFECT.submits) return { kind: 'postback', hash };
  if (effects & EFFECT.asks) return undefined;
  if (effects & EFFECT.computesAddress) return { kind: 'computed', hash };
  return calls.length > 0 ? { kind: 'script', hash, calls } : undefined;
}

/** Reads a tag's handlers, `javascript:` URL and data attributes. `attributes` holds names and values by turns. */
export function leadsOfTag(attributes: readonly string[]): TagLeads | undefined {
  let guesses: Guess[] | undefined;
  let codes: string[] | undefined;
  let onLoad: Scan | undefined;
  let [isLink, isNofollow, effects] = [false, false, 0];
  for (let index = 0; index < attributes.length; index += 2) {
    const [name, value] = [attributes[index] as string, attributes[index + 1] as string];
    if (name === 'href') {
      if (value.includes(':') && /^\s*javascript:/i.test(value)) codes = [...(codes ?? []), unescaped(value)];
      else isLink = value !== '' && !value.startsWith('#');
    } else if (name === 'rel') isNofollow = /nofollow/i.test(value);
    else if (!mayBeControlAttribute(name, 0)) continue;
    else if (name === 'onload') onLoad = scanOnce(value, true);
    else if (HANDLER.test(name)) codes = [...(codes ?? []), value];
    else if (ASKING_DATA.test(name)) effects |= EFFECT.asks;
    else if (name.startsWith('data-'))
      for (const href of dataAddresses(name, value)) guesses = [...(guesses ?? []), { href, kind: 'data-attribute' }];
  }
  if (!guesses && !codes && !onLoad && !effects) return undefined;

  const found = (codes ?? []).map((code) => scanOnce(code, true));
  for (const scan of found) effects |= scan.effects;
  const calls = found.flatMap((scan) => scan.calls);
  // A real link's data attributes are for other purposes, since its href says where it leads.
  const all = [...found.flatMap(({ addresses }) => addresses.map(guessOf)), ...((!isLink && guesses) || [])];
  return {
    // A nofollow link would not get a URL with a query listed either.
    guesses: all
      .filter(({ href }) => !isNofollow || !href.includes('?'))
      .map((guess) => ({
        ...guess,
        isAction: guess.isAction || (effects & EFFECT.asks) !== 0 || undefined,
        calls: calls.length > 0 ? [...new Set([...(guess.calls ?? []), ...calls])] : guess.calls,
      })),
    control: all.length > 0 || isLink ? undefined : controlOf(codes?.join() ?? '', effects, calls),
    effects,
    calls,
    templates: found.flatMap(({ templates }) => templates),
    onLoad,
  };
}
