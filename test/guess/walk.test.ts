import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { scanScript } from '../../src/parse/script/scan.js';
import { describeWithChromium } from '../support/chromium.js';
import { folder, sitewalk, walk } from '../support/run.js';
import { page, range, redirect, serve, word } from '../support/server.js';
import { article, code, javascript } from './pages.js';

const menu = (paths: string[]): string => `var items = ${JSON.stringify(paths.map((path) => ['An item', path]))};`;
const link = (href: string): string => `<a href="${href}">more</a>`;
const LOADS = '<script src="/menu.js"></script>';

describe('script files', () => {
  test('are read once, and their addresses resolve against each page that loads them', async () => {
    const site = await serve({
      '/': article('/', `${link('/a/')}<script src="/js/menu.js?v=1"></script>`),
      '/a/': article('a', '<script src="../js/menu.js?v=2"></script>'),
      '/js/menu.js?v=1': javascript(menu(['news.htm'])),
      '/news.htm': article('news'),
      '/a/news.htm': article('other news'),
    });
    const { listed, records } = await walk(site.origin);
    expect(listed).toEqual(['/', '/a/', '/a/news.htm', '/news.htm']);
    expect(site.targets().filter((target) => target.startsWith('/js/'))).toEqual(['/js/menu.js?v=1']);
    expect(Object.keys(records)).toEqual(listed);
  });

  test('are left alone when forbidden, too large or on another site, and the first two are counted', async () => {
    const other = await serve({});
    const sources = ['/closed/menu.js', '/huge.js', `${other.origin}/menu.js`];
    const site = await serve({
      '/robots.txt': { body: 'User-agent: *\nDisallow: /closed/' },
      '/': article('/', sources.map((src) => `<script src="${src}"></script>`).join('')),
      '/huge.js': javascript(menu(['/never.htm']) + ' '.repeat(2 ** 20)),
    });
    const { summary } = await walk(site.origin);
    expect(site.targets().filter((target) => /closed|never/.test(target))).toEqual([]);
    expect(other.requests).toEqual([]);
    expect(summary.unfollowed).toMatchObject([{ kind: 'script-file', count: 2 }]);
  });

  test('say which of their functions ask first', async () => {
    const site = await serve({
      '/': article('/', `${LOADS}<b onclick="step('x.asp?id=1')">x</b><b onclick="view('y.asp?id=1')">y</b>`),
      '/menu.js': javascript('function step(u) { if (confirm("Sure?")) view(u) } function view(u) { location = u }'),
      '/y.asp?id=1': article('y'),
    });
    const { verdicts } = await walk(site.origin);
    expect(verdicts).toMatchObject({ '/x.asp?id=1': 'action', '/y.asp?id=1': 'listed' });
    expect(site.targets()).not.toContain('/x.asp?id=1');
  });

  test('of a packaged kind are given up when they name no page, but a menu is still read', async () => {
    const chunks = range(30).map((number) => `<script src="/dist/${word(number)}.min.js"></script>`);
    const routes = { '/': article('/', chunks.join('') + LOADS), '/menu.js': javascript(menu(['/a.htm'])) };
    const site = await serve(({ url }) => routes[url] ?? (url === '/a.htm' ? article(url) : undefined));
    expect((await walk(site.origin)).listed).toEqual(['/', '/a.htm']);
    expect(site.targets().filter((target) => target.startsWith('/dist/')).length).toBeLessThan(5);
  });

  test('that fail keep the old sitemap in place', async () => {
    const paths = range(4).map((number) => `/${word(number)}.htm`);
    const routes = {
      '/': article('/', LOADS + paths.slice(1).map(link).join('')),
      '/menu.js': javascript(menu(paths)) as object,
      ...Object.fromEntries(paths.map((path) => [path, article(path)])),
    };
    const site = await serve(routes);
    const cwd = folder();
    expect((await sitewalk([site.origin], { cwd })).code).toBe(0);
    routes['/menu.js'] = { status: 500 };
    const run = await sitewalk([site.origin, '--retries', '0'], { cwd });
    expect(run.code).toBe(1);
    expect(run.read('sitemap.xml')).toContain(paths[0]);
  });

  test.for(['(', '"', '/[', '`${', '"<a href=', 'a+', 'function(){', '"a";/*', "x='a|';"])(
    'made of nothing but %s give no address',
    (piece) => expect(scanScript(`location;${piece.repeat(80_000)}`).guesses).toEqual([]),
  );
});

