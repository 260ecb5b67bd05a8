/** How a page offers a link. Where it offers one in several ways, the lowest counts. */
export const LINK = { plain: 0, nofollow: 1, action: 2 } as const;
export type LinkKind = (typeof LINK)[keyof typeof LINK];

export interface Anchor {
  /** Without its fragment. */
  href: string;
  kind: LinkKind;
  /** Its fragment names a view of a single-page app. */
  isHashRoute: boolean;
}
