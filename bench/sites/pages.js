const LINKS = 20;
const CHILDREN = 10;
const SECTIONS = 100;
const SYLLABLES = ['ba', 'ce', 'di', 'fo', 'gu', 'ha', 'ke', 'li', 'mo', 'nu', 'pa', 're', 'si', 'to', 'vu', 'za'];
const WORDS = SYLLABLES.flatMap((a) => SYLLABLES.flatMap((b) => SYLLABLES.map((c) => a + b + c)));

/** The same stream of numbers from 0 to 1 for the same seed: a counter through MurmurHash3's finaliser. */
export function seeded(seed) {
  let counter = Math.imul(seed + 1, 0x2c1b3c6d);
  return () => {
    counter = (counter + 0x9e3779b9) | 0;
    let bits = Math.imul(counter ^ (counter >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
}

export const pathOf = (number) => (number === 0 ? '/' : `/section-${number % SECTIONS}/page-${number}.html`);

/** Undefined for a path that no page of a site with `count` pages has. */
export function numberOf(path, count) {
  const number = path === '/' ? 0 : Number.parseInt(path.slice(path.lastIndexOf('-') + 1), 10);
  return number < count && pathOf(number) === path ? number : undefined;
}

/** Draws runs of words from a stream of numbers. */
export const wordsFrom = (random) => (length) => {
  let text = '';
  for (let word = 0; word < length; word++) text += `${WORDS[Math.floor(random() * WORDS.length)]} `;
  return text;
};

/** A page in ASCII with text of its own. Its first links make a tree over the site, and the rest lead anywhere. */
export function pageHtml(number, { count, paragraphs = 1 }) {
  const random = seeded(number);
  const words = wordsFrom(random);
  const title = words(3);
  let html = `<!doctype html><html lang="en"><head><title>${title}</title></head><body><main><h1>${title}</h1>`;
  for (let paragraph = 0; paragraph < paragraphs; paragraph++) html += `<p>${words(15)}<em>${words(5)}</em></p>`;
  for (let link = 1; link <= LINKS; link++) {
    const child = number * CHILDREN + link;
    const target = link <= CHILDREN && child < count ? child : Math.floor(random() * count);
    html += `<a href="${pathOf(target)}">more</a>`;
  }
  return `${html}</main></body></html>`;
}