describe('a wrong guess', () => {
  test('is no broken link, however it fails', async () => {
    const site = await serve({
      '/': article('/', code(menu(['gone.htm', 'moved.htm', 'crash.php', 'part.html', 'real.htm']))),
      '/moved.htm': redirect('/nowhere.htm'),
      '/crash.php': { status: 500 },
      '/part.html': `<li>A piece for a script to insert ${link('/never')}</li>`,
      '/real.htm': article('real'),
    });
    const run = await sitewalk([site.origin, '--retries=0', '--fail-on=broken,unanswered', '--report=r.jsonl']);
    const records = run
      .read('r.jsonl')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(run.code).toBe(0);
    expect(records.filter(({ verdict }) => verdict === 'wrong-guess')).toHaveLength(5);
    expect(records.flatMap(({ linkedFrom }) => linkedFrom)).toEqual([]);
    expect(site.targets()).not.toContain('/never');
  });

  test('is broken once a real page links to it', async () => {
    const site = await serve({
      '/': article('/', code(menu(['gone.htm', 'real.htm']))),
      '/real.htm': article('real', link('gone.htm')),
    });
    const { records } = await walk(site.origin);
    expect(records['/gone.htm']).toMatchObject({ verdict: 'broken', linkedFrom: [`${site.origin}/real.htm`] });
  });

  test('is not listed by a server that answers 200 to everything', async () => {
    const routes = {
      '/': article('/', link('/a') + code(menu(['no.htm', 'b.htm']))),
      '/a': article('a'),
      '/b.htm': article('b'),
    };
    const site = await serve(({ url }) => routes[url] ?? page('We could not find that'));
    const { listed, verdicts } = await walk(site.origin);
    expect(listed).toEqual(['/', '/a', '/b.htm']);
    expect(verdicts['/no.htm']).toBe('wrong-guess');
  });

  test('ends its source early, while a menu with a dead branch is read to its end', async () => {
    const real = range(40).map((number) => `/real/${word(number)}.htm`);
    const dead = (name: string, count: number) => range(count).map((number) => `/${name}/${word(number)}.htm`);
    const site = await serve({
      '/': article('/', `${LOADS}<script src="/app.js"></script>`),
      '/menu.js': javascript(menu([...dead('old', 15), ...real])),
      '/app.js': javascript(menu(dead('junk', 500))),
      ...Object.fromEntries(real.map((path) => [path, article(path)])),
    });
    const { listed, summary } = await walk(site.origin);
    expect(listed).toHaveLength(41);
    expect(new Set(site.targets().filter((target) => target.startsWith('/junk/'))).size).toBe(6);
    expect(summary.unfollowed).toMatchObject([{ kind: 'guess', count: 494 }]);
  });

  test('on every page of a kind is soon given up', async () => {
    const paths = range(100).map((number) => `/post/${number}`);
    const site = await serve({
      '/': article('/', paths.map(link).join('')),
      ...Object.fromEntries(paths.map((path) => [path, article(path, `<p data-href="/junk${path}">`)])),
    });
    expect((await walk(site.origin)).listed).toHaveLength(101);
    expect(new Set(site.targets().filter((target) => target.startsWith('/junk/'))).size).toBeLessThan(30);
  });
});

test('guesses face the rules that links do', async () => {
  const site = await serve({
    '/robots.txt': { body: 'User-agent: *\nDisallow: /closed' },
    '/': article('/', code(menu(['/closed.htm', '/skip.htm', '/logout.php', '/quiet.htm', '/near.htm']))),
    '/quiet.htm': article('quiet', code(menu(['/never.htm'])), '<meta name="robots" content="nofollow">'),
    '/near.htm': article('near', code(menu(['/next.htm']))),
    '/next.htm': article('next', code(menu(['/far.htm']))),
  });
  const { verdicts } = await walk(site.origin, { exclude: ['/skip*'], maxDepth: 2 });
  expect(verdicts).toMatchObject({
    '/closed.htm': 'blocked',
    '/skip.htm': 'excluded',
    '/logout.php': 'action',
    '/next.htm': 'listed',
    '/far.htm': 'limit',
  });
  expect(site.targets().filter((target) => /closed|skip|logout|never|far/.test(target))).toEqual([]);
});

