import { decodeHTMLAttribute } from 'entities/decode';
import fc from 'fast-check';
import { Tokenizer } from 'htmlparser2';
import { expect, test } from 'vitest';
import { collect } from '../../src/parse/html/collector.js';
import { FORM } from '../../src/parse/html/tag.js';
import { Tokens } from '../../src/parse/html/tokens.js';
import { ELEMENTS, OTHER_ELEMENT } from '../../src/parse/html/vocabulary.js';
import { BLOCK, BlockCursor } from '../../src/parse/text/blocks.js';
import { BUFFER_LENGTH, TextBuffer } from '../../src/parse/text/buffer.js';

/** Lists tokens, with neighbouring pieces of text joined. */
class Log {
  entries = [];
  inSvg = false;

  constructor(html) {
    this.html = html;
  }

  onText(start, end) {
    const before = typeof this.entries.at(-1) === 'string' ? this.entries.pop() : '';
    this.entries.push(before + this.html.slice(start, end));
  }

  onTag(tag) {
    this.add(tag.kind, tag.form, tag.attribute('href'), tag.attribute('rel'));
  }

  add({ name }, form, href, rel) {
    if (name === 'svg') this.inSvg = form === FORM.start;
    this.entries.push([name, form, href, rel]);
  }
}

function tokensOf(html, xhtml = false) {
  const log = new Log(html);
  new Tokens(new TextBuffer(html), xhtml, log).read(0, html.length);
  return log.entries;
}

/** What htmlparser2 reports when it is given the whole page. */
function plainTokensOf(html, xhtml = false) {
  const log = new Log(html);
  const kindAt = (start, end) => ELEMENTS.find(html, start, end) ?? OTHER_ELEMENT;
  let [kind, attributes, name, value] = [];
  const add = (form) =>
    log.add(kind, form, ...['href', 'rel'].map((key) => (kind.read ? attributes.get(key) : undefined)));
  const callbacks = {
    isInForeignContext: () => log.inSvg,
    onopentagname: (start, end) => ([kind, attributes] = [kindAt(start, end), new Map()]),
    onattribname: (start, end) => ([name, value] = [html.slice(start, end).toLowerCase(), '']),
    onattribdata: (start, end) => (value = decodeHTMLAttribute(html.slice(start, end))),
    onattribend: () => attributes.has(name) || attributes.set(name, value),
    onopentagend: () => add(FORM.start),
    onselfclosingtag: () => add(FORM.selfClosing),
    onclosetag: (start, end) => log.add(kindAt(start, end), FORM.end),
    ontext: (start, end) => start < 0 || log.onText(start, end),
  };
  const listener = new Proxy(callbacks, { get: (known, key) => known[key] ?? (() => {}) });
  const tokenizer = new Tokenizer({ decodeEntities: false, recognizeSelfClosing: xhtml }, listener);
  tokenizer.write(html);
  tokenizer.end();
  return log.entries;
}

const NAMES = 'a A p div span script style title textarea xmp iframe noembed noframes plaintext svg link s t'.split(
  ' ',
);
const SCRAPS = [
  ...NAMES.flatMap((name) => [`<${name}>`, `</${name}>`, `<${name} `, `</${name} `, `<${name}/>`]),
  ...'<|>|</|/>|/|=|"|\'| |\n|text|é|㸼|㰾|<!--|-->|--!>|<!|<?|<![CDATA[|]]>|<!doctype html>|&amp;'.split('|'),
  ...['<a href="x">', '<a href="y">', '<a href="x>y">', ' href=', ' href="z"', " rel='nofollow'", '<a href=x rel=y>'],
  ...[
    '<a href="',
    '<a rel="',
    "<a rel='",
    '<a href=x"',
    '">',
    '"/>',
    '" rel="',
    '\' href="',
    '<a "',
    '<!-- "',
    '" -->',
  ],
];

test('remembered tags give the tokens that htmlparser2 gives for the whole page', () => {
  const page = fc.array(fc.constantFrom(...SCRAPS), { maxLength: 24, size: 'max' }).map((scraps) => scraps.join(''));
  const property = fc.property(page, fc.boolean(), (html, xhtml) => {
    // htmlparser2 does not know that a script may hold another inside a comment.
    fc.pre(!/<script.*<!--.*<script/s.test(html));
    const expected = plainTokensOf(html, xhtml);
    // A tag is kept when it comes for the second time, and used from the third.
    for (let reading = 0; reading < 3; reading++) expect(tokensOf(html, xhtml)).toEqual(expected);
  });
  fc.assert(property, { seed: 8, numRuns: Number(process.env.PROPERTY_RUNS ?? 4000) });
});

test('tokens stay right across the edges of the window, and when the cache fills up', () => {
  const tags = Array.from({ length: 25_000 }, (_, n) => `<a href="/${'é'.repeat(n % 211)}/${n}">`.repeat(3) + n);
  const html = `${tags.join('')}<a href="${'long'.repeat(BUFFER_LENGTH)}">`;
  expect(JSON.stringify(tokensOf(html))).toBe(JSON.stringify(plainTokensOf(html)));
});

test('a block hashes alike wherever a tag cuts its text, and however long it is', () => {
  const words = fc.array(fc.constantFrom('May', 'page', ' ', '12', '日本', '-', 'x'.repeat(BUFFER_LENGTH - 3)));
  const property = fc.property(words, fc.nat(), (list, place) => {
    const text = list.join('');
    const cut = place % (text.length + 1);
    expect(collect(`<p>${text.slice(0, cut)}<b>${text.slice(cut)}`).blocks).toEqual(collect(`<p>${text}`).blocks);
  });
  fc.assert(property, { seed: 8, numRuns: 300 });
});

test('a clock makes no table of figures, but a timetable does', () => {
  const hasTable = (html) => {
    for (const block = new BlockCursor(collect(html).blocks); block.next(); ) if (block.bits & BLOCK.table) return true;
    return false;
  };
  expect(hasTable('<p>No events<p>Made on 14.03.2024 at 18:27:05')).toBe(false);
  expect(hasTable(['08:15', '09:20', '11:05', '14:30', '17:25'].map((time) => `<td>${time}`).join(''))).toBe(true);
});

test('a tag that the page breaks off in is no text', () => {
  expect(tokensOf('Hello<br /')).toEqual(['Hello']);
});
