import { readFileSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { VERDICTS } from '../../src/analyse/record.js';
import { writeReport } from '../../src/report/write.js';
import { describeWithChromium, launchChromium } from '../support/chromium.js';
import { at, audit, brokenFrom, finding, NAMES, pages, record, scratchPath } from './audits.js';

const GUIDES = pages(40, '/docs/guides/');
const RECORDS = [
  record('/', { title: 'Home' }),
  record('/caf%C3%A9', { warnings: ['same content as another page'], change: 'added' }),
  record('/docs/', { title: 'Manual', inlinks: 100 }),
  record('/docs/deep', { title: 'Deep (dive)', depth: 2, from: at('/docs/'), inlinks: 9 }),
  ...GUIDES,
  record('/gone', { ...brokenFrom(GUIDES.map(({ url }) => url)), status: 404 }),
  record('/lost', { verdict: 'orphan', orphan: true, depth: null, from: null, inlinks: 0 }),
  record('/old', { verdict: 'redirect', status: 301, redirect: at('/older') }),
  record('/older', { verdict: 'redirect', status: 302, redirect: at('/docs/'), from: at('/old') }),
];
const SUMMARY = {
  findings: [finding('site-robots', { isSiteWide: true }), finding('broken-link', { example: at('/gone') })],
  copies: [{ pattern: '/print/*', urls: 12, example: at('/print/1'), original: at('/docs/') }],
  tokens: ['visit'],
  verified: ['fragments'],
  scriptOnly: 2,
  unfollowed: [{ kind: 'form', count: 3, what: 'forms', example: at('/docs/'), remedy: 'Pass --known.' }],
  traps: [
    {
      pattern: at('/calendar/*'),
      evidence: 'an endless calendar',
      endless: true,
      example: at('/calendar/2099'),
      urls: 100,
    },
  ],
  orphans: { live: 1, dead: 0, conclusive: true },
  changes: { added: 1, removed: 0, changed: 0, broken: 0 },
};

describeWithChromium('the HTML report in a browser', () => {
  let browser = null;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser?.close());

  /** Any request, error or breach of the content policy fails the test. */
  async function open({ records = RECORDS, summary = SUMMARY, edit = (html) => html, ...pageOptions } = {}) {
    const path = scratchPath('report.html');
    await writeReport(path, audit(records, summary), NAMES);
    writeFileSync(path, edit(readFileSync(path, 'utf8')));
    const { href } = pathToFileURL(path);
    const page = await browser.newPage({ offline: true, ...pageOptions });
    const complaints = [];
    page.on('request', (request) => request.url() !== href && complaints.push(request.url()));
    page.on('pageerror', (error) => complaints.push(error.message));
    page.on('console', (message) => complaints.push(message.text()));
    onTestFinished(async () => {
      await page.close();
      expect(complaints).toEqual([]);
    });
    await page.goto(href);
    await page.locator('footer').or(page.getByText('cannot be shown')).waitFor();
    return page;
  }

  const texts = (page, selector) => page.locator(selector).allTextContents();
  const shownUrls = (page) => texts(page, '#urls .opener > bdi');
  const press = (page, section, name) => page.locator(section).getByRole('button', { name }).first().press('Enter');

  test('opens on what to fix, the most serious first', async () => {
    const page = await open();
    expect((await texts(page, 'h2'))[0]).toBe('Fix first');
    expect(await texts(page, '#fix h3')).toEqual(['site-robots', 'broken-link']);
    expect(await texts(page, '#redirects .steps li')).toEqual(['/older 302 redirect', '/docs/ 200 listed']);
    expect(await page.textContent('#traps')).toContain('an endless calendar');
    expect(await page.textContent('#changes')).toContain('1 added');
    expect(await page.textContent('#warnings')).toContain('same content as another page');
  });

  test('shows what the crawl learnt, and what it could not see', async () => {
    const page = await open();
    expect(await texts(page, '#copies h3')).toEqual(['visit', '/print/*']);
    expect(await page.textContent('#copies')).toContain('12 URLs left out as copies./print/1repeats /docs/');
    expect(await texts(page, '#coverage dd')).toEqual([
      'Links between the site’s pagesLinks to places within pages',
      'Images, scripts and style sheetsLinks to other sites',
      'A link: 43',
      '2 pages that no plain link leads to',
      '3 forms, as on /docs/',
    ]);
    await page.getByRole('link', { name: 'A link: 43' }).click();
    expect(await page.textContent('#urls .caption')).toBe('43 of 48 URLs · Reached by: A link');
  });

  test('says "Nothing to fix" and leaves out empty sections', async () => {
    const page = await open({ records: [record('/')], summary: {} });
    expect(await texts(page, '#fix h3')).toEqual(['Nothing to fix']);
    expect(await texts(page, 'nav a')).toEqual(['Fix first', 'Overview', 'Structure', 'Coverage', 'All URLs']);
  });

  test('calls orphans and changes inconclusive after a crawl cut short', async () => {
    const orphans = { live: 1, dead: 0, conclusive: false };
    const page = await open({ summary: { ...SUMMARY, cutShort: 'Stopped.', orphans } });
    expect(await texts(page, '#orphans h2, #changes h2')).toEqual(['Orphans (inconclusive)', 'Changes (inconclusive)']);
  });

  test('lists as many orphans as it counts', async () => {
    const page = await open({ records: [...RECORDS, record('/moved', { verdict: 'redirect', orphan: true })] });
    expect(await page.textContent('#orphans > p')).toContain('1 live, 0 dead');
    expect(await texts(page, '#orphans .opener > bdi')).toEqual(['/lost']);
  });

  test('takes any address without failing', async () => {
    const page = await open();
    await page.goto(
      `${page.url()}#urls?start=x&sort=nothing&part=clicks.99.a-b&tree=x.7&depth=y&via=z&page=%&finding=?`,
    );
    await expect.poll(() => page.textContent('#urls .pager')).toContain('Nothing matches');
  });

  test('counts every verdict, and a count leads to its URLs', async () => {
    const page = await open({ records: VERDICTS.map((verdict) => record(`/${verdict}`, { verdict })) });
    expect((await texts(page, '.by-verdict .badge')).sort()).toEqual([...VERDICTS].sort());
    await press(page, '#overview', /^soft-404/);
    expect(await shownUrls(page)).toEqual(['/soft-404']);
    await page.getByRole('combobox').selectOption('');
    expect(await shownUrls(page)).toHaveLength(VERDICTS.length);
  });

  test('charts depth, with the deep levels gathered', async () => {
    const page = await open({ records: [0, 1, 1, 12, 99, null].map((depth, n) => record(`/${n}`, { depth })) });
    expect(await texts(page, '.by-depth .muted')).toEqual(['Start page', '1 click', '10–99', 'Not linked']);
    expect(await texts(page, '.by-depth b')).toEqual(['1', '2', '2', '1']);
  });

  test('pages through every referrer of a broken link', async () => {
    const page = await open();
    await press(page, '#broken', '/gone');
    const referrers = [];
    for (let turn = 0; turn < 3; turn++) {
      referrers.push(...(await texts(page, '#broken .details ul a')));
      await press(page, '#broken .details', 'Next');
    }
    expect(referrers.map(at)).toEqual(GUIDES.map(({ url }) => url));
  });

  test('searches, and a row shows its click path', async () => {
    const page = await open();
    await page.getByRole('searchbox').fill('CAFÉ');
    await expect.poll(() => shownUrls(page)).toEqual(['/café']);
    await page.getByRole('searchbox').fill('docs (dive');
    await expect.poll(() => shownUrls(page)).toEqual(['/docs/deep']);
    await press(page, '#urls', '/docs/deep');
    expect(await texts(page, '#urls .steps a')).toEqual(['/', '/docs/', '/docs/deep']);
    expect(await texts(page, '#urls dt')).toEqual(['Address', 'Verdict', 'Evidence', 'Reached by', 'Click path']);
  });

  test('folds the middle of a long click path', async () => {
    const records = pages(30).map((each, n) => ({ ...each, from: n ? at(`/page-${n - 1}`) : null }));
    const page = await open({ records });
    await press(page, '#urls', '/page-24');
    await press(page, '#urls', '13 more steps');
    expect((await texts(page, '#urls .steps a')).map(at)).toEqual(records.slice(0, 25).map(({ url }) => url));
  });

  test('sorts numbers as numbers, with blanks last', async () => {
    const page = await open();
    await press(page, '#urls', 'Links in');
    await page.keyboard.press('Enter');
    expect((await shownUrls(page)).slice(0, 2)).toEqual(['/docs/', '/docs/deep']);
    await press(page, '#urls', 'Depth');
    expect((await shownUrls(page))[0]).toBe('/');
  });

  test('filters by verdict, and saves what matches', async () => {
    const page = await open();
    await page.getByRole('combobox').selectOption('redirect');
    const [download] = await Promise.all([page.waitForEvent('download'), press(page, '#urls', 'Save as CSV')]);
    const lines = readFileSync(await download.path(), 'utf8').split('\r\n');
    expect(lines.slice(1, -1).map((line) => line.split(',')[0])).toEqual([at('/old'), at('/older')]);
  });

  test('the structure opens folder by folder, down to its URLs', async () => {
    const page = await open();
    await press(page, '#structure', /^docs\//);
    expect(await texts(page, '.crumbs li')).toEqual(['site.test', 'docs/']);
    await press(page, '#structure', /^guides\//);
    expect((await shownUrls(page)).map(at)).toEqual(GUIDES.slice(0, 25).map(({ url }) => url));
  });

  test("a site's text stays text", async () => {
    const text = '</script><!--<script><img src=x onerror=console.log(1)>';
    const url = `javascript:console.log(2)//${text}`;
    const fields = { title: text, detail: text, warnings: [text], redirect: url, canonical: url };
    const broken = brokenFrom([url], { href: text, text });
    const causes = [{ count: 1, message: text, page: url, verdict: null }];
    const page = await open({
      records: [record('/'), record('', { ...fields, ...broken, url })],
      summary: {
        cutShort: text,
        refusal: text,
        tokens: [text],
        findings: [
          finding('broken-link', { message: text, example: url, remedy: text, link: broken.faultyLinks[0], causes }),
        ],
        traps: [{ pattern: text, evidence: text, example: url, urls: 1 }],
      },
    });
    for (const opener of await page.locator('.opener').all()) await opener.click();
    expect((await texts(page, '#fix h3'))[1]).toBe(text);
    expect(await texts(page, '#broken .opener bdi')).toEqual([url, text]);
    expect(await page.locator('img, a:not([href^="#"], [href^="https://site.test/"])').count()).toBe(0);
  });

  test('fits a narrow screen, in the dark', async () => {
    const records = [...RECORDS, record(`/${'long'.repeat(200)}`, { verdict: 'broken' })];
    const page = await open({ records, viewport: { width: 340, height: 700 }, colorScheme: 'dark' });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(340);
    expect(await page.evaluate(() => getComputedStyle(document.documentElement).colorScheme)).toBe('dark');
  });

  test('finds the last of 100,000 URLs, and keeps the document small', async () => {
    const page = await open({ records: [record('/'), ...pages(100_000)], summary: {} });
    expect(await page.locator('*').count()).toBeLessThan(2000);
    await page.getByRole('searchbox').fill('page-99999');
    await expect.poll(() => shownUrls(page), { timeout: 20_000 }).toEqual(['/page-99999']);
  });

  test('says so when the file is damaged', async () => {
    const page = await open({ edit: (html) => html.replace('gzip">H4', 'gzip">AA') });
    expect(await page.textContent('main')).toContain('the file is damaged');
  });
});
