import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { locs, sitewalk, walk } from '../support/run.js';
import { flatSite, page, range, redirect, serve, serveRaw, word } from '../support/server.js';

describe('replies that are not strict HTTP', () => {
  const chunked = (body, space = '') => `${body.length.toString(16)}${space}\r\n${body}\r\n0\r\n\r\n`;
  const OK = 'HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n';
  test.for([
    [
      'bare LF line ends',
      (body) => `HTTP/1.0 200 OK\nContent-Type: text/html\nContent-Length: ${body.length}\n\n${body}`,
    ],
    ['a folded header', (body) => `${OK}X-Note: one\r\n two\r\nContent-Length: ${body.length}\r\n\r\n${body}`],
    ['a control byte in a header', (body) => `${OK}X-Note: a\x01b\r\nContent-Length: ${body.length}\r\n\r\n${body}`],
    ['a space after a chunk size', (body) => `${OK}Transfer-Encoding: chunked\r\n\r\n${chunked(body, ' ')}`],
    ['a length and chunks', (body) => `${OK}Content-Length: 3\r\nTransfer-Encoding: chunked\r\n\r\n${chunked(body)}`],
    [
      'an unasked 100 Continue',
      (body) => `HTTP/1.1 100 Continue\r\n\r\n${OK}Content-Length: ${body.length}\r\n\r\n${body}`,
    ],
  ])('%s', async ([, frame]) => {
    const pages = { '/': page('Home', ['/a', '/b']), '/a': page('A'), '/b': page('B') };
    const site = await serveRaw((target, socket) =>
      socket.end(pages[target] ? frame(pages[target]) : 'HTTP/1.0 404 Not Found\r\n\r\n'),
    );
    expect((await walk(site.origin, { retries: 0 })).listed).toEqual(['/', '/a', '/b']);
  });
});

test('a kept-alive socket that is closed underneath costs no retry', async () => {
  const links = range(10).map((number) => `/${number}`);
  const site = await serve(({ url, socket }) => {
    if (socket.used && site.targets().filter((target) => target === url).length === 1) return Boolean(socket.destroy());
    socket.used = true;
    return url === '/' || links.includes(url) ? page(url, links) : undefined;
  });
  expect((await walk(site.origin, { retries: 0, concurrency: 1 })).listed).toHaveLength(11);
});

test('gzip with junk after it, or without its trailer, or empty', async () => {
  const gzip = (body) => ({ headers: { 'content-encoding': 'gzip' }, body });
  const site = await serve({
    '/': gzip(Buffer.concat([gzipSync(page('Home', ['/cut'])), Buffer.from('Notice: oops')])),
    '/cut': gzip(gzipSync(page('Cut', ['/empty', '/label'])).subarray(0, -8)),
    '/empty': gzip(''),
    '/label': { headers: { 'content-encoding': 'UTF-8' }, body: page('Label') },
  });
  expect((await walk(site.origin)).listed).toEqual(['/', '/cut', '/empty', '/label']);
});

test('a cookie gate that many pages meet at once, and that returns to none of them', async () => {
  const guarded = (title) => (request) => (request.headers.cookie === 'seen=1' ? page(title) : redirect('/gate', 302));
  const site = await serve({
    '/': page('Home', ['/a', '/b', '/c']),
    '/gate': { status: 302, headers: { location: '/', 'set-cookie': 'seen=1; Path=/' } },
    ...Object.fromEntries(['/a', '/b', '/c'].map((path) => [path, guarded(path)])),
  });
  expect((await walk(site.origin)).listed).toEqual(['/', '/a', '/b', '/c']);
});

test('a server that insists on a session id in the URL gets clean URLs listed', async () => {
  const site = await serve(({ url }) => {
    const [path, session] = url.split(';jsessionid=');
    if (!['/', '/a'].includes(path)) return undefined;
    return session ? page(path, ['/a;jsessionid=77AB']) : redirect(`${path};jsessionid=77AB`, 302);
  });
  expect((await walk(site.origin)).listed).toEqual(['/', '/a']);
});