const MIXED = {
  '/': article('/', `${LOADS}${link('/both.htm')}<form action="/list.php"><input type=submit></form>`),
  '/menu.js': javascript(menu(['/both.htm', '/hidden.htm', '/gone.htm']), { etag: '"1"' }),
  '/both.htm': article('both'),
  '/hidden.htm': article('hidden', link('/behind.htm')),
  '/behind.htm': article('behind'),
  '/list.php': article('list'),
};

test('records say how a page was reached, and whether only scripts lead to it', async () => {
  const { records, summary } = await walk((await serve(MIXED)).origin);
  expect(records).toMatchObject({
    '/': { reachedBy: null, scriptOnly: false },
    '/both.htm': { reachedBy: 'link', scriptOnly: false, warnings: [] },
    '/hidden.htm': {
      reachedBy: 'script-text',
      scriptOnly: true,
      warnings: [expect.stringContaining('search engines')],
    },
    '/behind.htm': { reachedBy: 'link', scriptOnly: true, depth: 2 },
    '/list.php': { reachedBy: 'form', scriptOnly: true },
  });
  expect(summary.scriptOnly).toBe(3);
});

test('--links-only makes no guess and reads no script', async () => {
  const site = await serve(MIXED);
  const { listed, summary } = await walk(site.origin, { linksOnly: true });
  expect(listed).toEqual(['/', '/both.htm']);
  expect(site.targets().filter((target) => /menu|list/.test(target))).toEqual([]);
  expect(summary.unfollowed).toMatchObject([{ kind: 'guess', count: 1 }]);
});

test('a slow, a repeated and an offline run give the same records', async () => {
  let delay = 0;
  const site = await serve(async ({ url, headers }) => {
    await sleep(delay * (url.length % 4));
    return headers['if-none-match'] ? { status: 304 } : MIXED[url];
  });
  const state = join(folder(), 'state.db');
  const facts = ({ records }) => Object.values(records).map((record: object) => ({ ...record, change: null }));
  const first = facts(await walk(site.origin, { state }));
  delay = 15;
  expect(facts(await walk(site.origin, { state }))).toEqual(first);
  expect(site.requests.findLast(({ target }) => target === '/menu.js').status).toBe(304);
  await site.close();
  expect(facts(await walk(site.origin, { state, offline: true }))).toEqual(first);
});

test('a server that ignores case gets each document and each page with a counter listed once', async () => {
  let visits = 0;
  const hrefs = ['/a.htm', '/A.HTM', '/Guide.pdf', '/guide.PDF', '/n.asp?ID=x', '/N.asp?id=x', '/n.asp?id=X'];
  const site = await serve(({ url }) => {
    if (url === '/') return article('/', hrefs.map(link).join(''));
    if (/pdf/i.test(url)) return { headers: { 'content-type': 'application/pdf' }, body: '%PDF-' };
    if (/^\/n\.asp/i.test(url)) return article(url.slice(-1), `You are visitor ${++visits}`);
    return url.toLowerCase() === '/a.htm' ? article('a') : undefined;
  });
  const { listed } = await walk(site.origin);
  expect(listed.map((path) => path.toLowerCase()).sort()).toEqual([
    '/',
    '/a.htm',
    '/guide.pdf',
    '/n.asp?id=x',
    '/n.asp?id=x',
  ]);
});

const REFRAME = `if (top == self) top.location.replace('/set.htm?' + location.pathname)`;
const MOVING = {
  '/': page('Welcome', [], code('location.replace("/home.htm")')),
  '/home.htm': article('home', ['/old.htm', '/set.htm', '/sniff.htm'].map(link).join('') + code(menu(['/menu.htm']))),
  '/old.htm': page('Moved', [], code('window.location = "/new.htm"')),
  '/set.htm': '<title>Book</title><frameset><frame src="/left.htm"><frame src="/right.htm"></frameset>',
  '/left.htm': page('Left', ['/inner.htm'], code(REFRAME)),
  '/right.htm': page('Right', [], '<script src="/frames.js"></script>'),
  '/frames.js': javascript(`if (parent.frames.length == 0) location.href = '/set.htm'`),
  '/sniff.htm': article('sniff', code('if (!document.layers) location = "/modern.htm"')),
  ...Object.fromEntries(['/new.htm', '/inner.htm', '/modern.htm', '/menu.htm'].map((path) => [path, article(path)])),
};

