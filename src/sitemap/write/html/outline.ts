import querystring from 'node:querystring';
import { groupBy } from '../../../group.js';
import { commonFolder } from '../../../url/key.js';

export interface Link {
  url: string;
  title: string;
}

export interface Section {
  heading: string;
  links: Link[];
}

/** What stands between a page's own title and the site's name. */
const SEPARATOR = /\s[-|–—·•:»]\s/g;
const LOOSE_PAGES = 'Main pages';

/** Takes off the site's name, which is whatever most titles begin or end with. */
function shortened(titles: string[]): (title: string) => string {
  const affixes = titles.flatMap((title) => {
    const marks = [...title.matchAll(SEPARATOR)];
    return marks.flatMap(({ index, 0: mark }) => [title.slice(0, index + mark.length), title.slice(index)]);
  });
  const [affix = ''] = [...groupBy(affixes, (text) => text)]
    .filter(([, uses]) => uses.length > Math.max(1, titles.length / 2))
    .map(([text]) => text)
    .sort((a, b) => b.length - a.length);
  return (title) =>
    title.startsWith(affix) ? title.slice(affix.length) : title.endsWith(affix) ? title.slice(0, -affix.length) : title;
}

/** Groups pages by their first folder below the one that they all share. Pages in no such folder come first. */
export function outline(pages: readonly { url: string; title?: string }[]): Section[] {
  const pathOf = (url: string): string => url.slice(url.indexOf('/', 'https://'.length));
  const root = commonFolder(pages.map(({ url }) => pathOf(url)));
  const shorten = shortened(pages.flatMap(({ title }) => title ?? []));
  const links = pages.map(({ url, title = '' }) => ({
    url,
    title: shorten(title).trim() || querystring.unescape(pathOf(url)),
  }));
  // `/blog`, `/blog/` and `/blog.html` all head the pages in `/blog/`.
  const below = ({ url }: Link): string =>
    pathOf(url)
      .slice(root.length)
      .replace(/(\/|\/index\.\w+|\.html?)$/, '');
  const sections: Section[] = [];
  const loose: Link[] = [];
  for (const [folder, members] of groupBy(links, (link) => below(link).replace(/[/?].*/, ''))) {
    const head = members.find((link) => below(link) === folder);
    const name = querystring.unescape(folder).replace(/[-_]+/g, ' ');
    const heading = head && !head.title.startsWith('/') ? head.title : name.charAt(0).toUpperCase() + name.slice(1);
    if (members.some((link) => below(link).startsWith(`${folder}/`))) sections.push({ heading, links: members });
    else for (const link of members) loose.push(link);
  }
  return loose.length ? [{ heading: LOOSE_PAGES, links: loose }, ...sections] : sections;
}