test('a spelling that the server knows, when it does not know the normal one', async () => {
  const site = await serve({
    '/': page('Home', ['/%7Ejoe/', '/caf%c3%a9']),
    '/%7Ejoe/': page('Joe'),
    '/caf%c3%a9': page('Café'),
  });
  expect((await walk(site.origin)).listed).toEqual(['/', '/%7Ejoe/', '/caf%c3%a9']);
});

test('a Latin-1 byte in Location stays that byte', async () => {
  const site = await serve({ '/': page('Home', ['/old']), '/old': redirect('/caf\xe9'), '/caf%E9': page('Café') });
  expect((await walk(site.origin)).listed).toEqual(['/', '/caf%E9']);
});

test('the body of a document is not downloaded', async () => {
  const site = await serve({
    '/': page('Home', ['/big.pdf']),
    '/big.pdf': (_, response) =>
      Boolean(response.writeHead(200, { 'content-type': 'application/pdf' }).flushHeaders()) || true,
  });
  expect((await walk(site.origin)).listed).toEqual(['/', '/big.pdf']);
});

test('a hostile page costs only itself, within the memory limit', async () => {
  const html = { 'content-type': 'text/html' };
  const bomb = gzipSync(Buffer.alloc(200e6, 32));
  const chunk = Buffer.alloc(1 << 16, 'a');
  const endless = (_, response) => {
    const more = () => response.write(chunk, (error) => error || more());
    response.writeHead(200, html);
    more();
    return true;
  };
  const dripping = (_, response) => {
    const timer = setInterval(() => response.write('a'), 100);
    return Boolean(response.writeHead(200, html).on('close', () => clearInterval(timer)));
  };
  const hostile = {
    ...Object.fromEntries(range(8).map((number) => [`/endless${number}`, endless])),
    ...Object.fromEntries(
      range(4).map((number) => [`/bomb${number}`, { headers: { 'content-encoding': 'gzip' }, body: bomb }]),
    ),
    '/dripping': dripping,
    '/silent': () => true,
  };
  const site = await serve({
    '/': page('Home', [...Object.keys(hostile), '/nested']),
    '/nested': `${'<div>'.repeat(1e6)}<a href="/behind">x</a>`,
    '/behind': page('Behind'),
    ...hostile,
  });
  const peak = 'data:text/javascript,process.on("exit", () => console.error("peak", process.resourceUsage().maxRSS))';
  const run = await sitewalk([site.origin, '--timeout', '5s', '--retries', '0', '--json'], {
    node: ['--import', peak],
  });
  expect(locs(run.read('sitemap.xml'), site.origin)).toEqual(['/', '/behind', '/nested']);
  // On a busy machine, an endless page may run out of time before it is too large.
  const { 'too-large': tooLarge, unanswered } = JSON.parse(run.stdout).verdicts;
  expect([tooLarge > 0, tooLarge + unanswered]).toEqual([true, 14]);
  expect(Number(/peak (\d+)\s*$/.exec(run.stderr)[1]) / 1000).toBeLessThan(450);
});

test('limits on links and URLs each have their message', async () => {
  const long = `/${'x'.repeat(2100)}`;
  const many = range(100_001).map((number) => `mailto:${number}`);
  const site = await serve({ '/': page('Home', [long, '/many']), '/many': page('Many', many) });
  const { records } = await walk(site.origin);
  expect(Object.values(records).find(({ verdict }) => verdict === 'limit').detail).toBe(
    'it is longer than 2,047 characters',
  );
  expect(records['/many'].warnings).toEqual(['only its first 100,000 links were read']);
});

test('a cookie for every page does not outgrow the server’s header limit', async () => {
  const routes = flatSite(500);
  const site = await serve(({ url, headers }) => {
    if (headers.cookie?.length > 8000) return { status: 431 };
    return (
      routes[url] && {
        body: routes[url],
        headers: { 'set-cookie': `viewed_${url.replaceAll('/', '_')}=1700000000; Path=/` },
      }
    );
  });
  expect((await walk(site.origin)).listed).toHaveLength(501);
});

