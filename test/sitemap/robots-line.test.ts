import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { updateRobotsFile } from '../../src/sitemap/announce/robots-line.js';
import { SITE, scratch } from './helpers.js';

const SITEMAP = `${SITE}/sitemap.xml`;
const LINE = `Sitemap: ${SITEMAP}`;
const SAME_HOST = `Sitemap: ${SITE}/news.xml\nSitemap: ${SITE}/blog/sitemap.xml\n`;
const OTHER_HOSTS = 'Sitemap: https://example.de/sitemap.xml\nSitemap: https://example.fr/sitemap.xml\n';

test.each([
  ['# caf\xe9\r\nUser-agent: *', 'added', `# caf\xe9\r\nUser-agent: *\r\n${LINE}\r\n`],
  [`# ${LINE}\n`, 'added', `# ${LINE}\n${LINE}\n`],
  [SAME_HOST, 'added', `${SAME_HOST}${LINE}\n`],
  [OTHER_HOSTS, 'added', `${OTHER_HOSTS}${LINE}\n`],
  [`\xef\xbb\xbfsitemap:${SITEMAP}`, 'unchanged', `\xef\xbb\xbfsitemap:${SITEMAP}`],
  ['SITEMAP :  http://localhost:3000/sitemap.xml # ours\r\n', 'corrected', `SITEMAP :  ${SITEMAP} # ours\r\n`],
  ['Sitemap: /sitemap.xml.gz\n', 'corrected', `${LINE}\n`],
  [`${OTHER_HOSTS}Sitemap: http://www.example.com/sitemap.xml`, 'corrected', OTHER_HOSTS + LINE],
])('%j is %s', async (before, outcome, after) => {
  const path = scratch().write('robots.txt', Buffer.from(before, 'latin1'));
  expect(await updateRobotsFile(path, SITEMAP)).toBe(outcome);
  expect(readFileSync(path, 'latin1')).toBe(after);
});

test('a missing file is created, and one in UTF-16 is refused', async () => {
  const folder = scratch();
  expect(await updateRobotsFile(folder.path('robots.txt'), SITEMAP)).toBe('added');
  expect(folder.read('robots.txt')).toBe(`${LINE}\n`);
  await expect(updateRobotsFile(folder.write('wide.txt', Buffer.from(LINE, 'utf16le')), SITEMAP)).rejects.toThrow(
    'UTF-8',
  );
});
