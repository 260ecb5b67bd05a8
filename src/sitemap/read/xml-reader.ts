import { SaxesParser, type SaxesTagNS } from 'saxes';

export type Tag = SaxesTagNS;
export type TextChunks = Iterable<string> | AsyncIterable<string>;

export interface XmlFault {
  code: 'xml' | 'escaping' | 'encoding';
  line: number;
  message: string;
  /** Whether the rest of the file was left unread. */
  isFatal: boolean;
}

export interface XmlListener {
  open(tag: Tag, line: number): void;
  /** An element's text may come in several pieces. */
  text(text: string, line: number, isCdata: boolean): void;
  close(): void;
  fault(fault: XmlFault): void;
}

const MAX_DEPTH = 64;
/** This allows five faults on every entry of a full file. A file with more is not worth reading on. */
const MAX_FAULTS = 250_000;
// After a bare & the parser would read on to the next semicolon, losing entries and the line of the fault.
// So each & that starts no built-in entity is swapped for an undefined one, which it reports on the spot.
const BARE_AMPERSAND = /&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)/g;
const PLACEHOLDER = '&_;';
const UNFINISHED_ENTITY = /&#?\w*$/;
const LONGEST_ENTITY = 32;

/** The parser recovers from these faults. Its errors have no codes, so the start of the message must identify them. */
const RECOVERABLE_FAULTS: [string, XmlFault['code'], string][] = [
  ['undefined entity', 'escaping', 'An & starts no XML entity; write it as &amp;'],
  ['disallowed character.', 'escaping', 'A control character cannot be part of XML; remove it'],
  ['malformed character entity', 'escaping', 'A character reference names no XML character; remove it'],
  [
    'an XML declaration must be at the start',
    'xml',
    'The XML declaration is not at the very start; remove what precedes it',
  ],
];

class FatalXmlError extends Error {}

export const restoreAmpersands = (text: string): string =>
  text.includes('&') ? text.replaceAll(PLACEHOLDER, '&') : text;

/** Parses XML as it arrives, pausing after each chunk. No entity is expanded but XML's own five. */
export async function* readXml(chunks: TextChunks, listener: XmlListener): AsyncGenerator<void> {
  const parser = createParser(listener);
  let carried = '';
  try {
    for await (const chunk of chunks) {
      const text = carried + chunk;
      carried = UNFINISHED_ENTITY.exec(text.slice(-LONGEST_ENTITY))?.[0] ?? '';
      parser.write(text.slice(0, text.length - carried.length).replace(BARE_AMPERSAND, PLACEHOLDER));
      yield;
    }
    parser.write(carried).close();
  } catch (error) {
    if (!(error instanceof FatalXmlError)) throw error;
    listener.fault({ code: 'xml', line: parser.line, message: error.message, isFatal: true });
  }
  yield;
}

function createParser(listener: XmlListener) {
  const parser = new SaxesParser({ xmlns: true, position: false });
  let depth = 0;
  let faults = 0;
  parser.on('opentag', (tag) => {
    if (++depth > MAX_DEPTH) throw new FatalXmlError(`Elements are nested over ${MAX_DEPTH} deep; close each one`);
    if (depth === 1) checkEncoding(parser.xmlDecl.encoding, listener);
    listener.open(tag, parser.line);
  });
  parser.on('closetag', () => {
    depth--;
    listener.close();
  });
  parser.on('text', (text) => listener.text(restoreAmpersands(text), parser.line, false));
  parser.on('cdata', (text) => listener.text(restoreAmpersands(text), parser.line, true));
  parser.on('doctype', (declaration) => {
    if (/^\s+[\w:.-]+\s*$/.test(declaration)) return;
    const message = 'A sitemap takes no DOCTYPE, and nothing that one declares is read; remove it';
    listener.fault({ code: 'xml', line: parser.line, message, isFatal: false });
  });
  parser.on('error', ({ message: reason }) => {
    if (++faults > MAX_FAULTS) throw new FatalXmlError('There are too many faults to read on; correct those above');
    const [, code, message] = RECOVERABLE_FAULTS.find(([start]) => reason.startsWith(start)) ?? [];
    if (code && message) return listener.fault({ code, line: parser.line, message, isFatal: false });
    const remedy = reason.startsWith('unclosed tag') ? 'the file may have been cut short' : 'correct it there';
    throw new FatalXmlError(`The XML is malformed (${reason.slice(0, 120).replace(/\.$/, '')}); ${remedy}`);
  });
  return parser;
}

function checkEncoding(declared: string | undefined, listener: XmlListener): void {
  if (declared === undefined || /^utf-?8$/i.test(declared)) return;
  const message = `The declared encoding is ${declared.slice(0, 40)}; a sitemap must be UTF-8`;
  listener.fault({ code: 'encoding', line: 1, message, isFatal: false });
}
