import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { load } from 'cheerio';
import { describe, expect, test } from 'vitest';
import { crawl } from '../../src/index.js';
import { Outside } from '../../src/verify/outside.js';
import { folder, walk } from '../support/run.js';
import { page, redirect, serve } from '../support/server.js';
import { counts, publish, scratchFile } from './helpers.js';

const IMAGE = { headers: { 'content-type': 'image/png' }, body: 'png' };

const having = (records, code: string): string[] =>
  Object.keys(records).filter((path) => records[path].findings.includes(code));

test('nothing is verified unless it is asked for', async () => {
  const other = await serve({});
  const site = await serve({ '/': page('Home', ['<img src="/lost.png">', '/#nowhere', `${other.origin}/gone`]) });
  const { summary } = await walk(site.origin, { audit: true });
  expect(Object.keys(counts(summary)).filter((code) => code.startsWith('broken'))).toEqual([]);
  expect([other.requests, site.targets().includes('/lost.png')]).toEqual([[], false]);
});

describe('assets', () => {
  test('files that do not load are found, each with the element that loads it', async () => {
    const cdn = await serve({ '/lib.js': { headers: { 'content-type': 'text/javascript' } } });
    const head = `<link rel="stylesheet" href="lost.css"><link rel="icon" href="/ok.png"><script src="${cdn.origin}/lib.js"></script>`;
    const body = [
      '<img src="lost.png" alt="Our shop"><img src="/ok.png" srcset="/ok.png 1x,/w,2/lost.png 2x"><img src="">',
      '<img src="data:image/gif;base64,R0"><img src="/moved.png"><img src="/fallback.png"><img src="/private/x.png">',
      `<video poster="/ok.png"><source src="/lost.mp4"></video><img src="${cdn.origin}/lost.png">`,
      '<img src="file:///C:/me.jpg"><object data="/panel"></object>',
    ];
    const site = await serve({
      '/robots.txt': 'User-agent: *\nDisallow: /private',
      '/': page('Home', [...body, '/a'], head),
      '/a': page('A', ['<img src="/lost.png"><img src="/ok.png">', '/']),
      '/ok.png': IMAGE,
      '/moved.png': redirect('/picture.png'),
      '/picture.png': IMAGE,
      '/fallback.png': page('The app'),
      '/panel': page('Panel', ['/']),
    });
    const { records, summary } = await walk(site.origin, { verify: 'assets' });
    const own = ['/fallback.png', '/lost.css', '/lost.mp4', '/lost.png', '/w,2/lost.png'];
    expect(having(records, 'broken-asset')).toEqual([...own, 'file:///C:/me.jpg', `${cdn.origin}/lost.png`]);
    expect(records['/lost.png']).toMatchObject({
      verdict: 'broken',
      status: 404,
      linkedFrom: [`${site.origin}/`, `${site.origin}/a`],
      faultyLinks: [{ kind: 'image', href: 'lost.png', text: 'Our shop' }, { href: '/lost.png' }],
    });
    expect(records['/private/x.png']).toMatchObject({ verdict: 'unchecked', findings: ['unverified-link'] });
    expect(site.targets().filter((target) => /ok\.png|private/.test(target))).toEqual(['/ok.png']);
    expect(summary.urls).toBe(Object.keys(records).length);
  });

  test('a build folder answers for its own files, and for no others', async () => {
    const build = folder();
    const images = ['ok.png', 'lost.png', '/shared.png'].map((src) => `<img src="${src}">`);
    writeFileSync(join(build, 'index.html'), page('Home', images));
    writeFileSync(join(build, 'ok.png'), 'png');
    const live = await serve({});
    const { verdicts } = await walk(build, { publicUrl: `${live.origin}/docs/`, verify: 'assets' });
    expect(verdicts).toEqual({ '/docs/': 'listed', '/docs/lost.png': 'broken', '/shared.png': 'unchecked' });
    expect(live.requests).toEqual([]);
  });

  test('a file’s query is sent as it is written', async () => {
    const { origin } = await serve({ '/': page('Home', ['<img src="/i?sortby=%7e">']), '/i?sortby=%7e': IMAGE });
    expect((await walk(origin, { verify: 'assets' })).verdicts).toEqual({ '/': 'listed' });
  });

  test('a stored crawl tells the same offline, and the next run asks again', async () => {
    const routes = { '/': page('Home', ['<img src="/logo.png">']) };
    const { origin } = await serve(routes);
    const options = { state: scratchFile('s.db'), verify: 'assets' };
    await publish(origin, options);
    const offline = { state: options.state, offline: true };
    expect(having((await walk(undefined, offline)).records, 'broken-asset')).toEqual(['/logo.png']);
    await expect(crawl(undefined, { ...offline, verify: 'external' })).rejects.toThrow('without this --verify');
    routes['/logo.png'] = IMAGE;
    expect((await walk(origin, options)).verdicts).toEqual({ '/': 'listed' });
  });
});

