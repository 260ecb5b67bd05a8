import { readdirSync } from 'node:fs';
import { load } from 'cheerio';
import { expect, test } from 'vitest';
import { writeSitemap } from '../../src/index.js';
import { folder, sitewalk } from '../support/run.js';
import { flatSite, page, serve } from '../support/server.js';
import { pages, SITE, scratch } from './helpers.js';

function outlineOf(html) {
  const $ = load(html);
  return $('h2')
    .toArray()
    .map((heading) => [
      $(heading).text(),
      ...$(heading)
        .next()
        .find('a')
        .toArray()
        .map((link) => $(link).text()),
    ]);
}

test('pages are shown by title and section, and a site’s text stays text', async () => {
  const titled = (title, links) => page(`${title} | Shed`, links);
  const site = await serve({
    '/': page('Shed', ['/about/', '/blog', '/blog/a', '/how-to/x', '/how-to/caf%C3%A9.pdf']),
    '/about/': titled('About'),
    '/blog': titled('Journal'),
    '/blog/a': titled('&lt;script>alert("1")&lt;/script>'),
    '/how-to/x': titled('Tools'),
    '/how-to/caf%C3%A9.pdf': { body: '%PDF-', headers: { 'content-type': 'application/pdf' } },
  });
  const run = await sitewalk([site.origin, '--public-url', SITE, '-o', 'sitemap.html']);
  const html = run.read('sitemap.html');
  expect(outlineOf(html)).toEqual([
    ['Main pages', 'Shed', 'About'],
    ['Journal', 'Journal', '<script>alert("1")</script>'],
    ['How to', '/how-to/café.pdf', 'Tools'],
  ]);
  const $ = load(html);
  expect([$('script').length, $('html[lang] main h1').length, $('a').first().attr('href')]).toEqual([0, 1, `${SITE}/`]);
  expect(run.stderr).not.toContain('Sitemap:');
});

test('a large map is split under a page of sections, and parts that it no longer needs are removed', async () => {
  const dir = scratch();
  const output = dir.write('map.html', '<li><a class="part" href="map-9.html">someone else’s</a>');
  dir.write('map-9.html', 'kept');
  const inFolder = (name, count) => pages(count).map(({ url }) => ({ url: url.replace(SITE, `${SITE}/${name}`) }));
  const { files, url } = await writeSitemap([...inFolder('a', 2500), ...inFolder('b', 100)], { output });
  expect([url, files.map(({ urls }) => urls)]).toEqual([null, [0, 2000, 600]]);
  const $ = load(dir.read('map.html'));
  expect(
    $('a')
      .toArray()
      .map((link) => `${link.attribs.href} ${$(link).text()}`),
  ).toEqual([
    'map-1.html#section-1 A, 1 of 2 (2,000 pages)',
    'map-2.html#section-1 A, 2 of 2 (500 pages)',
    'map-2.html#section-2 B (100 pages)',
  ]);
  expect(load(dir.read('map-2.html'))('nav a[href="map.html"], #section-2').length).toBe(2);
  await writeSitemap(pages(3), { output });
  expect(readdirSync(dir.root).sort()).toEqual(['map-9.html', 'map.html']);
});

test('the guard keeps a map that would shrink', async () => {
  const routes = flatSite(9);
  const { origin } = await serve(routes);
  const cwd = folder();
  const run = () => sitewalk([origin, '-o', 'map.html', '--max-entries', '4'], { cwd });
  await run();
  routes['/'] = page('Home');
  expect(await run()).toMatchObject({ code: 1, stderr: expect.stringContaining('shrink from 10 URLs to 1') });
});
