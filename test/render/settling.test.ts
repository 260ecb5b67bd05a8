import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { describeWithChromium } from '../support/chromium.js';
import { walk } from '../support/run.js';
import { page, serve } from '../support/server.js';
import { data, ENDLESS, found, script, scripted, silence } from './pages.js';

/** Each must end in a link to `/found/` and its name. */
const LATE_LINKS = {
  'slow-api': `await text('/api/slow'); link(result)`,
  xhr: `const request = new XMLHttpRequest(); request.onload = () => link(result);
    request.open('GET', '/api/slow'); request.send()`,
  timer: 'setTimeout(link, 1500, result)',
  'chained-timers': 'for (let step = 0; step < 5; step++) await sleep(60); link(result)',
  interval: 'const id = setInterval(() => { clearInterval(id); link(result) }, 400)',
  frames: 'requestAnimationFrame(() => requestIdleCallback(() => link(result)))',
  'chained-fetches': `for (let step = 0; step < 6; step++) await text('/api/quick?step=' + step); link(result)`,
  'timer-after-fetch': `await text('/api/slow'); await sleep(300); await text('/api/slow'); link(result)`,
  'lazy-module': `await import('/slow.js'); link(result)`,
  worker: `new Worker('/worker.js').onmessage = () => link(result)`,
  'unread-body': `await fetch('/api/quick'); link(result)`,
  dialog: `alert('hello'); link(result)`,
  'shadow-root': `document.querySelector('h1').attachShadow({ mode: 'open' }).innerHTML = '<a href=' + result + '>in</a>'`,
};

const RESTLESS = {
  polling: `for (;;) { await text('/api/quick?t=' + Date.now()); link(result); await sleep(100) }`,
  'polling-with-cursor': `for (let n = 0; ; n++) { await text('/api/quick?after=' + n); link(result); await sleep(300) }`,
  clock: `link(result); const tick = () => { document.title = Date.now(); setTimeout(tick, 250) }; tick()`,
  carousel: `link(result); setInterval(() => document.body.append(document.querySelector('a')), 5)`,
  animation: `link(result); const draw = () => requestAnimationFrame(draw); draw()`,
  'event-stream': `link(result); new EventSource('/api/never')`,
};

function serveCases(cases) {
  const names = Object.keys(cases);
  const routes = {
    '/': page('Home', names),
    '/api/slow': () => sleep(700, data('')),
    '/api/quick': data('some text', { 'cache-control': 'no-store' }),
    '/api/never': silence,
    '/slow.js': () => sleep(700, script('')),
    '/worker.js': script(`fetch('/api/slow').then(() => postMessage(''))`),
  };
  // The link home matters: a page with no links at all is given longer.
  for (const name of names)
    routes[`/${name}`] = scripted(name, `const result = '/found/${name}'; ${cases[name]}`, ['/']);
  return serve(({ url }) => {
    const route = routes[url.split('?')[0]];
    return typeof route === 'function' ? route() : route;
  });
}

describeWithChromium('settling', () => {
  test('waits for links that come late, and not for pages that never rest', async () => {
    const cases = { ...RESTLESS, ...LATE_LINKS };
    const { origin } = await serveCases(cases);
    expect(found(await walk(origin, { render: true, timeout: ENDLESS }))).toEqual(Object.keys(cases).sort());
  });

  test('takes a page with a long poll as it stands, and lets no poll block its other requests', async () => {
    const code = `text('/api/never'); await text('/api/quick'); link(result)`;
    const { origin } = await serveCases({ first: code, second: code });
    const result = await walk(origin, { render: true, timeout: '5s', concurrency: 1 });
    expect(found(result)).toEqual(['first', 'second']);
    expect(result.listed).toEqual(['/', '/first', '/second']);
  });
});
