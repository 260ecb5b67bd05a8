import dns from 'node:dns';
import { readdirSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { crawl } from '../../src/index.js';
import { folder, locs, sitewalk, walk } from '../support/run.js';
import { flatSite, page, range, redirect, serve, word } from '../support/server.js';

test('the summary tells what was listed, left out and written', async () => {
  const site = await serve({ ...flatSite(5), '/page/1': undefined, '/page/2': redirect('/') });
  const { stdout, stderr } = await sitewalk([site.origin]);
  expect(stdout).toBe('');
  expect(stderr.replaceAll(site.origin, 'SITE').replace(/, [\d.]+ k?B(, [\d.]+ s)?/g, '')).toBe(
    `Listed 4 URLs of SITE/ (9 requests)
Left out: 1 redirect, 1 broken

error broken-link: 1 linked URL is broken
  Example: SITE/page/1, linked from SITE/
notice link-to-redirect: 1 linked URL redirects
  Example: SITE/page/2, linked from SITE/

Wrote sitemap.xml (4 URLs)
The URLs are on SITE, which only this machine can reach; you probably want --public-url.
For robots.txt:
Sitemap: SITE/sitemap.xml
`,
  );
});

test('the output’s name selects its format', async () => {
  const site = await serve(flatSite(1));
  const run = (output) => sitewalk([site.origin, '-q', '-o', output]);
  const piped = await run('-');
  expect([locs(piped.stdout, site.origin), piped.stderr, readdirSync(piped.cwd)]).toEqual([['/', '/page/0'], '', []]);
  expect((await run('new/map.txt')).read('new/map.txt')).toBe(`${site.origin}/\n${site.origin}/page/0\n`);
  expect(String(gunzipSync(await readFile(join((await run('map.xml.gz')).cwd, 'map.xml.gz'))))).toBe(piped.stdout);
});

test('a site large enough for the second thread gives the same sitemap as a slow crawl', async () => {
  const filler = '<p>Some <b>words</b> to read.</p>'.repeat(1500);
  const site = await serve(({ url }) => {
    const number = url === '/' ? 0 : Number(url.slice(1));
    return number < 600
      ? page(word(number), [filler, ...range(3, number * 3 + 1).map((child) => `/${child}`)])
      : undefined;
  });
  const [fast, slow] = [await sitewalk([site.origin, '-c', '16']), await sitewalk([site.origin, '-c', '1'])];
  expect(locs(fast.read('sitemap.xml'))).toHaveLength(600);
  expect(fast.read('sitemap.xml')).toBe(slow.read('sitemap.xml'));
});

test('a crawl works where Node’s permission model forbids threads', async () => {
  const site = await serve(flatSite(2));
  const model = process.allowedNodeEnvironmentFlags.has('--permission') ? '--permission' : '--experimental-permission';
  const grants = ['--allow-addons', '--allow-net'].filter((flag) => process.allowedNodeEnvironmentFlags.has(flag));
  const node = [model, '--allow-fs-read=*', '--allow-fs-write=*', ...grants];
  const { stdout } = await sitewalk([site.origin, '-o', '-'], { node });
  expect(locs(stdout, site.origin)).toEqual(['/', '/page/0', '/page/1']);
});

test('both threads of the built command read multi-byte encodings', async () => {
  const nihon = Buffer.from([0x93, 0xfa, 0x96, 0x7b]);
  const filler = '<p>Some <b>words</b> to read.</p>'.repeat(1500);
  const site = await serve(({ url }) => {
    const number = Number(/\d*/.exec(url.slice(1))[0]);
    const links = range(3, number * 3 + 1).filter((child) => child < 300);
    const html = `${word(number)}${filler}${links.map((child) => `<a href="/${child}/@?q=@">`).join('')}`;
    const body = Buffer.from(html.replaceAll('@', nihon.toString('latin1')), 'latin1');
    return /^\/(\d|$)/.test(url) ? { body, headers: { 'content-type': 'text/html; charset=Shift_JIS' } } : undefined;
  });
  const { read } = await sitewalk([site.origin, '-c', '16']);
  const expected = ['/', ...range(299, 1).map((number) => `/${number}/%E6%97%A5%E6%9C%AC?q=%93%FA%96%7B`)];
  expect(locs(read('sitemap.xml'), site.origin)).toEqual(expected.sort());
});

describe('a mistake gets one sentence, before any request', () => {
  test.for([
    [['--concurency', '2'], 2, "Unknown option '--concurency'; did you mean --concurrency?"],
    [['-c', '0'], 2, '--concurrency must be a whole number from 1 to 1,000, not "0".'],
    [['--timeout', 'soon'], 2, '--timeout must be a time'],
    [['--fail-on', 'noindex,brokn'], 2, '--fail-on does not take "brokn"; did you mean broken?'],
    [['--ignore', 'robots,nope'], 2, '--ignore must be one of robots, crawl-delay'],
    [['--priority', '/a=2'], 2, 'a number from 0 to 1'],
    [['--links-in', 'a[['], 2, 'must be a CSS selector'],
    [['--max-bytes', '60MB'], 2, 'cannot be limited to'],
    [['--report', 'r.pdf'], 2, '.html'],
    [['--state', 'sitemap.xml'], 2, 'named for two purposes'],
    [['--offline'], 2, '--state FILE'],
    [['-o', '-', '--json'], 2, 'would share stdout'],
    [['extra'], 2, 'start URLs are written in full'],
    [['-o', 'file/map.xml'], 1, 'Cannot write file/map.xml: part of that path is not a folder'],
    [['--known', 'none.csv'], 1, 'Cannot read none.csv'],
    [['--robots', 'none.txt'], 1, 'Cannot read none.txt'],
  ])('%j', async ([args, code, words]) => {
    const site = await serve({});
    const cwd = folder();
    writeFileSync(join(cwd, 'file'), '');
    const run = await sitewalk([site.origin, ...args], { cwd });
    expect(run).toMatchObject({ code, stderr: expect.stringMatching(/^sitewalk: [^\n]+[.?]\n$/) });
    expect(run.stderr).toContain(words);
    expect([site.requests, readdirSync(cwd), readdirSync(run.scratch)]).toEqual([[], ['file'], []]);
  });

  test.for(['ftp://example.com/', './folder', 'http://', 'two words'])('the URL %s', async (url) => {
    expect(await sitewalk([url])).toMatchObject({ code: 2, stderr: expect.stringContaining('is not a web address') });
  });
});

test('a refused connection and an unknown host each get their remedy', async () => {
  const site = await serve({});
  await site.close();
  expect(await sitewalk([site.origin])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^sitewalk: .*was refused; check that the server is running.*\n$/),
  });
  const lookup = vi
    .spyOn(dns, 'lookup')
    .mockImplementation((_, __, done) => process.nextTick(done, Object.assign(new Error(), { code: 'ENOTFOUND' })));
  onTestFinished(() => lookup.mockRestore());
  await expect(crawl('nowhere.invalid')).rejects.toMatchObject({
    code: 'unreachable',
    message: expect.stringContaining('check its spelling'),
  });
});

