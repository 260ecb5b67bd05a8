import { expect, test } from 'vitest';
import { describeWithChromium } from '../support/chromium.js';
import { sitewalk, walk } from '../support/run.js';
import { page, serve } from '../support/server.js';
import { data, ENDLESS, found, scripted } from './pages.js';

const RENDER = { render: true, timeout: ENDLESS };

describeWithChromium('navigation by scripts', () => {
  test('is a redirect, whose target faces the crawl’s rules', async () => {
    const other = await serve({});
    const moves = {
      '/href': [`location.href = '/target'`, '/target'],
      '/replace': [`location.replace('/target#part')`, '/target'],
      '/state': [`history.replaceState(null, '', '/target')`, '/target'],
      '/after-data': [`location.assign(await text('/where'))`, '/target'],
      '/away': [`location.href = '${other.origin}/there'`, `${other.origin}/there`],
      '/to-blocked': [`location.href = '/private'`, '/private'],
      '/to-action': [`location.href = '/user/logout'`, '/user/logout'],
    };
    const site = await serve({
      '/robots.txt': data('User-agent: *\nDisallow: /private'),
      '/': `<script>location.replace('/home')</script>`,
      '/home': page('Home', Object.keys(moves)),
      '/target': page('Target'),
      '/where': data('/target'),
      ...Object.fromEntries(Object.entries(moves).map(([path, [code]]) => [path, scripted(path, code)])),
    });
    const { records, verdicts, listed } = await walk(site.origin, RENDER);
    expect(listed).toEqual(['/', '/home', '/target']);
    for (const [path, [, target]] of Object.entries(moves))
      expect(records[path], path).toMatchObject({ verdict: 'redirect', redirect: new URL(target, site.origin).href });
    expect(verdicts).toMatchObject({ '/private': 'blocked', '/user/logout': 'action' });
    expect(site.targets().filter((target) => /private|logout|target/.test(target))).toEqual(['/target']);
    expect(other.requests).toEqual([]);
  });

  test('is no redirect when the visitor stays on the page, and opens no other', async () => {
    const stays = {
      fragment: `location.hash = 'top'`,
      defaults: `history.replaceState(null, '', '?page=1')`,
      campaign: `location.replace('?utm_source=self')`,
      back: 'await sleep(50); history.back()',
      mail: `await sleep(50); location.href = 'mailto:a@example.com'`,
      reload: `if (!sessionStorage.ready) { sessionStorage.ready = 1; return location.reload() }`,
      'endless-reload': 'setTimeout(() => location.reload(), 50)',
      popup: `open('/never/popup')`,
      'new-tab': `Object.assign(document.createElement('a'), { href: '/never/tab', target: '_blank' }).click()`,
      form: `await sleep(50); const form = document.createElement('form'); form.method = 'POST';
        form.action = '/never/form'; document.body.append(form); form.submit()`,
      frame: `for (const src of ['/framed', '/user/logout'])
        document.body.append(Object.assign(document.createElement('iframe'), { src }))`,
      'odd|[path]^': '',
    };
    const names = Object.keys(stays);
    const site = await serve(({ url }) => {
      const name = decodeURIComponent(url.slice(1));
      if (url === '/') return page('Home', names);
      if (url === '/framed') return page('Framed');
      return name in stays ? scripted(name, `${stays[name]}; link('/found/${name}')`) : undefined;
    });
    const result = await walk(site.origin, { ...RENDER, linksOnly: true });
    expect(found(result)).toEqual(names.sort());
    expect(result.listed.map(decodeURIComponent).sort()).toEqual(
      ['', 'framed', ...names].map((name) => `/${name}`).sort(),
    );
    expect(site.targets().filter((target) => /never|logout|framed/.test(target))).toEqual(['/framed']);
  });

  test('off the site from the start page ends the run, naming the host', async () => {
    const other = await serve({});
    const site = await serve({ '/': scripted('Moved', `location.href = '${other.origin}/'`) });
    const { code, stderr } = await sitewalk([site.origin, '--render']);
    expect(code).toBe(1);
    expect(stderr).toContain(other.origin);
    expect(other.requests).toEqual([]);
  });

  test('to a not-found route does not get that route listed', async () => {
    const pages = { '/': page('Home', ['/real', '/dead']), '/real': page('Real'), '/lost': page('Nothing is here') };
    const site = await serve(({ url }) => pages[url] ?? scripted('Wait', `history.replaceState(null, '', '/lost')`));
    const { listed, verdicts } = await walk(site.origin, RENDER);
    expect(listed).toEqual(['/', '/real']);
    expect(verdicts['/lost']).toBe('soft-404');
  });

  test('by buttons alone is diagnosed, without the hint to render', async () => {
    const site = await serve({ '/': page('App', [`<button onclick="show(1)">Shop</button>`]) });
    const { summary } = await walk(site.origin, RENDER);
    expect(JSON.stringify(summary)).toContain('nothing is clicked');
    expect(JSON.stringify(summary)).not.toContain('--render');
  });

  test('by routes after # is diagnosed', async () => {
    const site = await serve({ '/': scripted('App', `location.hash = '/'; link('#/shop'); link('#/about')`) });
    const { code, stderr } = await sitewalk([site.origin, '--render']);
    expect(code).toBe(0);
    expect(stderr).toContain('routes come after #');
    expect(stderr).not.toContain('--render');
  });
});
