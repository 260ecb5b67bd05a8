import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { load } from 'cheerio';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseHttpDate, parseIsoDate } from '../../src/http/dates.js';
import { decode } from '../../src/parse/decode.js';
import { parseLinkHeader, parseRefresh, restrictionsOf } from '../../src/parse/directives.js';
import { collect } from '../../src/parse/html/collector.js';
import { PageParser } from '../../src/parse/parser.js';
import { keysOf, listOf } from '../../src/url/key.js';
import { madeOf, SEEDED } from '../support/arbitraries.js';
import { ROOT } from '../support/run.js';

const names = {
  origin: 'https://example.com',
  folder: '/',
  formerOrigins: [],
  aliases: [],
  parameters: { drop: [], keep: [] },
};
const missingPage = { words: ['gone'], varying: 0, length: 100 };
const read = (body, { charset, ...settings } = {}) =>
  new PageParser({ names, trackContent: true, extras: true, ...settings }).read({
    key: '/dir/1',
    body: Buffer.from(body),
    charset,
  });
const linksOf = (...args) => read(...args).links.flatMap(keysOf);

test.for([
  ['noscript', '<noscript><a href="/a">', ['/a']],
  ['noframes', '<frameset><frame src="/f"><noframes><body><a href="/a"></a></noframes>', ['/f', '/a']],
  ['a template', '<template><a href="/no"></a></template><a href="/a">', ['/a']],
  ['a shadow root', '<p><template shadowrootmode="open"><a href="/a"></a></template>', ['/a']],
  ['an iframe’s fallback', '<iframe src="/f"><a href="/no"></a></iframe>', ['/f']],
  ['SVG', '<svg><title/><style/><a xlink:href="/a"/></svg><script>"<a href=/no>"</script><a href="/b">', ['/a', '/b']],
  ['a late base', '<a href="a"></a><base href="/lib/"><base href="/no/">', ['/lib/a']],
  ['a base on another host', '<base href="https://other.test/"><a href="/a">', ['https://other.test/a']],
  [
    'relations',
    '<link rel="next" href="/2"><link rel="alternate" hreflang="de" href="/de"><link rel="stylesheet" href="/no">',
    ['/2', '/de'],
  ],
  ['a slow refresh', '<meta http-equiv="refresh" content="30;url=/a">', ['/a']],
  ['a refresh in noscript', '<noscript><meta http-equiv="refresh" content="0;url=/a"></noscript>', ['/a']],
  ['forms and images', '<form action="/no"><img src="/no.png"><script src="/no.js"></script>', []],
  ['spaces and line ends', '<a href=" /a\r\nb ">', ['/ab']],
])('links in %s', ([, html, links]) => {
  expect(linksOf(html)).toEqual(links);
});

test.for([
  [1, 'A long footer. '.repeat(20), '/a'],
  [3, 'This page has moved.', '/a'],
  [3, 'A whole story. '.repeat(20), undefined],
])('a refresh after %i s is a redirect only if the page is not there to be read', ([seconds, text, target]) => {
  expect(read(`<p>${text}</p><meta http-equiv="refresh" content="${seconds};url=/a">`).redirect).toBe(target);
});

test('a query is written in the page’s encoding, and a path in UTF-8', () => {
  const shiftJis = Buffer.from('<a href="/\x93\x8c?q=\x93\x8c&#x1F600;">', 'latin1');
  expect(linksOf(shiftJis, { charset: 'shift_jis' })).toEqual(['/%E6%9D%B1?q=%93%8C%26%23128512%3B']);
  expect(linksOf(Buffer.from(`<!--${' '.repeat(2000)}--><meta charset="koi8-r"><a href="/?\xc1">`, 'latin1'))).toEqual([
    '/?%C1',
  ]);
});

test.for([
  ['after a tracking image in noscript', '<noscript><img src="/t"></noscript><link rel="canonical" href="/c">', '/c'],
  ['after an image', '<img src="/t"><link rel="canonical" href="/c">', undefined],
  ['with a language', '<link rel="canonical" hreflang="de" href="/c">', undefined],
  ['beside a different one', '<link rel="canonical" href="/c"><link rel="canonical" href="/d">', undefined],
])('a canonical %s', ([, html, canonical]) => {
  expect(read(html).canonical).toBe(canonical);
});

test('`linksIn` picks links, and the head still counts', () => {
  const html =
    '<link rel="canonical" href="/c"><nav><a href="/no"></a></nav><main><div><a href="a"></a></div></main><a class="x" href="/b">';
  expect(read(html, { linksIn: 'main, main div, a.x' })).toMatchObject({
    links: [['/dir/a', '/b'], [], []].map(listOf),
    canonical: '/c',
  });
  expect(read('<div>'.repeat(5000), { linksIn: 'main' }).tooLarge).toContain('too deeply nested');
});

test('a page’s own dates come best first', () => {
  const jsonLd =
    '<script type="application/ld+json">{"@graph":[{"dateModified":"2020-03-04T05:06:07+01:00"}]}</script>';
  const html = `<meta name="DCTERMS.modified" content="2019-01-02"><script type="application/ld+json">{"dateModified</script>${jsonLd}`;
  expect(read(html).dates).toEqual([Date.parse('2020-03-04T04:06:07Z'), Date.parse('2019-01-02')]);
});