test('a language cookie picked up on the way does not hide the other language', async () => {
  const site = await serve(({ url, headers }) => {
    if (url === '/lang') return { status: 302, headers: { location: '/de/', 'set-cookie': 'lang=de; Path=/' } };
    if (url === '/a') return headers.cookie ? redirect('/de/a', 302) : page('A');
    return { '/': page('Home', ['/lang', '/a']), '/de/': page('Start', ['a']), '/de/a': page('Ah') }[url];
  });
  expect((await walk(site.origin, { concurrency: 1 })).listed).toEqual(['/', '/a', '/de/', '/de/a']);
});

test('robots.txt holds for a redirect to another spelling of the same page', async () => {
  const site = await serve({
    '/robots.txt': 'User-agent: *\nDisallow: /*sort=',
    '/': page('Home', ['/list']),
    '/list': redirect('/list?sort=name'),
  });
  expect((await walk(site.origin)).verdicts).toEqual({
    '/': 'listed',
    '/list': 'redirect',
    '/list?sort=name': 'blocked',
  });
  expect(site.targets()).not.toContain('/list?sort=name');
});

test.for([
  [
    'a refresh in noframes',
    {
      '/': '<frameset><frame src="/a"><noframes><meta http-equiv="refresh" content="0;url=/a"></noframes>',
      '/a': page('A'),
    },
    {},
  ],
  [
    'a folder named random',
    { '/': page('Home', ['/random']), '/random': redirect('/random/', 302), '/random/': page('Odds and ends') },
    {},
  ],
  [
    'a canonical at the last depth',
    { '/': page('Home', ['/a?ref=1']), '/a?ref=1': page('A', [], '<link rel="canonical" href="/a">'), '/a': page('A') },
    { maxDepth: 1 },
  ],
])('%s loses no page', async ([, routes, options]) => {
  const site = await serve(routes);
  expect((await walk(site.origin, options)).listed).toHaveLength(2);
});

describe('soft 404s', () => {
  test('spare the real page that missing paths redirect to', async () => {
    const routes = {
      '/robots.txt': '',
      '/': page('Home', ['/shop', '/about']),
      '/about': page('About'),
      '/shop/': page('Shop'),
    };
    const site = await serve(({ url }) => routes[url] ?? redirect('/shop/'));
    expect((await walk(site.origin)).listed).toEqual(['/', '/about', '/shop/']);
  });

  test('are told from short pages despite a rotating quotation', async () => {
    let turn = 0;
    const own = { '/': '<a href="/hours">x</a><a href="/gone">x</a>', '/hours': '<p>Nine to five</p>' };
    const site = await serve(({ url }) => {
      const quotation = range(url === '/hours' ? 3 : 12).map(() => word(turn++));
      return page('Shop', [`${own[url] ?? ''}<blockquote>${quotation.join(' ')}</blockquote>`]);
    });
    expect((await walk(site.origin)).verdicts).toEqual({ '/': 'listed', '/hours': 'listed', '/gone': 'soft-404' });
  });
});

test('a slide show that moves on by itself is pages, and no redirect loop', async () => {
  const slide = (number) =>
    page(
      'Show',
      [`<img src="/slide${number}.jpg">`],
      `<meta http-equiv="refresh" content="4;url=/${(number % 3) + 1}">`,
    );
  const site = await serve({ '/': page('Home', ['/1']), '/1': slide(1), '/2': slide(2), '/3': slide(3) });
  expect((await walk(site.origin)).listed).toEqual(['/', '/1', '/2', '/3']);
});

test('the start page’s refresh is read against its base', async () => {
  const site = await serve({
    '/': '<base href="/en/"><meta http-equiv="refresh" content="0;url=home">',
    '/en/home': page('Home'),
  });
  expect((await walk(site.origin)).summary.site).toBe(`${site.origin}/en/home`);
  expect(site.targets()).not.toContain('/home');
});
