import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folder, walk } from '../support/run.js';
import { page, redirect, serve } from '../support/server.js';

const link = (href, text) => `<a href="${href}">${text}</a>`;

/** Every URL that `routes` lacks is a page, so only the crawl keeps one from being listed. */
const serveAll = (routes) => serve(({ url }) => routes[url] ?? (url === '/robots.txt' ? '' : page(url)));
const OPTIONS = { ignore: ['soft-404'] };

test('an action is not requested, is counted and says why, until a pattern allows it', async () => {
  const site = await serveAll({ '/': page('Home', ['/posts/7/delete', link('/index.php?p=7', 'Log out')]) });
  const { records, summary } = await walk(site.origin, OPTIONS);
  expect(summary.verdicts.action).toBe(2);
  expect(records['/posts/7/delete'].detail).toContain('delete');
  expect(new Set(site.targets())).toEqual(new Set(['/robots.txt', '/']));
  const allowed = await walk(site.origin, { ...OPTIONS, allowAction: ['/posts/*'] });
  expect(allowed.verdicts).toMatchObject({ '/posts/7/delete': 'listed', '/index.php?p=7': 'action' });
});

test('a plain link on any page clears a URL that is doubtful on another', async () => {
  const topics = ['/topic/915/login', '/topic/916/ferns', '/topic/917/moss', '/topic/918/ivy'];
  const site = await serveAll({ '/': page('Home', [topics[0], '/forum']), '/forum': page('Forum', topics) });
  expect((await walk(site.origin, OPTIONS)).listed).toEqual(['/', '/forum', ...topics]);
  expect((await walk(site.origin, { ...OPTIONS, exclude: ['/forum'] })).verdicts[topics[0]]).toBe('action');
});

test('a redirect, a refresh or an alternate does not lead into an action', async () => {
  const site = await serveAll({
    '/': page('Home', ['/bye', '/later'], '<link rel="alternate" hreflang="de" href="/abmelden">'),
    '/bye': redirect('/logout', 302),
    '/later': page('Later', [], '<meta http-equiv="refresh" content="900;url=/signout">'),
  });
  const { verdicts } = await walk(site.origin, OPTIONS);
  expect(verdicts).toMatchObject({ '/abmelden': 'action', '/logout': 'action', '/signout': 'action' });
});

test('credentials make the rule stricter, also for a stored crawl', async () => {
  const site = await serveAll({ '/': page('Home', ['/elections/12/vote']) });
  const options = { ...OPTIONS, state: join(folder(), 'site.db') };
  const verdict = async (more) => (await walk(site.origin, { ...options, ...more })).verdicts['/elections/12/vote'];
  expect(await verdict()).toBe('listed');
  expect(await verdict({ cookie: ['session=1'] })).toBe('action');
  expect(await verdict({ offline: true })).toBe('action');
});

test('a CDN’s own paths are neither requested nor broken', async () => {
  const site = await serve({ '/': page('Home', ['/cdn-cgi/l/email-protection#5a33']) });
  expect((await walk(site.origin)).verdicts).toEqual({ '/': 'listed', '/cdn-cgi/l/email-protection': 'excluded' });
  expect(site.targets().join()).not.toContain('cdn-cgi');
});
