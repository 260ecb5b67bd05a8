import type { UrlKey } from '../url/key.js';
import { nameAndValue, parametersOf, pathOf } from '../url/parameters.js';
import { masked } from './families.js';

/** Stands for the page's name. No address holds a brace. */
const NAME = '{page}';

/** What names a page: its longest parameter value, or else the end of its path. */
function nameOf(key: UrlKey): string {
  if (key.includes('?')) {
    const values = parametersOf(key).map((parameter) => nameAndValue(parameter)[1]);
    return values.reduce((longest, value) => (value.length > longest.length ? value : longest));
  }
  let end = key.length;
  while (end > 0 && key[end - 1] === '/') end--;
  return key.slice(key.lastIndexOf('/', end - 1) + 1, end);
}

/**
 * The pattern of a link that repeats its page's name and so shows another view of it, such as its history:
 * `/w.php?title={page}&action=history`. Undefined for any other link.
 */
export function viewPattern(page: UrlKey, link: UrlKey): string | undefined {
  const name = link.length > page.length ? nameOf(page) : '';
  const start = name ? link.lastIndexOf(name) : -1;
  const end = start + name.length;
  if (start < 1 || !'/='.includes(link.charAt(start - 1)) || !'/?&;'.includes(link.charAt(end))) return undefined;
  // A number further along the path picks one of the page's children.
  if (/\d/.test(pathOf(link).slice(end))) return undefined;
  return masked(link.slice(0, start)) + NAME + masked(link.slice(end));
}

export function fitsView(pattern: string, key: UrlKey): boolean {
  const [before = '', after = ''] = pattern.split(NAME);
  const series = masked(key);
  return series.startsWith(before) && series.endsWith(after);
}
