import { unescaped } from '../../url/escapes.js';
import type { Control, Guess, Invocation } from '../leads.js';
import { addressesAmongFields, isEndpoint, shapeOf } from '../script/addresses.js';
import { NOT_FOR_VISITORS } from '../script/names.js';
import { EFFECT, type Scan, scanScript } from '../script/scan.js';
import { hashOf } from '../text/words.js';

/** What one tag offers besides a plain link. */
export interface TagLeads {
  guesses: Guess[];
  invocations: Invocation[];
  /** Set when its code gave no address, and may lead somewhere. */
  control: Control | undefined;
  /** What its handlers do, together. See EFFECT. */
  effects: number;
  calls: string[];
  /** The addresses that they make of a field's value. */
  templates: string[];
  /** What it does once the page has loaded. */
  onLoad: Scan | undefined;
}

/** The elements whose meaning depends on those around them. */
export const CONTROL_ELEMENTS = 'button embed form ilayer input layer object option param script select textarea';
export const CONTROL_ATTRIBUTES = 'action disabled flashvars formaction formmethod value';

const HANDLER = /^on(?:click|dblclick|change|mousedown|mouseup|submit)$/;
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

function isAddressData(name: string, value: string): boolean {
  if (!/[./]/.test(value) || NOT_FOR_VISITORS.test(name) || LOADING_DATA.test(name) || isEndpoint(value)) return false;
  const shape = shapeOf(value);
  const isLink = LINK_DATA.test(name) || name === 'data-url';
  return shape === 'file' || (shape !== undefined && shape !== 'word' && isLink);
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

/** Adds to a guess what a control's handlers do on the way to it. */
export function behind<Lead extends Guess | Invocation>(
  lead: Lead,
  handlers: (Pick<TagLeads, 'calls' | 'effects'> | undefined)[],
): Lead {
  const calls = new Set([...(lead.calls ?? []), ...handlers.flatMap((one) => one?.calls ?? [])]);
  const isAction = lead.isAction || handlers.some((one) => (one?.effects ?? 0) & EFFECT.asks) || undefined;
  return { ...lead, isAction, calls: calls.size > 0 ? [...calls] : undefined };
}

/** What a tag's attributes hold. */
interface Parts {
  /** The code that a click or a choice runs. */
  codes: string[];
  onLoad?: string;
  /** The addresses in its data attributes. */
  data: string[];
  asks?: boolean;
  href?: string;
  rel?: string;
  value?: string;
}

/** Tooltips and drop-down menus are often given their links as markup. Other code that runs on hovering is cosmetic. */
const isHandler = (name: string, code: string): boolean =>
  HANDLER.test(name) || (name === 'onmouseover' && /<a\s/i.test(code));

const isScriptUrl = (name: string, value: string): boolean =>
  name === 'href' && value.includes(':') && /^\s*javascript:/i.test(value);

/** False for the great many tags that have no handler, data attribute or `javascript:` URL. */
function mayLead(attributes: readonly string[]): boolean {
  for (let index = 0; index < attributes.length; index += 2) {
    const name = attributes[index] as string;
    if (mayBeControlAttribute(name, 0) || isScriptUrl(name, attributes[index + 1] as string)) return true;
  }
  return false;
}

function partsOf(attributes: readonly string[]): Parts | undefined {
  const parts: Parts = { codes: [], data: [] };
  for (let index = 0; index < attributes.length; index += 2) {
    const [name, value] = [attributes[index] as string, attributes[index + 1] as string];
    if (isScriptUrl(name, value)) parts.codes.push(unescaped(value));
    else if (name === 'href' || name === 'rel' || name === 'value') parts[name] = value;
    else if (name === 'onload') parts.onLoad = value;
    else if (isHandler(name, value)) parts.codes.push(value);
    else if (ASKING_DATA.test(name)) parts.asks = true;
    else if (name.startsWith('data-') && isAddressData(name, value)) parts.data.push(value);
  }
  return parts.codes.length + parts.data.length > 0 || parts.onLoad || parts.asks ? parts : undefined;
}

/** Reads a tag's handlers, `javascript:` URL and data attributes. `attributes` holds names and values by turns. */
export const leadsOfTag = (attributes: readonly string[]): TagLeads | undefined =>
  mayLead(attributes) ? readLeads(attributes) : undefined;

function readLeads(attributes: readonly string[]): TagLeads | undefined {
  const parts = partsOf(attributes);
  if (!parts) return undefined;
  const { codes, onLoad, data, asks, href = '', rel = '', value = '' } = parts;
  const scans = codes.map((code) => scanOnce(code, true));
  const effects = scans.reduce<number>((all, scan) => all | scan.effects, asks ? EFFECT.asks : 0);
  const calls = scans.flatMap((scan) => scan.calls);
  const guesses = scans.flatMap((scan) => scan.guesses);
  // A real link says where it leads, so its data attributes and the arguments in its handlers are for other purposes.
  const isLink = /^[^#]/.test(href);
  if (!isLink) guesses.push(...data.map((address): Guess => ({ href: address, kind: 'data-attribute' })));
  if (codes.some((code) => code.includes('this.value')) && shapeOf(value) === 'file')
    guesses.push({ href: value, kind: 'jump-menu' });
  const control = guesses.length > 0 || isLink ? undefined : controlOf(codes.join(), effects, calls);
  // A nofollow link would not get a URL with a query listed either.
  const isNofollow = /nofollow/i.test(rel);
  const invocations = isLink || isNofollow ? [] : scans.flatMap((scan) => scan.invocations);
  const handlers = [{ calls, effects }];
  return {
    guesses: guesses.filter((guess) => !isNofollow || !guess.href.includes('?')).map((one) => behind(one, handlers)),
    invocations: invocations.map((one) => behind({ ...one, control: control?.hash }, handlers)),
    control,
    effects,
    calls,
    templates: scans.flatMap(({ templates }) => templates.flatMap(({ name, text }) => (name ? [] : text))),
    onLoad: onLoad === undefined ? undefined : scanOnce(onLoad, true),
  };
}
