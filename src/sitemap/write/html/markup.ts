import querystring from 'node:querystring';
import { decodeHTML } from 'entities/decode';
import { escapeUTF8 } from 'entities/escape';
import { counted } from '../../../words.js';
import type { Section } from './outline.js';

/** Marks a page as ours, so that a later run may trust the parts that it names. */
const GENERATOR = '<meta name="generator" content="sitewalk">';
const STYLE = `:root{color-scheme:light dark}
body{max-width:70rem;margin:0 auto;padding:1rem 1.5rem 3rem;font:1rem/1.5 system-ui,sans-serif;overflow-wrap:anywhere}
h2{margin:2rem 0 .5rem;border-bottom:1px solid}
ul{columns:20rem;margin:0;padding:0;list-style-position:inside}
li{break-inside:avoid;padding:.15rem 0}`;
/** With fewer, the headings are quicker to scan than a list of them. */
const SECTIONS_FOR_CONTENTS = 4;

/** One file of a site map that has several. */
export interface PartPage {
  name: string;
  sections: Section[];
}

const text = (words: string): string => escapeUTF8(words.replace(/[\p{Cc}\p{Cs}]/gu, ' '));
const item = (href: string, label: string, attributes = ''): string =>
  `<li><a${attributes} href="${escapeUTF8(href)}" dir="auto">${text(label)}</a></li>\n`;
const navigation = (label: string, items: string[]): string =>
  `<nav aria-label="${label}">\n<ul>\n${items.join('')}</ul>\n</nav>\n`;

function page(title: string, body: string): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
${GENERATOR}
<title>${text(title)}</title>
<style>${STYLE}</style>
</head>
<body>
<main>
<h1>${text(title)}</h1>
${body}</main>
</body>
</html>
`;
}

/** A page of links. `index` is the name of the file that lists the parts, if this is one. */
export function listPage(title: string, sections: Section[], index?: string): string {
  const back = index === undefined ? '' : navigation('Site map', [item(encodeURIComponent(index), 'All sections')]);
  const contents = sections.map(({ heading }, place) => item(`#section-${place + 1}`, heading));
  const lists = sections.map(
    ({ heading, links }, place) =>
      `<h2 id="section-${place + 1}" dir="auto">${text(heading)}</h2>\n<ul>\n${links.map(({ url, title }) => item(url, title)).join('')}</ul>\n`,
  );
  return page(
    title,
    back + (sections.length >= SECTIONS_FOR_CONTENTS ? navigation('Sections', contents) : '') + lists.join(''),
  );
}

export function indexPage(title: string, parts: PartPage[]): string {
  const items = parts.flatMap(({ name, sections }) =>
    sections.map(({ heading, links }, place) =>
      item(
        `${encodeURIComponent(name)}#section-${place + 1}`,
        `${heading} (${counted(links.length, 'page')})`,
        ' class="part"',
      ),
    ),
  );
  return page(title, navigation('Sections', items));
}

/** The URLs and the parts that a page of ours lists. Anyone else's page gives none. */
export function readPage(html: string): { urls: string[]; parts: string[] } {
  const found = (pattern: RegExp): string[] =>
    html.includes(GENERATOR) ? Array.from(html.matchAll(pattern), ([, href]) => decodeHTML(href as string)) : [];
  return {
    urls: found(/<li><a href="(https?:[^"]*)"/g),
    parts: [...new Set(found(/<li><a class="part" href="([^"#]*)/g).map(querystring.unescape))],
  };
}
