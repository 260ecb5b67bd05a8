export const ORIGIN = 'https://example.com';

const DATES = Array.from({ length: 365 }, (_, day) => new Date(Date.UTC(2024, 0, 1 + day, 12)).toISOString());

/** Sitemap entries in a shape that sitewalk and the package sitemap both take. */
export function* entries(count) {
  for (let number = 0; number < count; number++) {
    yield {
      url: `${ORIGIN}/section-${number % 100}/page-${number}.html`,
      lastmod: DATES[number % DATES.length],
      priority: (1 + (number % 10)) / 10,
    };
  }
}