test('dates are read by their shape', () => {
  expect(parseHttpDate('Tue, 05 Mar 2024 11:00:00 +0100')).toBe(Date.parse('2024-03-05T10:00:00Z'));
  expect(parseHttpDate('Tuesday, 05-Mar-96 10:00:00 GMT')).toBe(Date.parse('1996-03-05T10:00:00Z'));
  expect(['Fri, 30 Feb 2024 10:00:00 GMT', '120', 'Tue, 05 Xyz 2024 10:00:00 GMT'].map(parseHttpDate)).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
  expect(parseIsoDate('2024-03-05 10:00')).toBe(Date.parse('2024-03-05T10:00:00Z'));
});

test.for([
  ['max-image-preview:none', false],
  ['max-image-preview: none, noindex', true],
  ['unavailable_after: Tue, 05 Mar 2094 10:00:00 GMT, noindex', true],
  ['googlebot: noindex', true],
  ['otherbot: nofollow, noindex', false],
  ['otherbot: nofollow, bingbot: none', true],
  ['NOINDEX FOLLOW', true],
])('"%s" means noindex: %s', ([line, noindex]) => {
  expect(restrictionsOf([line]).noindex).toBe(noindex);
});

test('Refresh and Link follow their grammars', () => {
  expect(['0; URL = "a b', '3.5,a', '1', 'url=a', '0;;a'].map(parseRefresh).slice(0, 4)).toEqual([
    { seconds: 0, href: 'a b' },
    { seconds: 3, href: 'a' },
    { seconds: 1, href: '' },
    undefined,
  ]);
  expect(
    parseLinkHeader(['</a,b>; title="x, <y>"; rel="Canonical next"; rel=prev, </c>; rel=canonical; anchor="/d"']),
  ).toEqual([{ href: '/a,b', rels: ['canonical', 'next'] }]);
});

test('the reader survives any bytes', () => {
  const markup =
    `< > </ <a <base <link <meta <svg> <noframes> <title> <script> <template> <video <img <!-- --> <![CDATA[ href= src= rel=canonical
    http-equiv=refresh content= charset= iso-2022-kr utf-16 " ' & &# ; ? % 0 http: // [ type=application/ld+json { } null`.split(
      /\s+/,
    );
  const bodies = fc.oneof(fc.uint8Array({ maxLength: 300 }), madeOf([...markup, ' ', ' '], 40));
  const property = fc.property(
    bodies,
    fc.constantFrom(undefined, 'utf-16le', 'iso-2022-kr', 'x-user-defined', 'gbk', '"'),
    (body, charset) => {
      for (const link of linksOf(body, { charset, missingPage })) expect(link).toMatch(/^(\/|!|https?:\/\/)/);
    },
  );
  fc.assert(property, { ...SEEDED, numRuns: 3000 });
});

describe('our links equal cheerio’s', () => {
  function expectSameLinks(html, name) {
    const $ = load(html, { scriptingEnabled: false });
    $('template').remove();
    const found = $(
      'a[href], area[href], frame[src], iframe[src], link[href]:is([rel~=next i], [rel~=prev i], [rel~=previous i])',
    ).toArray();
    const theirs = new Set(found.map(({ attribs }) => (attribs.href ?? attribs.src).split('#')[0]));
    expect([...collect(html).links.keys()].sort(), name).toEqual([...theirs].sort());
  }

  test('on the fixture sites', () => {
    const folder = join(ROOT, 'fixtures/sites');
    for (const name of readdirSync(folder).filter((one) => !/xhtml|traps-real/.test(one))) {
      const { routes = {} } = JSON.parse(readFileSync(join(folder, name), 'utf8'));
      for (const { body } of Object.values(routes).flat()) if (body) expectSameLinks(body, name);
    }
  });

  const MANUALS = ['postgresql-doc-15/html', 'sqlite3', 'apache2-doc/manual/en', 'python3.11/html/tutorial'].map(
    (name) => `/usr/share/doc/${name}`,
  );
  const installed = MANUALS.filter(existsSync);
  test('on the real pages of Debian’s manuals', ({ skip }) => {
    if (installed.length === 0 && !process.env.SITEWALK_SKIP_NOTHING) {
      process.stderr.write('Skipped the comparison with cheerio on real pages: postgresql-doc-15 is not installed.\n');
      skip();
    }
    const files = installed.flatMap((folder) =>
      readdirSync(folder)
        .filter((name) => name.endsWith('.html'))
        .slice(0, 150)
        .map((name) => join(folder, name)),
    );
    expect(files.length).toBeGreaterThan(10);
    for (const file of files) expectSameLinks(decode(readFileSync(file)), file);
  });
});

test('a NUL in a link neither splits it nor hides the next', () => {
  expect(linksOf('<a href="http://[\0"><a href="/a\0b"><a href="/c">')).toEqual(['!http://[\uFFFD', '/a%00b', '/c']);
});