describe('--config', () => {
  async function withConfig(content, args = []) {
    const cwd = folder();
    writeFileSync(join(cwd, 'c.json'), content);
    return sitewalk(['--config', 'c.json', ...args], { cwd });
  }

  test('takes the library’s names, as Windows saves them too, and flags win', async () => {
    const site = await serve(flatSite(3));
    const json = JSON.stringify({
      url: site.origin,
      output: 'a.txt',
      exclude: ['/page/1'],
      timeout: '5s',
      maxDepth: 0,
    });
    const run = await withConfig(Buffer.from(`\ufeff${json}`, 'utf16le'), ['-d', '1']);
    expect(run.read('a.txt').trim().split('\n')).toHaveLength(3);
  });

  test.for([
    ['{"max-depht": 1}', 'There is no option "max-depht" in c.json; did you mean maxDepth?'],
    ['{"concurrency": 1.5}', '"concurrency" in c.json must be a whole number'],
    ['{\n"auth": "a:hunter2",\n}', 'c.json is not valid JSON near line 3'],
    ['[]', 'must hold one JSON object'],
  ])('%j is refused', async ([content, words]) => {
    expect(await withConfig(content)).toMatchObject({ code: 2, stderr: expect.stringContaining(words) });
  });
});

describe('scope', () => {
  const ROUTES = {
    '/': page('Home', ['/docs/', '/blog/', '/tags/', 'http://old.test/aliased']),
    '/docs/': page('Docs', ['a', '/', '/blog/']),
    '/docs/a': page('A'),
    '/blog/': page('Blog'),
    '/tags/': page('Tags', ['/tagged']),
    '/tagged': page('Tagged'),
    '/aliased': page('Aliased'),
    '/moved/': redirect('/docs/'),
  };
  test.for([
    ['/docs/', {}, '/docs/ /docs/a'],
    ['/docs/', { include: '/blog/*' }, '/blog/ /docs/ /docs/a'],
    ['/moved/', { maxDepth: 1 }, '/ /blog/ /docs/ /docs/a'],
    ['/', { include: '/docs/*' }, '/ /docs/ /docs/a'],
    ['/', { exclude: ['/tags/', '/docs/a'] }, '/ /blog/ /docs/'],
    ['/', { omit: ['/tags/', '/docs'] }, '/ /blog/ /tagged'],
    ['/', { maxDepth: 0 }, '/'],
    ['/', { maxPages: 3 }, '/ /blog/ /docs/'],
    ['/', { alias: 'old.test', maxDepth: 1 }, '/ /aliased /blog/ /docs/ /tags/'],
  ])('from %s with %o', async ([start, options, listed]) => {
    const site = await serve(ROUTES);
    expect((await walk(site.origin + start, options)).listed.join(' ')).toBe(listed);
  });
});

test('the library checks its options, reports progress, and writes where it is told', async () => {
  const site = await serve(flatSite(2));
  await expect(crawl(site.origin, { concurency: 2 })).rejects.toThrow('did you mean concurrency?');
  const progress = [];
  const crawled = await crawl(site.origin, { onProgress: (step) => progress.push(step) });
  const output = join(folder(), 'map.xml');
  expect(await crawled.write({ output, maxEntries: 2 })).toMatchObject({
    urls: 3,
    url: `${site.origin}/map.xml`,
    files: { length: 3 },
  });
  expect(crawled.why('/page/1').path.map(({ depth }) => depth)).toEqual([0, 1]);
  expect(progress.at(-1)).toMatchObject({ done: 3, queued: 0, errors: 0 });
  crawled.close();
  expect(() => crawled.entries()).toThrow('closed');
});
