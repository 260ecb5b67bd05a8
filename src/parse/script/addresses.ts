import { MAX_URL_LENGTH } from '../../url/escapes.js';

/** What a text looks like, as an address. */
export type Shape =
  /** A file that can only be read, such as `a.htm` or `a.pdf`. */
  | 'file'
  /** A program, such as `a.asp`, which may be a page or may do something. */
  | 'program'
  /** A path with no extension, such as `/about` or `news/`. */
  | 'path'
  /** Anything else that a browser would take, such as `contact`. */
  | 'word';

const FILE = /[^/.\s]\.(?:[sx]?html?|pdf|rtf|docx?|xlsx?|pptx?|od[tsp])$/i;
const PROGRAM = /[^/.\s]\.(?:php\d?|phtml|aspx?|jspx?|cfml?|cgi|pl|do|action|nsf|dll)(?:\/|$)/i;
const OTHER_EXTENSION = /\.[a-z]\w{0,5}$/i;
/** Code, patterns, selectors, templates and other schemes. An empty last value is where a script adds its own. */
const NO_ADDRESS = /[\p{Cc}<>"{}|^*$\\`]|^(?!https?:\/\/)[^/?]*:|\/:|^[.#][^./]|[=?&]$/iu;
const FOR_PROGRAMS = /(?:^|[/_.-])(?:apis?|ajax|xhr|json|(?:xml)?rpc|graphql|rest|v\d)(?:[/_.-]|$)/i;

/** Undefined for what cannot be the address of a page. */
export function shapeOf(text: string): Shape | undefined {
  if (text.length > MAX_URL_LENGTH) return undefined;
  const href = text.trim().replace(/#.*/s, '');
  if (href === '' || NO_ADDRESS.test(href)) return undefined;
  const path = href.replace(/\?.*/, '').replace(/^(?:https?:)?\/\/[^/]*/i, '/');
  // A file's name may have a few spaces, but a sentence that ends in one is no address.
  if (path.split(' ').length > 3) return undefined;
  if (FILE.test(path)) return 'file';
  if (PROGRAM.test(path)) return 'program';
  if (OTHER_EXTENSION.test(path) || path.includes(' ')) return undefined;
  return /^\.{0,2}\/|\/$/.test(path) && /[a-z\d]/i.test(path) ? 'path' : 'word';
}

/** Whether a path names an interface for programs. A manual's `api/index.html` is still a page. */
export const isEndpoint = (href: string): boolean =>
  shapeOf(href) !== 'file' && FOR_PROGRAMS.test(href.replace(/\?.*/s, ''));

/** Whether a text reads as the caption of a menu's item: it has a capital, a space or a letter beyond ASCII. */
export const isCaption = (text: string): boolean =>
  /^[^\0/.#_=]/.test(text) && /[A-Z\s\x80-\uffff]/.test(text) && !/^(?:GET|POST|PUT|PATCH|DELETE)$|=/.test(text);

/** The addresses in a text of several fields, such as `News|news.htm|_top` or `text=News;url=/news/;`. */
export function addressesAmongFields(text: string): string[] {
  const isNamed = /^\w{1,20}=/.test(text);
  const fields = text.split(isNamed && !text.includes('?') ? /[;|,&\t]/ : /[;|,^\t]|(?<=\w)\*/);
  if (fields.length === 1 && !isNamed) return [];
  const hasCaption = fields.slice(0, 4).some(isCaption);
  return fields.flatMap((field) => {
    const [, name = '', value = ''] = /^\s*(?:(\w{1,20})=)?(.*)/s.exec(field) ?? [];
    const shape = shapeOf(value);
    const isLink = /url|link|href/i.test(name) || (name === '' && hasCaption);
    return shape === 'file' || (isLink && (shape === 'program' || shape === 'path')) ? [value.trim()] : [];
  });
}
