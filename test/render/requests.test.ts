import { text as bodyOf } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { describeWithChromium } from '../support/chromium.js';
import { walk } from '../support/run.js';
import { page, redirect, serve } from '../support/server.js';
import { data, ENDLESS, found, script, scripted, typed } from './pages.js';

const RENDER = { render: true, timeout: ENDLESS };
const OPEN = { 'access-control-allow-origin': '*', 'access-control-allow-headers': '*' };

describeWithChromium('what a page asks for', () => {
  test('is fetched only if it may bring links', async () => {
    const head = `<link rel="icon" href="/never/icon"><link rel="prefetch" href="/never/next">
      <link rel="preload" as="font" href="/never/preloaded" crossorigin><link rel="stylesheet" href="/style.css">
      <script type="speculationrules">{"prefetch": [{"urls": ["/never/guessed"]}]}</script>`;
    const body = [
      '<img src="/never/image"><video autoplay muted src="/never/video" poster="/never/poster"></video>',
      '<audio autoplay src="/never/audio"></audio><object data="/never/object"></object>',
      `<script>navigator.sendBeacon('/never/beacon'); new WebSocket('/never/socket'); setTimeout(() => {}, 300)</script>`,
    ];
    const style =
      '@font-face { font-family: own; src: url(/never/font) } h1 { font-family: own; background: url(/never/back) }';
    const site = await serve({ '/': page('Home', body, head), '/style.css': typed('text/css', style) });
    await walk(site.origin, { ...RENDER, linksOnly: true });
    expect(site.targets()).toContain('/style.css');
    expect(site.targets().filter((target) => target.startsWith('/never'))).toEqual([]);
  });

  test('may come from another origin, which gets no credentials', async () => {
    const other = await serve({
      '/classic.js': script(`link('/found/script')`),
      '/v2/module.js': script(`import './part.js'`, OPEN),
      '/v2/part.js': script(`link('/found/module')`, OPEN),
      '/data': data('/found/data', OPEN),
      '/moved': data('/found/redirected', OPEN),
      '/preflighted': data('/found/preflighted', OPEN),
      '/closed': data('/found/against-cors'),
    });
    const code = `document.head.append(Object.assign(document.createElement('script'), { src: '${other.origin}/classic.js' }));
      import('/latest.js');
      for (const url of ['${other.origin}/data', '/out', '${other.origin}/closed', '/own']) text(url).then(link);
      text('${other.origin}/preflighted', { headers: { 'x-app': '1' } }).then(link)`;
    const site = await serve({
      '/': { headers: { 'set-cookie': ['seen=secret', 'session=secret; HttpOnly'] }, body: scripted('Home', code) },
      '/latest.js': redirect(`${other.origin}/v2/module.js`, 302),
      '/out': redirect(`${other.origin}/moved`, 307),
      '/own': data('/found/own'),
    });
    const credentials = { auth: 'user:secret', cookie: ['given=secret'], header: ['X-Key: secret'] };
    const result = await walk(site.origin, { ...RENDER, ...credentials });
    expect(found(result)).toEqual(['data', 'module', 'own', 'preflighted', 'redirected', 'script']);
    for (const { headers } of other.requests)
      expect(JSON.stringify(headers)).not.toMatch(/secret|authorization|cookie/);
    const { headers } = site.requests.find(({ target }) => target === '/own');
    expect(headers).toMatchObject({ 'x-key': 'secret', authorization: `Basic ${btoa('user:secret')}` });
    expect(headers.cookie.split('; ').sort()).toEqual(['given=secret', 'seen=secret', 'session=secret']);
  });

  test('arrives whole, whatever its method, coding or luck', async () => {
    let tries = 0;
    const code = `link(await text('/echo', { method: 'POST', body: '/found/posted-é' }));
      link(await text('/echo', { method: 'POST', body: new Blob(['/found/blob']) }));
      link(await text('/resend', { method: 'POST', body: '/found/resent' }));
      for (const url of ['/packed', '/flaky', '/odd-status']) link(await text(url));
      await text('/failing', { method: 'POST' });
      link('/found/undeclared-ü')`;
    const site = await serve({
      '/': typed('text/html', scripted('Home', code)),
      '/echo': async (request) => data(await bodyOf(request)),
      '/resend': redirect('/echo', 307),
      '/packed': data(gzipSync('/found/packed'), { 'content-encoding': 'gzip' }),
      '/flaky': () => (tries++ ? data('/found/retried') : { status: 503 }),
      '/odd-status': { status: 299, body: '/found/odd-status' },
      '/failing': { status: 500 },
    });
    const expected = ['blob', 'odd-status', 'packed', 'posted-é', 'resent', 'retried', 'undeclared-ü'];
    expect(found(await walk(site.origin, RENDER))).toEqual(expected);
    const times = (path) => site.targets().filter((target) => target === path).length;
    expect(times('/failing')).toBe(times('/'));
  });

  test('is fetched from the site when it is asked for under the site’s public name', async () => {
    const published = await serve({});
    const code = `link(await text('${published.origin}/data', { headers: { 'x-app': '1' } }))`;
    const site = await serve({ '/': scripted('Home', code), '/data': data('/found/local') });
    expect(found(await walk(site.origin, { ...RENDER, publicUrl: published.origin }))).toEqual(['local']);
    expect(published.requests).toEqual([]);
  });

  test('carries that page’s cookies, and nothing that an earlier page got or stored', async () => {
    const names = ['a', 'b', 'c', 'd'];
    const visit = (name) => ({
      headers: { 'set-cookie': [`${name}=open`, `${name}${name}=shut; HttpOnly`] },
      body: scripted(
        name,
        `await text('/token');
        link('/found/' + [document.cookie, await text('/echo'), localStorage.length].join('-').replaceAll('; ', '+'));
        localStorage.seen = 1;
        document.cookie = 'scripted=1'`,
      ),
    });
    const site = await serve({
      '/': { headers: { 'set-cookie': 'home=1' }, body: page('Home', names) },
      '/token': data('', { 'set-cookie': 'token=t; HttpOnly' }),
      '/echo': ({ headers }) => data(headers.cookie),
      ...Object.fromEntries(names.map((name) => [`/${name}`, visit(name)])),
    });
    const result = await walk(site.origin, { ...RENDER, concurrency: 2 });
    expect(found(result)).toEqual(names.map((name) => `${name}=open-${name}=open+${name}${name}=shut+token=t-0`));
  });

  test('carries the cookie that a gate needs', async () => {
    const routes = { '/': scripted('Home', `link(await text('/data'))`), '/data': data('/found/inside') };
    const site = await serve(({ url, headers }) => {
      if (url === '/enter') return { status: 302, headers: { location: '/', 'set-cookie': 'in=1; HttpOnly' } };
      return url !== '/robots.txt' && !headers.cookie ? redirect('/enter', 302) : routes[url];
    });
    expect(found(await walk(site.origin, RENDER))).toEqual(['inside']);
  });
});
