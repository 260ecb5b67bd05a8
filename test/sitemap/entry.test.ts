import { expect, test } from 'vitest';
import { isHreflang, videoProblem } from '../../src/sitemap/entry.js';
import { SITE } from './helpers.js';

test.each(['en', 'en-GB', 'DE-at', 'zh-Hant', 'zh-Hans-US', 'uk', 'x-default'])('%s is an hreflang', (code) => {
  expect(isHreflang(code)).toBe(true);
});

test.each(['', 'en_US', 'en-UK', 'us', 'jp', 'en-EU', 'en-XX', 'es-419', 'english', 'en-'])(
  '"%s" is no hreflang',
  (code) => {
    expect(isHreflang(code)).toBe(false);
  },
);

const video = { thumbnailUrl: `${SITE}/t.jpg`, title: 'Tea', description: 'On tea', contentUrl: `${SITE}/v.mp4` };

test("a video's title is measured in characters", () => {
  expect(videoProblem({ ...video, title: '🍵'.repeat(100) }, `${SITE}/`)).toBeUndefined();
});

test.each([
  [{ thumbnailUrl: '' }, 'no thumbnail'],
  [{ thumbnailUrl: '/t.jpg' }, 'not a full'],
  [{ contentUrl: undefined }, 'neither'],
  [{ playerUrl: SITE }, "page's own"],
  [{ title: 'x'.repeat(101) }, 'over 100'],
  [{ description: ' ' }, 'no description'],
  [{ duration: 0 }, 'duration'],
  [{ publicationDate: '2024' }, 'publication date'],
])('a video with %o is refused', (change, problem) => {
  expect(videoProblem({ ...video, ...change }, `${SITE}/`)).toContain(problem);
});
