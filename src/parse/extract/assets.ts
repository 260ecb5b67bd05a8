import { type Element, matches } from './link.js';

const ASSET_KINDS = ['image', 'script', 'stylesheet', 'media', 'object', 'resource'] as const;

/** A file that a page loads, as opposed to one that it links to. */
export type AssetKind = (typeof ASSET_KINDS)[number];

export const isAsset = (kind: string): kind is AssetKind => (ASSET_KINDS as readonly string[]).includes(kind);

const SVG_IMAGE: Record<string, AssetKind> = { href: 'image', 'xlink:href': 'image' };
const BACKGROUND: Record<string, AssetKind> = { background: 'image' };

/** For each element, the attributes that name a file. */
const SOURCES = new Map<string, Record<string, AssetKind>>([
  ['img', { src: 'image', srcset: 'image', 'data-src': 'image', 'data-srcset': 'image' }],
  ['source', { src: 'media', srcset: 'image' }],
  ['video', { src: 'media', poster: 'image' }],
  ['audio', { src: 'media' }],
  ['track', { src: 'media' }],
  ['input', { src: 'image' }],
  ['script', { src: 'script' }],
  ['embed', { src: 'object' }],
  ['object', { data: 'object' }],
  ['image', SVG_IMAGE],
  ['use', SVG_IMAGE],
  ['body', BACKGROUND],
  ['table', BACKGROUND],
  ['td', BACKGROUND],
]);

const RELATIONS: [rel: RegExp, kind: AssetKind][] = [
  [/\bstylesheet\b/i, 'stylesheet'],
  [/\bicon\b/i, 'image'],
  [/\b(manifest|preload|modulepreload)\b/i, 'resource'],
];

/** A URL in a srcset may hold commas, but it cannot end in one (WHATWG HTML). */
const CANDIDATE = /([^\s,](?:\S*[^\s,])?)(?:,+|\s[^,]*|$)/g;

function sourcesOf(name: string, element: Element): Record<string, AssetKind> | undefined {
  if (name !== 'link') return SOURCES.get(name);
  const kind = RELATIONS.find(([rel]) => matches(element.attribute('rel'), rel))?.[1];
  return kind && { href: kind };
}

export function assetsOf(name: string, element: Element): { kind: AssetKind; href: string }[] {
  return Object.entries(sourcesOf(name, element) ?? {}).flatMap(([attribute, kind]) => {
    const value = element.attribute(attribute) ?? '';
    const hrefs = attribute.endsWith('srcset') ? Array.from(value.matchAll(CANDIDATE), ([, url]) => url) : [value];
    // An empty value or a bare fragment loads no file.
    return hrefs.filter((href) => /^\s*[^\s#]/.test(href)).map((href) => ({ kind, href }));
  });
}