async function expectMoves(options: object): Promise<void> {
  const site = await serve(MOVING);
  const { listed, records } = await walk(site.origin, options);
  const pages = Object.keys(MOVING).filter((path) => path !== '/old.htm' && path !== '/frames.js');
  expect(listed).toEqual(pages.sort());
  expect(records['/old.htm']).toMatchObject({ verdict: 'redirect', redirect: `${site.origin}/new.htm` });
}

test('a page that only moves on is a redirect, but the start page and a frame are pages', () => expectMoves({}));

describeWithChromium('a browser', () => {
  test('lists the same', () => expectMoves({ render: true }));

  test('also follows the links that a script takes away', async () => {
    const site = await serve({
      '/': article('/', `<nav>${link('/a')}</nav>${code('document.querySelector("nav").remove()')}`),
      '/a': article('a'),
    });
    expect((await walk(site.origin, { render: true })).listed).toEqual(['/', '/a']);
  });
});

test('what cannot be followed is counted by kind, and makes orphans possibly reachable', async () => {
  const search = '<form action="/find"><input name="q"></form>';
  const controls = `<a href="javascript:pager('grid', 2)">2</a><a href="javascript:pager('grid', 3)">3</a>
    <a href="#" onclick="photo(current)">Photo</a><a href="#" onclick="fold(1)">More</a><embed src="intro.swf">
    <b onclick="parent.goTo(3)">3</b><b onclick="photo(8)">8</b><b onclick="parent.history.go(-1)">Back</b>
    <a href="/a" onclick="window.open(this.href)">A</a><form method=post><input type=password name=p></form>`;
  const site = await serve({
    '/': article('/', LOADS + search + controls + link('/app')),
    '/menu.js': javascript(`function pager(a, b) { document.forms[0].submit() } function fold(n) { hide(n) }
      function photo(n) { window.open('photo.asp?n=' + n) }`),
    '/a': article('a', search),
    '/app': `<title>App</title><div id="root"></div>${LOADS}`,
    '/lonely': article('lonely'),
  });
  const cwd = folder();
  writeFileSync(join(cwd, 'known.txt'), `${site.origin}/lonely\n`);
  const run = await sitewalk([site.origin, '--known=known.txt', '--report=r.html', '--report=r.csv', '--json'], {
    cwd,
  });
  const { unfollowed } = JSON.parse(/id="summary">(.*?)<\/script>/.exec(run.read('r.html'))?.[1] ?? '');
  const counts = Object.fromEntries(unfollowed.map(({ kind, count }) => [kind, count]));
  expect(counts).toEqual({ shell: 1, postback: 2, computed: 2, flash: 1, form: 1 });
  expect(run.stderr).toContain(`2 postback links could not be followed\n  Example: ${site.origin}/\n`);
  expect(run.stderr).toMatch(/Orphans: 1 live.*possibly reachable/);
  expect(readFileSync(join(cwd, 'r.csv'), 'utf8')).toMatch(/lonely,orphan,.*possibly reachable/);
  expect(run.read('r.html')).toContain('"code":"possible-orphan"');
  expect(run.read('r.html')).not.toContain('"code":"orphan-page"');
});

test.for([
  [
    'a function called on load',
    `${code('function go() { location.href = "/new.htm" }')}<body onload="go()">`,
    'redirect',
  ],
  ['a timer', `Moved ${link('/new.htm')}${code(`setTimeout("location = '/new.htm'", 3000)`)}`, 'redirect'],
  [
    'a timer for a function',
    `Moved${code('function go() { location = "/new.htm" } setTimeout(go, 3000)')}`,
    'redirect',
  ],
  ['a slide’s timer', `<img src="1.jpg">${code('setTimeout(function () { location = "/new.htm" }, 3000)')}`, 'listed'],
  ['a click', `<b onclick="go()">On</b>${code('function go() { location = "/new.htm" }')}`, 'listed'],
])('a page that leaves by %s', async ([, markup, verdict]) => {
  const site = await serve({
    '/': article('/', link('/old.htm')),
    '/old.htm': `<title>Old</title>${markup}`,
    '/new.htm': article('new'),
  });
  expect((await walk(site.origin)).verdicts).toMatchObject({ '/old.htm': verdict, '/new.htm': 'listed' });
});