describe('fragments', () => {
  test('a fragment is found as a browser finds it', async () => {
    const fine = ['#', '#top', '#here', '/a#id', '/a#name', '/a#caf%C3%A9', '/a#café', '/a#50%25', '/old#id'];
    fine.push('/a#:~:text=word', '/a#id:~:text=word', '/a#/route', '/a#tab=2', '/paper.pdf#page3', '/gone#x');
    const faulty = ['#nowhere', '/a#ID', '/a#field', '/a#unused', '/old#lost'];
    const { origin } = await serve({
      '/': page('Home', ['<p id="here">', ...fine, ...faulty]),
      '/a': page('A', [
        '<p id="id"><a name="name"></a><p id="café"><p id="50%"><input name="field">',
        '<template><p id="unused"></template>',
      ]),
      '/old': redirect('/a'),
      '/paper.pdf': { headers: { 'content-type': 'application/pdf' } },
    });
    const { records, summary } = await walk(origin, { verify: 'fragments' });
    const links = Object.values(records).flatMap(({ faultyLinks }) => faultyLinks);
    expect(links.filter(({ code }) => code === 'broken-fragment').map(({ href }) => href)).toEqual(faulty);
    expect(counts(summary)['broken-fragment']).toBe(faulty.length);
  });

  const MANUALS = ['/usr/share/doc/sqlite3', '/usr/share/doc/python-django-doc/html'];
  test.for(MANUALS)(
    'those of %s agree with a check by another parser',
    { timeout: 600_000 },
    async (root, { skip }) => {
      skip(!existsSync(join(root, 'index.html')), 'the manual is not installed');
      const fileOf = (path: string): string => join(root, decodeURIComponent(path).replace(/\/$/, '/index.html'));
      const isPage = (path: string): boolean => fileOf(path).endsWith('.html') && existsSync(fileOf(path));
      const { origin } = await serve(({ url }) => (isPage(url) ? { body: readFileSync(fileOf(url)) } : undefined));
      const { records } = await walk(origin, { verify: 'fragments' });
      const place = (url: URL): string => url.pathname + decodeURIComponent(url.hash);
      const found = Object.values(records).flatMap(({ faultyLinks }) =>
        faultyLinks.flatMap(({ code, href, page }) => (code === 'broken-fragment' ? place(new URL(href, page)) : [])),
      );

      const [pages, wanted, present] = [new Set(['/']), new Set<string>(), new Set<string>()];
      for (const path of pages) {
        const $ = load(readFileSync(fileOf(path)));
        for (const { attribs } of $('[id]')) present.add(`${path}#${attribs.id}`);
        for (const { attribs } of $('a[name]')) present.add(`${path}#${attribs.name}`);
        for (const { attribs } of $('a[href], area[href]')) {
          const url = URL.parse(attribs.href, origin + path);
          if (url?.origin !== origin || url.search || !isPage(url.pathname)) continue;
          pages.add(url.pathname);
          if (url.hash && url.hash !== '#top') wanted.add(place(url));
        }
      }
      expect(new Set(found)).toEqual(new Set([...wanted].filter((one) => !present.has(one))));
    },
  );
});

