import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parse } from 'csv-parse/sync';
import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { crawl, why } from '../../src/index.js';
import { publish } from '../findings/helpers.js';
import { describeWithChromium, launchChromium } from '../support/chromium.js';
import { folder } from '../support/run.js';
import { flatSite, page, range, redirect, serve, word } from '../support/server.js';

const LOST = range(31).map((n) => `/lost/${word(n)}.html`);
const GUIDES = range(40).map((n) => `/docs/${word(n)}.html`);
const ROUTES = {
  '/': page('Home', [
    ...['/docs/', '/links.html', '/café.html', '/old', 'https://example.com/', 'htp://x.test/'],
    '<a href="Links.html">All our links</a><form action="/find"><input name="q"></form>',
  ]),
  '/docs/': page('Manual', GUIDES),
  ...Object.fromEntries(GUIDES.map((path, n) => [path, page(`Guide ${word(n)}`, ['/'])])),
  '/links.html': page('Links', LOST),
  '/caf%C3%A9.html': page('Coffee', ['/']),
  '/old': redirect('/docs/'),
};

describeWithChromium('the HTML report of a real crawl', () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser?.close());

  async function visit(url: string): Promise<Page> {
    const tab = await browser.newPage({ offline: true });
    const errors: string[] = [];
    tab.on('pageerror', (error) => errors.push(error.message));
    onTestFinished(async () => {
      await tab.close();
      expect(errors).toEqual([]);
    });
    await tab.goto(url);
    await tab.locator('footer').waitFor();
    return tab;
  }

  async function audited() {
    const { origin } = await serve(ROUTES);
    const [report, state] = ['r.html', 's.db'].map((name) => join(folder(), name));
    await publish(origin, { report, state, ignore: 'traps' });
    return { origin, state, tab: await visit(pathToFileURL(report).href) };
  }

  const texts = (tab: Page, selector: string) => tab.locator(selector).allTextContents();
  const shown = (tab: Page, section = '#urls') => texts(tab, `${section} .opener > bdi`);
  const press = (tab: Page, section: string, name: string | RegExp) =>
    tab.locator(section).getByRole('button', { name }).first().click();
  const eventually = <Value>(read: () => Promise<Value>) => expect.poll(read, { timeout: 20_000 });
  const status = (tab: Page) => tab.locator('#urls .card > .pager [role=status]').textContent();

  test('a refused run opens with the refusal, and has no advice for the terminal', async () => {
    const routes = flatSite(12);
    const { origin } = await serve(routes);
    const [output, report] = ['sitemap.xml', 'r.html'].map((name) => join(folder(), name));
    await publish(origin, { output });
    routes['/robots.txt'] = 'User-agent: *\nDisallow: /page/';
    routes['/'] += '<form action="/find"><input name="q"></form>';
    const site = await crawl(origin, { output, report, state: join(folder(), 's.db') });
    await expect(site.write().finally(() => site.close())).rejects.toMatchObject({ code: 'refused' });
    expect(JSON.stringify(site.summary.findings)).toMatch(/--robots.*--known/);
    const tab = await visit(pathToFileURL(report).href);
    expect(await tab.locator('header [role=alert]').textContent()).toMatch(/^Refused\..*shrink from 13 URLs to 1\.$/);
    expect((await texts(tab, '#fix h3'))[0]).toBe('The sitemap was refused');
    expect(await tab.locator('body').innerText()).not.toMatch(/In the sitemap|Nothing to fix|--\w/);
  });

  test('says once which page most broken links are on, and shows each link as written', async () => {
    const { tab } = await audited();
    expect(await texts(tab, '#fix .causes li')).toEqual(['31 of the 33 come from one page: /links.html']);
    expect((await shown(tab, '#broken')).slice(0, 2)).toEqual(['/Links.html', 'htp://x.test/']);
    const row = tab.locator('#broken tbody tr').first();
    expect(await row.locator('.opener small').textContent()).toBe('Perhaps /links.html');
    expect(await row.locator('.faulty-link').textContent()).toBe('/link All our links Links.html');
    await tab.getByRole('link', { name: 'See all: 33 linked URLs are broken' }).click();
    expect(await status(tab)).toBe('1–25 of 33');
    await tab.getByRole('link', { name: '31 of the 33' }).click();
    expect(await status(tab)).toBe('1–25 of 31');
  });

  test('filter, search, sort, page and open row survive a sent link, a reload and Back', async () => {
    const { tab } = await audited();
    const view = async (of: Page) => ({
      rows: await shown(of),
      open: await texts(of, '#urls [aria-expanded=true] > bdi'),
      sorted: await texts(of, '#urls [aria-sort]'),
      search: await of.getByRole('searchbox').inputValue(),
      verdict: await of.getByRole('combobox').inputValue(),
    });
    const atFirst = await view(tab);
    await tab.getByRole('combobox').selectOption('listed');
    await tab.getByRole('searchbox').fill('guide');
    await eventually(() => status(tab)).toBe('1–25 of 40');
    await press(tab, '#urls thead', 'URL');
    await press(tab, '#urls thead', 'URL');
    await press(tab, '#urls', 'Next');
    const closed = await view(tab);
    await press(tab, '#urls', closed.rows[1]);
    const opened = await view(tab);
    expect(opened).toMatchObject({ rows: GUIDES.toSorted().reverse().slice(25), open: [closed.rows[1]] });
    expect(await view(await visit(tab.url()))).toEqual(opened);
    await tab.reload();
    await tab.locator('footer').waitFor();
    expect(await view(tab)).toEqual(opened);
    await tab.goBack();
    await eventually(() => view(tab)).toEqual(closed);
    await tab.evaluate(() => history.go(-5));
    await eventually(() => view(tab)).toEqual(atFirst);
  });

  test('print has whole lists and names its filter', async () => {
    const { tab } = await audited();
    await tab.getByRole('combobox').selectOption('broken');
    await tab.getByRole('searchbox').fill('lost');
    await eventually(() => status(tab)).toBe('1–25 of 31');
    await tab.emulateMedia({ media: 'print' });
    await eventually(() => shown(tab, '#broken')).toHaveLength(33);
    expect(await shown(tab)).toHaveLength(31);
    expect(await tab.locator('#urls').innerText()).toContain('31 of 79 URLs · Verdict: broken · Search: lost');
    await tab.emulateMedia({ media: 'screen' });
    await eventually(() => shown(tab, '#broken')).toHaveLength(8);
  });

  test('the saved CSV keeps the filter and the sort', async () => {
    const { tab, origin } = await audited();
    await tab.goto(`${tab.url()}#urls?q=guide&sort=-URL`);
    await eventually(() => status(tab)).toBe('1–25 of 40');
    const [download] = await Promise.all([tab.waitForEvent('download'), press(tab, '#urls', 'Save as CSV')]);
    const rows = parse(readFileSync(await download.path()), { columns: true, bom: true });
    expect(rows.map(({ url }) => url.replace(origin, ''))).toEqual(GUIDES.toSorted().reverse());
  });

  test('search finds whatever why finds', async () => {
    const { tab, origin, state } = await audited();
    const host = new URL(origin).host;
    const forms = ['café.html', './café.html', '/caf%c3%a9.html', `${host}/café.html`, `https://${host}/café.html`];
    for (const typed of [...forms, ` ${origin}/docs/../café.html?utm_source=mail#menu `]) {
      expect(why(typed, { state })?.record.title, typed).toBe('Coffee');
      await tab.getByRole('searchbox').fill(typed);
      await eventually(async () => new URLSearchParams(tab.url().split('?')[1]).get('q')).toBe(typed);
      expect(await shown(tab), typed).toEqual(['/café.html']);
    }
  });

  test.for(['By folder', 'By click path'])('the picture %s is to scale, and agrees with the table', async (name) => {
    const { tab } = await audited();
    await press(tab, '#structure', name);
    const tiles = await tab.locator('.branch').evaluateAll((nodes) =>
      nodes.map((node) => ({
        name: node.querySelector('bdi').textContent,
        urls: Number(node.querySelector('.muted').textContent),
        height: node.getBoundingClientRect().height,
        isBroken: node.classList.contains('problem'),
      })),
    );
    expect(tiles[0].urls).toBe(78);
    expect(await tab.textContent('#structure > p')).toContain('leaves out 1 URL on other sites');
    for (const { urls, height } of tiles) expect(height / urls).toBeCloseTo(tiles[0].height / 78, 1);
    expect(tiles.filter(({ isBroken }) => isBroken).every(({ urls }) => urls === 31)).toBe(true);
    const picture = tab.url();
    for (const [index, { urls }] of tiles.entries()) {
      await tab.goto(picture);
      await tab.locator('.branch').nth(index).press('Enter');
      if (!tab.url().includes('part=')) await tab.getByRole('link', { name: /^List / }).click();
      expect(await status(tab)).toMatch(new RegExp(` of ${urls}$`));
    }
  });
});
