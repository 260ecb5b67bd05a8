/** How a page offers a link. Where it offers one in several ways, the lowest counts. */
export const LINK = { plain: 0, nofollow: 1, action: 2 } as const;
export type LinkKind = (typeof LINK)[keyof typeof LINK];

/** A link as an element states it. */
export interface Link {
  /** As written, with entities decoded. */
  href: string;
  /** The href without its fragment. */
  target: string;
  kind: LinkKind;
}

export interface Element {
  attribute(name: string): string | undefined;
}

/** Finds one kind of link. It sees only the tag, so its result is reused wherever the same tag stands. */
export interface LinkExtractor {
  elements: readonly string[];
  /** The attributes that `extract` reads. The tokenizer skips all others. */
  attributes: readonly string[];
  extract(element: Element): Link | undefined;
}

export function linkTo(href: string | undefined, kind: LinkKind = LINK.plain): Link | undefined {
  if (href === undefined) return undefined;
  const mark = href.indexOf('#');
  return { href, target: mark < 0 ? href : href.slice(0, mark), kind };
}

export const matches = (value: string | undefined, pattern: RegExp): boolean =>
  value !== undefined && pattern.test(value);
