import { NameTable } from './names.js';

/** What the reader needs to know about a kind of element. */
export interface Tag {
  name: string;
  /** It parts one block of text from the next. */
  block: boolean;
  /** Its attributes are read. */
  read: boolean;
  /** It may stand in the head. Any other ends the head. */
  head: boolean;
  /** Being inside it changes what text and links mean. */
  context: boolean;
  /** Parsers close it without an end tag, so it never piles up. */
  closesItself: boolean;
}

const set = (names: string): Set<string> => new Set(names.split(/\s+/));

const BLOCK = set(`address article aside blockquote body br button caption center dd details dialog div dl dt fieldset
  figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr li main menu nav ol option p pre section summary table td th
  title tr ul`);
const READ = set('a area audio base embed frame iframe img input link meta object script source template video');
const HEAD = set('base basefont bgsound head html link meta noframes noscript script style template title');
const CONTEXT = set('article iframe main noembed noframes noscript script style svg template textarea title video');
const CLOSES_ITSELF = set(
  'area base br col dd dt embed frame hr img input li link meta option p param source td th tr wbr',
);

function describe(name: string): Tag {
  return {
    name,
    block: BLOCK.has(name),
    read: READ.has(name),
    head: HEAD.has(name),
    context: CONTEXT.has(name),
    closesItself: CLOSES_ITSELF.has(name),
  };
}

export const OTHER_TAG: Tag = describe('');
export const TAGS = new NameTable(
  [...new Set([...BLOCK, ...READ, ...HEAD, ...CONTEXT, ...CLOSES_ITSELF])].map(
    (name) => [name, describe(name)] as const,
  ),
);

const ATTRIBUTE_NAMES = [
  'href',
  'xlink:href',
  'src',
  'data',
  'data-src',
  'rel',
  'hreflang',
  'lang',
  'media',
  'type',
  'name',
  'property',
  'itemprop',
  'http-equiv',
  'content',
  'onclick',
  'data-method',
  'data-turbo-method',
  'data-confirm',
  'data-turbo-confirm',
  'poster',
  'width',
  'shadowrootmode',
] as const;

export type AttributeName = (typeof ATTRIBUTE_NAMES)[number];

export const ATTRIBUTES = new NameTable(ATTRIBUTE_NAMES.map((name) => [name, name] as const));
