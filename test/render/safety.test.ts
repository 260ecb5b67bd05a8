import { expect, test } from 'vitest';
import { describeWithChromium } from '../support/chromium.js';
import { stubNetwork, stubResolver } from '../support/resolver.js';
import { walk } from '../support/run.js';
import { redirect, serve } from '../support/server.js';
import { data, ENDLESS, found, script, scripted } from './pages.js';

const RENDER = { render: true, timeout: ENDLESS };
const OPEN = { 'access-control-allow-origin': '*' };
const PUBLIC = '192.0.2.1';

describeWithChromium('a script', () => {
  const ACTS = `await Promise.allSettled([
      ...['PUT', 'PATCH', 'patch', 'DELETE', 'MOVE'].map((method) => fetch('/api/7', { method })),
      fetch('/api/7', { method: 'POST', headers: { 'X-HTTP-Method-Override': 'DELETE' } }),
      fetch('/api/7', { method: 'POST', body: new URLSearchParams({ _method: 'put' }) }),
      fetch('/api/7', { method: 'POST', body: JSON.stringify({ _method: 'PATCH' }) }),
      fetch('/cart/add?id=4', { method: 'POST' }),
      fetch('/leave'),
      import('/post/5/delete'),
    ]);
    link(await text('/graphql', { method: 'POST', body: '{}' }))`;

  test.for([
    ['changes nothing', [], []],
    [
      'may request action URLs only with --ignore actions',
      ['actions'],
      ['/cart/add?id=4', '/post/5/delete', '/user/logout'],
    ],
  ])('%s', async ([, ignore, sent]) => {
    const site = await serve({
      '/': scripted('Home', ACTS),
      '/leave': redirect('/user/logout', 302),
      '/graphql': data('/found/data'),
    });
    const notices = [];
    const result = await walk(site.origin, { ...RENDER, ignore, onNotice: (notice) => notices.push(notice) });
    expect(found(result)).toEqual(['data']);
    expect(new Set(site.targets().filter((target) => /^\/(api|cart|post|user)/.test(target)))).toEqual(new Set(sent));
    expect(notices.filter((notice) => notice.includes('was not sent'))).toHaveLength(sent.length ? 1 : 2);
  });

  /** A site whose script asks a service on loopback for data, by each of its names and by redirect. */
  async function prying() {
    const service = await serve(() => data('/found/inside', OPEN));
    const cdn = await serve({ '/data': data('/found/outside', OPEN) });
    const hosts = ['127.0.0.1', '2130706433', '[::ffff:127.0.0.1]', 'localhost', 'inside.test'];
    const urls = [
      ...hosts.map((host) => `http://${host}:${service.port}/`),
      '/hop',
      `http://cdn.test:${cdn.port}/data`,
    ];
    const code = `new WebSocket('ws://127.0.0.1:${service.port}/');
      const worker = new Worker('/worker.js');
      await new Promise((resolve) => { worker.onmessage = worker.onerror = resolve });
      for (const url of ${JSON.stringify(urls)}) await text(url).then(link, () => {})`;
    const routes = {
      '/': scripted('Home', `setTimeout(() => {}, 1000); ${code}`),
      '/hop': redirect(service.origin, 302),
      '/worker.js': script(`fetch('${service.origin}').finally(() => postMessage(0))`),
    };
    const site = await serve(({ url }) =>
      url.endsWith('/data') ? data('/found/outside', OPEN) : routes[url.replace('http://site.test', '')],
    );
    stubResolver({
      'site.test': [PUBLIC],
      'cdn.test': [PUBLIC],
      'inside.test': ['127.0.0.1'],
      localhost: ['127.0.0.1'],
    });
    return { site, service, tried: stubNetwork({ [PUBLIC]: 0, '127.0.0.1': 0 }) };
  }

  test('of a public site reaches no private address', async () => {
    const { site, service, tried } = await prying();
    expect(found(await walk(`http://site.test:${site.port}`, RENDER))).toEqual(['outside']);
    expect([service.requests, tried.filter((address) => !address.startsWith(PUBLIC))]).toEqual([[], []]);
  });

  test('of a public site asks a proxy for no private address', async () => {
    const { site, service } = await prying();
    expect(found(await walk('http://site.test', { ...RENDER, proxy: site.origin }))).toEqual(['outside']);
    expect(site.targets().filter((target) => target.includes(`:${service.port}`))).toEqual([]);
  });

  test('of a public site reaches a host that --resolve names', async () => {
    const { site, service } = await prying();
    await walk(`http://site.test:${site.port}`, { ...RENDER, resolve: [`inside.test:${service.port}:127.0.0.1`] });
    expect([...new Set(service.requests.map(({ headers }) => headers.host))]).toEqual([`inside.test:${service.port}`]);
  });

  test('of a private site reaches its neighbours', async () => {
    const { site } = await prying();
    expect(found(await walk(`http://inside.test:${site.port}`, RENDER))).toEqual(['inside', 'outside']);
  });
});
