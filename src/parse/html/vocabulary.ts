import { CONTROL_ATTRIBUTES, CONTROL_ELEMENTS } from '../controls/control-tag.js';
import { EXTRACTORS } from '../extract/index.js';
import type { LinkExtractor } from '../extract/link.js';
import { NameTable } from './name-table.js';

/** What the reader needs to know about a kind of element. */
export interface ElementKind {
  name: string;
  /** Below KIND_COUNT. */
  number: number;
  /** It parts one block of text from the next. */
  block: boolean;
  /** Its attributes are read. */
  read: boolean;
  /** It may stand in the head. Any other ends the head. */
  head: boolean;
  /** Being inside it changes what text and links mean. */
  context: boolean;
  /** The tokenizer reads what follows as one run of text, up to its end tag. */
  raw: boolean;
  /** Parsers close it without an end tag, so it never piles up. */
  closesItself: boolean;
  /** It is part of a form, a script or an embedded object. */
  control: boolean;
  extractors: LinkExtractor[];
}

const set = (names: string): Set<string> => new Set(names.split(/\s+/));

const BLOCK = set(`address article aside blockquote body br button caption center dd details dialog div dl dt fieldset
  figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr li main menu nav ol option p pre section summary table td th
  title tr ul`);
const CONTROL = set(CONTROL_ELEMENTS);
const READ = new Set([
  ...CONTROL,
  ...set('audio base embed form img input link meta object script source template video'),
  ...EXTRACTORS.flatMap(({ elements }) => elements),
]);
const HEAD = set('base basefont bgsound head html link meta noframes noscript script style template title');
const CONTEXT = set(
  'article aside footer iframe main nav noembed noframes noscript script style svg template textarea title video',
);
const RAW = set('iframe noembed noframes plaintext script style textarea title xmp');
const CLOSES_ITSELF = set(
  'area base br col dd dt embed frame hr img input li link meta option p param source td th tr wbr',
);

function describe(name: string, number: number): ElementKind {
  return {
    name,
    number,
    block: BLOCK.has(name),
    read: READ.has(name),
    head: HEAD.has(name),
    context: CONTEXT.has(name),
    raw: RAW.has(name),
    closesItself: CLOSES_ITSELF.has(name),
    control: CONTROL.has(name),
    extractors: EXTRACTORS.filter(({ elements }) => elements.includes(name)),
  };
}

/** A property's name is interned, so these compare with literals by pointer. */
const interned = (names: Set<string>): string[] => Object.keys(Object.fromEntries(names.entries()));

const NAMES = interned(new Set([...BLOCK, ...READ, ...HEAD, ...CONTEXT, ...RAW, ...CLOSES_ITSELF]));

export const KIND_COUNT = NAMES.length + 1;
export const OTHER_ELEMENT: ElementKind = describe('', NAMES.length);
export const ELEMENTS = new NameTable(NAMES.map((name, number) => [name, describe(name, number)] as const));

const READ_ATTRIBUTES = new Set([
  ...set(`content data data-src href hreflang http-equiv itemprop lang media method name poster property rel
  shadowrootmode src type width`),
  ...set(CONTROL_ATTRIBUTES),
  ...EXTRACTORS.flatMap(({ attributes }) => attributes),
]);

export const ATTRIBUTES = new NameTable(interned(READ_ATTRIBUTES).map((name) => [name, name] as const));