describe('outside URLs', () => {
  test('each is asked for once, one at a time, without credentials, and is not crawled', async () => {
    const other = await serve({
      '/ok': { body: page('Other', ['/deeper']), headers: { 'set-cookie': 'seen=1' } },
      '/moved': redirect('/gone'),
      '/forbidden': { status: 403 },
      '/failing': { status: 500 },
      '/challenge': { status: 404, headers: { 'cf-mitigated': 'challenge' } },
      '/busy': { status: 429 },
    });
    const paths = ['/ok', '/gone', '/moved', '/forbidden', '/failing', '/challenge', '/busy'];
    const at = (path: string): string => other.origin + path;
    const withLogin = at('/ok').replace('//', '//user:secret@');
    const { origin } = await serve({
      '/': page('Home', [withLogin, ...paths.map(at), at('/after'), '/a']),
      '/a': page('A', [at('/gone#part'), '/out']),
      '/out': redirect(at('/gone')),
    });
    const secrets = { auth: 'me:secret', cookie: 'session=secret', header: 'X-Key: secret' };
    const startedAt = performance.now();
    const { records } = await walk(origin, { verify: 'external', ...secrets });
    expect(other.targets()).toEqual(paths);
    expect(JSON.stringify(other.requests)).not.toMatch(/authorization|cookie|secret|referer/);
    // Six pauses of a quarter of a second, which a busy machine can only lengthen.
    expect(other.requests.at(-1).at - startedAt).toBeGreaterThanOrEqual(1500);
    expect(other.load.most).toBe(1);
    expect(having(records, 'broken-external')).toEqual(['/gone', '/moved'].map(at));
    expect(having(records, 'unverified-link')).toEqual(
      ['/after', '/busy', '/challenge', '/failing', '/forbidden'].map(at),
    );
    expect(records[at('/gone')]).toMatchObject({ verdict: 'external', status: 404 });
    expect(records[at('/gone')].faultyLinks.map(({ href }) => href)).toEqual([at('/gone'), at('/gone#part'), '/out']);
  });

  test('a public site’s links and files reach no private address, also by a redirect', async () => {
    const inside = await serve({});
    const other = await serve({ '/hop': redirect(`${inside.origin}/admin`) });
    const links = [`${inside.origin}/`, `http://other.test:${other.port}/hop`, `<img src="${inside.origin}/x.png">`];
    const site = await serve({
      '/': page('Home', [...links, '<img src="/hop.png">']),
      '/hop.png': redirect(`${inside.origin}/y.png`),
    });
    const resolve = [`site.test:${site.port}:127.0.0.1`, `other.test:${other.port}:127.0.0.1`];
    const { records, summary } = await walk(`http://site.test:${site.port}/`, { verify: 'assets,external', resolve });
    expect([other.targets(), inside.requests]).toEqual([['/hop'], []]);
    expect(counts(summary)['unverified-link']).toBe(4);
    expect(records[`${inside.origin}/`].detail).toContain('its address is private');
  });

  test('the public host gets no request', async () => {
    const live = await serve({});
    const { origin } = await serve({ '/': page('Home', [`${live.origin}/elsewhere`]) });
    const { summary } = await walk(origin, { publicUrl: `${live.origin}/docs/`, verify: 'external' });
    expect([counts(summary)['unverified-link'], live.requests]).toEqual([1, []]);
  });

  test.for([
    ['ENOTFOUND', undefined, 'broken'],
    ['ECONNREFUSED', undefined, 'broken'],
    ['ECONNREFUSED', 'http://proxy.test:3128', 'unknown'],
    ['EAI_AGAIN', undefined, 'unknown'],
    ['CERT_HAS_EXPIRED', undefined, 'unknown'],
  ])('the failure %s with the proxy %s is %s', ([code, proxy, result]) => {
    const response = { status: 0, headers: {}, failure: { code, reason: '' } };
    expect(new Outside({ proxy }).judge(new URL('https://other.test/'), response).result).toBe(result);
  });
});
