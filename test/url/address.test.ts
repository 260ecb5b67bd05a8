import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Glob } from '../../src/url/glob.js';
import { folderOf, isOnSite, SiteUrls } from '../../src/url/key.js';
import { LinkResolver } from '../../src/url/resolver.js';
import { hrefs, SEEDED } from '../support/arbitraries.js';

const ORIGIN = 'https://example.com';
const site = (more = {}) =>
  new SiteUrls({
    origin: ORIGIN,
    folder: '/',
    formerOrigins: [],
    aliases: [],
    parameters: { drop: [], keep: [] },
    ...more,
  });
const HEX = 'a1'.repeat(16);

test.for([
  ['/a?utm_source=x&id=1&fbclid=y#top', '/a?id=1'],
  [`/a;jsessionid=${HEX}?x=1`, '/a?x=1'],
  ['/(S(lit3py55t21z5v55vlm25s55))/a.aspx', '/a.aspx'],
  [`/t.php?s=${HEX}&t=1`, `/t.php?s=${HEX}&t=1`],
  ['/a?PHPSESSID=q&CFID=1&CFTOKEN=2', '/a'],
  ['/a?sid=48213&s=tea&session=keynote', '/a?sid=48213&s=tea&session=keynote'],
  ['/a?order=desc&cat=2&orderby=whatever&sort=price_asc', '/a?cat=2'],
  ['/a?order=primates&dir=images', '/a?order=primates&dir=images'],
  [`/a?NewsID=${HEX}&sortkey=B`, `/a?NewsID=${HEX}&sortkey=B`],
  ['/files/?C=M;O=A', '/files/'],
  ['/git?p=x;a=log;order=desc', '/git?p=x;a=log'],
  ['/%7ejoe/caf%c3%a9/a^b/50%/[1]', '/~joe/caf%C3%A9/a%5Eb/50%25/%5B1%5D'],
  ['/a%2Fb?x=%26', '/a%2Fb?x=%26'],
  ['http://www.example.com/a', '/a'],
  ['https://user:pw@example.com./a', '/a'],
  ['https://example.com:8443/a', 'https://example.com:8443/a'],
  ['https://blog.example.com/a', 'https://blog.example.com/a'],
])('%s is %s', ([url, key]) => {
  expect(site().ofText(url)).toBe(key);
});

test.for(['bücher.example', 'b%C3%BCcher.example', 'xn--bcher-kva.example'])('%s is one host', (host) => {
  expect(site({ origin: 'https://xn--bcher-kva.example' }).ofText(`https://${host}/a`)).toBe('/a');
});

test('the user may drop and keep parameters', () => {
  const siteUrls = site({ parameters: { drop: ['ref', 'filter_*'], keep: ['order'] } });
  expect(siteUrls.ofText('/a?REF=1&filter_size[]=m&order=desc&referrer=2')).toBe('/a?order=desc&referrer=2');
});

test('normalising twice equals once, and gives only legal characters', () => {
  const siteUrls = site();
  const property = fc.property(hrefs, (href) => {
    const url = URL.parse(href, `${ORIGIN}/a/b`);
    fc.pre(url?.origin === ORIGIN);
    const once = siteUrls.of(url);
    expect(siteUrls.of(new URL(ORIGIN + once))).toBe(once);
    expect(once).toMatch(/^(?:[\w\-.~!$&'()*+,;=:@/?]|%[\dA-F]{2})+$/);
  });
  fc.assert(property, { ...SEEDED, numRuns: 5000 });
});

test('the quick way and the cache resolve a link as the URL parser does', () => {
  const siteUrls = site();
  const resolver = new LinkResolver(siteUrls);
  const property = fc.property(
    hrefs,
    fc.constantFrom('/', '/a', '/a/b/c?x=/y/', '/a/b/d', '/a//b/'),
    (written, key) => {
      const href = written.split('#')[0];
      const url = URL.parse(href, ORIGIN + key);
      fc.pre(url?.protocol.startsWith('http') === true);
      const found = resolver.plain(href, folderOf(key)) ?? resolver.resolve(href, { key, encoding: () => 'UTF-8' }).key;
      expect(found).toBe(siteUrls.of(url));
      expect(isOnSite(found) || url.origin !== ORIGIN).toBe(true);
    },
  );
  fc.assert(property, { ...SEEDED, numRuns: 10_000 });
});

test.for([
  ['/blog/*', '/blog/2020/a', true],
  ['/blog', '/blog/a', true],
  ['/blog', '/old/blog', false],
  ['/blog/$', '/blog/a', false],
  ['/$', '/', true],
  ['*.pdf$', '/a.pdf.html', false],
  ['*.pdf$', '/a.pdf.pdf', true],
  ['print=1', '/a?x=2&print=1', true],
  ['/*?page=', '/list?page=2', true],
  ['/größe/*', '/gr%C3%B6%C3%9Fe/a', true],
  ['https://example.com/a/*', '/a/b', true],
  ['/a*a$', '/a', false],
])('the pattern %s on %s is %s', ([pattern, key, matches]) => {
  expect(new Glob(pattern).matches(key)).toBe(matches);
});
