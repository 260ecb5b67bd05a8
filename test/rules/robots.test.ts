import { expect, test } from 'vitest';
import { robotsText } from '../../src/robots/fetch.js';
import { Robots } from '../../src/robots/matcher.js';

const AGENT = 'Mozilla/5.0 (compatible; sitewalk/1.0)';
const forbids = (text, target, agent = AGENT) => new Robots(text, agent).forbids(target) !== undefined;

test.for([
  ['/*?f[a]=', '/p?f[a]=1', true],
  ['/*?f%5ba%5d=', '/p?f[a]=1', true],
  ['/a|b', '/a%7Cb', true],
  ["/?q={it's}", '/?q=%7Bit%27s%7D', true],
  ['/a^b', '/a^b', true],
  ['/~joe', '/%7Ejoe', true],
  ['/%7ejoe', '/~joe', true],
  ['/a%2Ab', '/a*b', true],
  ['/a%2Ab', '/axb', false],
  ['/a%24', '/a$', true],
  ['/a$b', '/a$b', true],
  ['/*?', '/a?', true],
  ['/*?', '/a', false],
  ['/a%2Fb', '/a/b', false],
  ['/größe', '/gr%C3%B6%C3%9Fe', true],
  ['/', '/robots.txt', false],
  ['*.bak$', '/a.bak', true],
  ['/$', '/a', false],
  ['/*/private/*.pdf$', '/a/private/b.pdf', true],
  ['/*/private/*.pdf$', '/a/private/b.html', false],
  ['/admin', '/admin', true],
  ['*', '/a', true],
])('Disallow: %s on %s is %s', ([rule, target, blocked]) => {
  expect(forbids(`User-agent: *\nDisallow: ${rule}`, target)).toBe(blocked);
});

test.for([
  [
    'a Sitemap line does not end a group',
    'User-agent: sitewalk\nSitemap: /s.xml\nUser-agent: other\nDisallow: /',
    true,
  ],
  ['nor does Crawl-delay', 'User-agent: sitewalk\nCrawl-delay: 1\nUser-agent: other\nDisallow: /', true],
  ['our own empty group allows all', 'User-agent: *\nDisallow: /\nUser-agent: SiteWalk/2', false],
  [
    'our groups merge',
    'User-agent: sitewalk\nDisallow: /x\nUser-agent: b\nAllow: /\nUser-agent: sitewalk\nDisallow: /a',
    true,
  ],
  ['a longer name is another robot', 'User-agent: sitewalker\nDisallow: /', false],
  ['a rule outside any group binds nobody', 'Disallow: /', false],
  ['a misspelt rule is still meant', 'useragent: *\nDissallow /a', true],
])('%s', ([, text, blocked]) => {
  expect(forbids(text, '/a')).toBe(blocked);
});

test('another user agent gets its own group', () => {
  expect(forbids('User-agent: googlebot\nDisallow: /', '/a', 'Mozilla/5.0 (compatible; Googlebot/2.1)')).toBe(true);
});

test('the deciding rule comes with its line', () => {
  const robots = new Robots('# hello\r\nUser-agent: *\r\nAllow: /\r\n\r\nDisallow: /a* # why', AGENT);
  expect(robots.forbids('/ab')).toEqual({ allow: false, pattern: '/a*', line: 5 });
});

test.for([
  ['0.5', 0.5],
  ['5s', 5],
  ['-1', 0],
  ['Infinity', 0],
  ['', 0],
  ['1e9', 86_400],
])('Crawl-delay: %s is %d', ([value, seconds]) => {
  expect(new Robots(`User-agent: *\nCrawl-delay: ${value}`, AGENT).crawlDelaySeconds).toBe(seconds);
});

test('only 500 KiB count, and no line that is cut in two', () => {
  const head = 'User-agent: *\nDisallow: /a\n';
  const text = robotsText(Buffer.from(`${head}${'#'.repeat(512_000 - head.length - 12)}\nDisallow: /private`));
  expect([forbids(text, '/a'), forbids(text, '/b')]).toEqual([true, false]);
});
